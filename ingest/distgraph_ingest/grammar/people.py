"""English nouns and first names that stand for a person, by whether that is a "he", a "she" or either."""

from functools import lru_cache
from typing import Literal

Sex = Literal["he", "she", "either"]

_HE = """
    man boy father son brother husband uncle nephew grandfather grandson dad daddy papa grandpa king prince duke lord
    emperor gentleman sir mr mister guy lad fellow boyfriend groom waiter monk priest pope bishop widower
"""
_HIS_NAMES = """
    aaron adam ahmed alan albert alexander ali andrew anthony arthur ben benjamin bill bob brian bruce carl carlos
    charles chris christopher daniel dave david dennis donald douglas edward eric frank fred gary george greg harold
    harry henry ian ivan jack jacob james jason jeff jeremy jim joe john jonathan jose joseph joshua juan keith ken
    kevin larry leo liam louis luis luke mark martin matt matthew michael mike mohammed nathan nicholas nick noah oliver
    patrick paul peter philip pierre ralph raymond richard robert roger ronald ryan samuel scott sean simon stephen
    steve steven thomas tim timothy tom tony victor walter william
"""
_SHE = """
    woman girl mother daughter sister wife aunt niece grandmother granddaughter mom mum mommy mummy mama grandma granny
    queen princess duchess empress lady madam miss mrs ms girlfriend bride actress waitress hostess nun maid widow
"""
_HER_NAMES = """
    alice amanda amy angela ann anna anne barbara betty carol caroline catherine charlotte chloe christine claire clara
    deborah diana donna dorothy elena elizabeth ellen emily emma eva eve fatima grace hannah helen isabella jane janet
    jennifer jenny jessica jill joan judith julia julie karen kate katherine laura linda lisa lucy margaret maria marie
    martha mary megan melissa mia michelle nancy nicole olivia patricia priya rachel rebecca ruth sally sandra sara
    sarah sharon sophia sophie sue susan victoria
"""
_EITHER = """
    person adult child baby kid teenager parent cousin friend neighbor neighbour stranger guest host owner customer
    client patient victim witness passenger visitor resident citizen member colleague partner boss chief leader manager
    director president minister governor senator mayor secretary officer official judge lawyer attorney doctor dr nurse
    surgeon teacher professor student pupil scholar researcher author writer poet editor reporter reader speaker
    singer dancer actor painter composer designer architect engineer developer programmer user player coach athlete
    captain pilot driver sailor soldier colonel sergeant detective guard thief prisoner chef cook baker butcher
    farmer gardener hunter shepherd carpenter plumber mechanic tailor smith miller clerk cashier merchant banker
    servant assistant employee employer worker candidate expert philosopher photographer inventor founder
"""
_SEXES: dict[str, Sex] = {
    **dict.fromkeys((_HE + _HIS_NAMES).split(), "he"),
    **dict.fromkeys((_SHE + _HER_NAMES).split(), "she"),
    **dict.fromkeys(_EITHER.split(), "either"),
}
_ENDINGS: dict[str, Sex] = {
    "woman": "she",
    "sman": "he",
    "eman": "he",
    "rman": "he",
    "ian": "either",
    "ist": "either",
}
_THINGS = frozenset(
    {"list", "wrist", "twist", "waist", "checklist", "playlist", "median", "meridian", "exist"}
)


_NAMES = frozenset((_HIS_NAMES + _HER_NAMES).split()) - {
    "bill",
    "bob",
    "carol",
    "frank",
    "grace",
    "jack",
    "mark",
    "sue",
}


def is_first_name(word: str) -> bool:
    """Whether a word in lower case is a name, and no common word besides."""
    return word in _NAMES


@lru_cache(maxsize=1 << 14)
def sex_of(word: str) -> Sex | None:
    """None if the word, in lower case, is not known to be a person."""
    if word in _SEXES or word in _THINGS or len(word) < 6:
        return _SEXES.get(word)
    return next((sex for ending, sex in _ENDINGS.items() if word.endswith(ending)), None)
