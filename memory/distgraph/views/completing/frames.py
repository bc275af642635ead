"""Read a frame: a phrase in which each `?` is an open slot."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.links import side
from distgraph.arrays.types import Floats, Integers
from distgraph.errors import InputError, LimitError, UnknownWordError
from distgraph.query.reading import Reader, check_text
from distgraph.query.spellings import Spellings
from distgraph_ingest.grammar.languages import AUXILIARIES, PREPOSITIONS
from distgraph_ingest.tree import Symbol, Tree, Word

OPEN = Word("?")
EMPTY, UNKNOWN = -1, -2  # in place of a word's number

# The parser is given one of these for each slot. Each can be taken for nothing else.
_STAND_INS = {
    "NOUN": ("trinket", "gadget", "utensil", "ornament"),
    "VERB": ("demolish", "inspect", "devour", "destroy"),
    "ADJ": ("gorgeous", "enormous", "dreadful", "curious"),
    "ADV": ("gently", "loudly", "bravely", "eagerly"),
}
MAX_SLOTS = len(_STAND_INS["NOUN"])

_SLOT = re.compile(
    r"""(?<![^\s(])["'“‘]?(?:[?？]|_+|\[MASK\])(?:/(\w+))?(?:["'”’](?!s))?(?=(?:['’]s)?[.,;:!?)"”]*(?:\s|$))"""
)
_DETERMINERS = {"a", "an", "the", "this", "these", "those", "some", "any", "no", "each", "every"}
_DETERMINERS |= {"my", "our", "your", "his", "her", "its", "their"}
_COPULAS = {"am", "is", "are", "was", "were", "be", "been"}
_BEFORE_A_VERB = {"not", "would", "could", "should", "shall", "cannot", *AUXILIARIES} - {"has", "have", "had"}


class Frame(NamedTuple):
    """`tree` has `OPEN` for each slot, and `parsed` a stand-in. The lists follow the order of the leaves."""

    tree: Tree
    parsed: Tree
    words: list[int]
    slots: list[int]
    notes: list[str]
    bare: frozenset[int] = frozenset()  # the slots with no determiner, which a name may fill


class Fillings(NamedTuple):
    """Words for the slot at one place, a score for each, and the reasons for the one at an index."""

    place: int
    words: Integers
    scores: Floats
    reasons: Callable[[int], list[str]]


class Filler(Protocol):
    def fill(self, words: list[int]) -> Fillings:
        """Choose one of the slots that are still `EMPTY`, and offer words for it."""

    def count(self, words: list[int]) -> int:
        """How often a completed frame has been seen."""


def with_grammar(graph: Graph, reader: Reader, text: str) -> Frame:
    """Each slot is given a part of speech, and the frame is then read as any query is. Brackets count for nothing."""
    tokens = _marked(text).replace("(", " ").replace(")", " ").split()
    stand_ins: dict[str, bool] = {}  # whether each is bare
    tags, is_english = _tags(graph, reader.spellings, tokens), any(map(reader.spellings.is_dropped, tokens))
    for at, tag in tags.items():
        free = (each for each in _STAND_INS[tag] if each not in text.lower() + " ".join(stand_ins))
        is_past = (
            tag == "VERB"
            and at
            and not any(_wants_a_plain_verb(each.lower()) for each in tokens[max(at - 3, 0) : at])
        )
        stand_ins[form := next(free, _STAND_INS[tag][len(stand_ins)]) + "ed" * bool(is_past)] = (
            not at or tokens[at - 1].lower() not in _DETERMINERS
        )
        # The parser takes a bare verb and noun for a compound, so it is given the words that make them a clause.
        lead = (
            "they"
            if (tag, at) == ("VERB", 0)
            else "the"
            if (tags.get(at - 1), tag) == ("VERB", "NOUN")
            else ""
        )
        tokens[at] = f"{lead * is_english} {form}/{tag}"
    reading = reader.read(" ".join(tokens), "frame")
    tree = tuple(OPEN if isinstance(each, Word) and each.form in stand_ins else each for each in reading.tree)
    if sum(each is OPEN for each in tree) != len(stand_ins):
        raise InputError(f"the frame was read as {reading.text}, which lost a slot; put it in other words")
    unknown = [word for word in reading.unknown if word not in stand_ins]
    notes = [*reading.notes, *([f"never seen, and so passed over: {', '.join(unknown)}"] if unknown else [])]
    if any(
        tag == "NOUN" and " ".join(tokens[at + 1 : at + 2]).lower() in _DETERMINERS
        for at, tag in tags.items()
    ):
        notes.append("a slot was taken for a noun; it cannot be a preposition or another function word")
    frame = _frame(graph, tree, reading.tree, notes)
    leaves = [each for each in reading.tree if isinstance(each, Word)]
    if unknown and not any(
        word >= 0 and leaf.pos != "ADP" for word, leaf in zip(frame.words, leaves, strict=True)
    ):
        raise UnknownWordError({word: reader.suggestions(word) for word in unknown})
    return frame._replace(bare=frozenset(at for at in frame.slots if stand_ins[leaves[at].form]))


