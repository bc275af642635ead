"""Each language's function words. To add a language, add a row to `LANGUAGES`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Language(NamedTuple):
    """All words are lemmas or forms in lower case."""

    names: tuple[str, ...]  # its ISO 639-1 code first
    function_words: frozenset[str]  # these are never content, and they tell the language
    prepositions: Mapping[str, str]  # each with its slot, which is named by the nearest English one
    negator: str  # the word that marks negation in a tree
    never: frozenset[str]  # adverbs that negate, and are the mark themselves
    denials: frozenset[str]  # words that negate what they modify
    nothings: frozenset[str]  # determiners and pronouns that negate their clause
    without: str
    limiters: frozenset[str]  # beside one of these a denial negates nothing, as in "not only"
    alternatives: frozenset[str]  # conjunctions that carry a negation on


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _slots(text: str) -> dict[str, str]:
    """`avec=with` gives a word a slot. A word alone names its own."""
    return {word: slot or word for word, _, slot in (entry.partition("=") for entry in text.split())}


NUMBER_WORDS = _words("""
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety
""")
ENGLISH = Language(
    ("en", "english"),
    _words("""
        a an the this that these those some any no each every either neither both all another
        i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers
        herself it its itself they them their theirs themselves who whom whose which what whatever whoever whichever
        someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
        am is are was were be been would could should shall cannot ought
        and or but nor if because although though unless whether whereas when where why how not there
        one
    """)
    | NUMBER_WORDS,
    _slots("""
        about above across after against along among around as at before behind below beneath=under beside between by
        down during for from in inside into like near of off on onto out outside over since through to toward
        towards=toward under until up upon with within without
    """),
    "not",
    _words("never"),
    _words("not n't nt nor"),
    _words("no neither nobody noone no-one none nothing nowhere"),
    "without",
    _words("only just merely"),
    _words("or nor"),
)
# English words that are dropped only in some uses: `can slice`, but `open can`.
AUXILIARIES = _words("to have has had having do does did being get gets got can will may might must")
_SOMETIMES = _words("mine while since until once so than like such half yet yes oh please")
CLOSED_CLASSES = ENGLISH.function_words.union(AUXILIARIES, _SOMETIMES, ENGLISH.prepositions)

FRENCH = Language(
    ("fr", "french"),
    _words(
        "le la les l' un une des du et est sont je il elle ils nous vous qui que ce cette son sa ses ne pas"
    ),
    _slots("""
        avec=with sans=without de=of à=at dans=in en=in chez=at sur=on sous=under près=near devant=near derrière=behind
        entre=between parmi=among contre=against vers=toward pour=for par=by pendant=during durant=during lors=during
        avant=before après=after depuis=since dès=since jusque=until autour=around hors=outside comme=as
    """),
    "pas",
    _words("jamais"),
    _words("ne pas non ni"),
    _words("aucun aucune nul nulle rien"),
    "sans",
    _words("que seulement"),
    _words("ou ni"),
)
GERMAN = Language(
    ("de", "german"),
    _words(
        "der die das den dem des ein eine einen einem und ist sind ich er sie es wir sich nicht dass auch"
    ),
    _slots("""
        mit=with mittels=with ohne=without von=of aus=from in an=at bei=at auf=on unter=under neben=beside hinter=behind
        nahe=near über=over zwischen=between gegen=against zu=to für=for durch=through um=around während=during
        vor=before nach=after seit=since bis=until innerhalb=within außerhalb=outside entlang=along als=as
    """),
    "nicht",
    _words("nie niemals"),
    _words("nicht weder"),
    _words("kein keine keiner niemand nichts nirgends"),
    "ohne",
    _words("nur bloß"),
    _words("oder noch"),
)
SPANISH = Language(
    ("es", "spanish"),
    _words("el los las lo una unos unas del al y está son yo él ella ellos se su sus pero"),
    _slots("""
        con=with mediante=with sin=without de=of desde=from en=in a=to sobre=on bajo=under debajo=under dentro=inside
        fuera=outside cerca=near junto=beside detrás=behind entre=between contra=against hacia=toward para=for por=by
        durante=during antes=before después=after tras=after hasta=until como=as
    """),
    "no",
    _words("nunca jamás"),
    _words("no ni tampoco"),
    _words("ninguno ningún ninguna nadie nada"),
    "sin",
    _words("solo sólo solamente"),
    _words("o ni"),
)
LANGUAGES = {name: language for language in (ENGLISH, FRENCH, GERMAN, SPANISH) for name in language.names}

# No preposition has different slots in two languages, so a memory may mix them.
PREPOSITIONS = {word: slot for language in LANGUAGES.values() for word, slot in language.prepositions.items()}
AGENT_MARKERS = {"von", *(word for word, slot in PREPOSITIONS.items() if slot == "by")}  # in a passive
NEGATORS = frozenset(word for language in LANGUAGES.values() for word in (language.negator, *language.never))

UNKNOWN_LANGUAGE = (
    "its language is not known to be English, French, German or Spanish, so its negations, instruments, locations "
    "and times cannot be told. If it is one of those, name it, as in --language fr."
)

_LEAST_SHARE = 0.12  # of a text's words; another language's share among them stays well below this


def language_code(name: str) -> str:
    """That of `fr`, `fr-CA` or `French`; or "" for any language that is not in the table."""
    language = LANGUAGES.get(re.split("[-_]", name.strip().lower())[0])
    return language.names[0] if language else ""


def language_of(words: Iterable[str]) -> str:
    """The code of the language whose function words these hold most of; or "", if that is few."""
    counts = Counter(word.lower() for word in words if re.search(r"[^\W\d]", word))
    shares = {
        language.names[0]: sum(
            counts[word] for word in {*language.function_words, *language.prepositions, *language.denials}
        )
        for language in LANGUAGES.values()
    }
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > _LEAST_SHARE * counts.total() else ""
