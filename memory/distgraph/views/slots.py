"""What users call the sides of the `links` table."""

from distgraph.arrays.tables.links import DENIED, PREPOSITIONS, SLOTS, side
from distgraph.errors import InputError

# What to call a word's fillers in a slot, and the heads whose slot it fills.
_RELATIONS = {
    "subject": ("subjects", "subject of"),
    "object": ("objects", "object of"),
    "recipient": ("recipients", "recipient of"),
    "modifier": ("modifiers", "modifies"),
    "compound": ("nouns before", "nouns after"),
    "predicate": ("is", "said of"),
    "adverb": ("adverbs", "adverb of"),
    "particle": ("particles", ""),
    "conjunct": ("and/or", ""),
}


def _named(slots: dict[str, tuple[str, str]]) -> dict[str, int]:
    return {
        DENIED * is_denied + name: side(slot, bool(is_filler), is_denied)
        for is_denied in (False, True)
        for slot, names in slots.items()
        for is_filler, name in enumerate(names)
        if name
    }


RELATION_SIDES = _named(_RELATIONS)
# A tilde stands for the word.
PREPOSITION_SIDES = _named({slot: (f"~ {slot}", f"{slot} ~") for slot in PREPOSITIONS})

_SIDES = RELATION_SIDES | PREPOSITION_SIDES
_NAMES = {number: name for name, number in _SIDES.items()}


def side_name(number: int) -> str:
    """A side that no sketch shows goes by its relation."""
    return _NAMES.get(number) or SLOTS[number // 2] + " of" * (number % 2)


def named_side(name: str) -> int:
    everything = {side_name(number): number for number in range(2 * len(SLOTS))} | _SIDES
    if not isinstance(name, str) or (number := everything.get(" ".join(name.lower().split()))) is None:
        known = ", ".join(f'"{each}"' for each in RELATION_SIDES if not each.startswith(DENIED))
        raise InputError(
            f'{name!r:.60} is no slot; use {known}, or a preposition, as in "~ with" or "with ~"; or one after "not"'
        )
    return number