def as_typed(graph: Graph, reader: Reader, text: str) -> Frame:
    """For a memory with no grammar, where only the order of the words counts."""
    marked = _SLOT.sub("?", _marked(text))
    symbols: list[Symbol] = list(
        reader.read(marked, "frame").tree if marked.startswith("(") else map(Word, marked.split())
    )
    for at, symbol in enumerate(symbols):
        if isinstance(symbol, Word):
            symbols[at] = (
                OPEN if symbol.text == "?" else Word(reader.spellings.word(symbol.text) or symbol.text)
            )
    texts = (each.text for each in symbols if isinstance(each, Word) and each is not OPEN)
    if unknown := [word for word in texts if not graph.lexicon.frequency(word)]:
        raise UnknownWordError({word: reader.suggestions(word) for word in unknown})
    return _frame(graph, tuple(symbols), (), [])


def _frame(graph: Graph, tree: Tree, parsed: Tree, notes: list[str]) -> Frame:
    words = [
        EMPTY if each is OPEN else graph.words[each.text] if graph.lexicon.frequency(each.text) else UNKNOWN
        for each in tree
        if isinstance(each, Word)
    ]
    if set(words) == {EMPTY}:
        raise InputError('the frame needs a word beside its slots, as in "chef ? ?"')
    return Frame(tree, parsed, words, [at for at, word in enumerate(words) if word == EMPTY], notes)


def _marked(text: str) -> str:
    """With each slot as `?` or `?/TAG`, set apart from any punctuation."""
    check_text(text, "frame")
    if not (slots := _SLOT.findall(text)):
        raise InputError(
            'the frame has no open slot; mark each whole word with ? or ___, as in "The chef sliced the ?"'
        )
    if len(slots) > MAX_SLOTS:
        raise LimitError(f"the frame has {len(slots):,} slots, and the limit is {MAX_SLOTS}")
    if strange := [tag for tag in slots if tag and tag.upper() not in _STAND_INS]:
        raise InputError(f'a slot cannot be "{strange[0]:.20}"; choose from {", ".join(_STAND_INS)}')
    text = re.sub(r"(?<=[?_])[.!?]+\s*$", "", text.strip())
    return _SLOT.sub(lambda found: f"?/{found[1].upper()} " if found[1] else "? ", text).strip()


def _tags(graph: Graph, spellings: Spellings, tokens: list[str]) -> dict[int, str]:
    """The part of speech of the slot at each place, by the words beside it. A frame should have one verb."""
    lowered = ["", *(token.lower().strip(".,;:!") for token in tokens), "", ""]

    def is_mostly(token: str, tag: str, share: float = 0.5) -> bool:
        return any(spellings.share(word, tag) > share for word in spellings.options(token))

    def takes_an_infinitive(token: str) -> bool:
        word = np.array([graph.words.get(spellings.word(token, "VERB") or "", len(graph.counts))])
        verbs, nouns = (graph.tables["slots"].at(word, side(slot, False))[0] for slot in ("infinitive", "to"))
        return bool(verbs > nouns)

    tags = {at: token[2:] for at, token in enumerate(tokens) if token == "?" or token[:2] == "?/"}
    has_verb = "VERB" in tags.values() or any(
        token in _COPULAS
        or (is_mostly(token, "VERB") and before not in _DETERMINERS and not _wants_a_plain_verb(token))
        for before, token in pairwise(lowered)
    )
    for at in [at for at, tag in tags.items() if not tag]:
        before, after, further = lowered[at], lowered[at + 2], lowered[at + 3]
        if before == "to" and (after in _DETERMINERS or takes_an_infinitive(lowered[at - 1])):
            tags[at] = "VERB"
        elif before == after == "as" or (before in ("and", "or") and is_mostly(lowered[at - 1], "ADJ")):
            tags[at] = "ADJ"
        elif before in _DETERMINERS or before in PREPOSITIONS or is_mostly(before, "ADJ"):
            is_verb = is_mostly(after, "VERB", 0.5 if has_verb else 0.1)
            tags[at] = "ADJ" if is_mostly(after, "NOUN") and not is_verb else "NOUN"
        elif before in {"very", *_COPULAS}:
            tags[at] = "VERB" if after == "by" else "ADJ"
        elif _wants_a_plain_verb(before):
            tags[at] = "VERB"
        else:
            is_subject = not before and after == "?" and further not in PREPOSITIONS
            tags[at] = "NOUN" if has_verb or is_subject else "VERB"
        has_verb |= tags[at] == "VERB"
    return tags


def _wants_a_plain_verb(token: str) -> bool:
    return token in _BEFORE_A_VERB or token.endswith("n't")
