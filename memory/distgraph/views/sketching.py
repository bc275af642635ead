"""A word's sketch: its typical partners in each grammatical slot, and the words most like it."""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.links import PREPOSITIONS, SIDE_BITS, SIDES, side
from distgraph.arrays.types import Floats, Ids
from distgraph.errors import InputError
from distgraph.measures.association.cues import counts_at
from distgraph.measures.association.formula import smallness
from distgraph.options import Options, check_range
from distgraph.query.ranking import best_targets
from distgraph.query.reading import Reader
from distgraph.results.scores import RelatedWord
from distgraph.results.words import Partner, Sketch, Slot
from distgraph_ingest.tree import Word

MAX_PARTNERS = 1000
PREPOSITIONS_SHOWN = 4  # on each side of the word
_SLIPS = 0.015  # a slot with less than this share of a word's links is mostly the parser's mistakes

# What to call a word's fillers in a slot, and the heads whose slot it fills.
_NAMES = {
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


class _Partners(NamedTuple):
    words: Ids
    counts: Floats
    strengths: Floats


def sketch(graph: Graph, reader: Reader, word: str, limit: int, versus: str | None) -> Sketch:
    """At most `limit` partners a slot for each word."""
    check_range("limit", limit, 1, MAX_PARTNERS)
    text, notes = _one_word(reader, word, "word")
    other, more = (None, []) if versus is None else _one_word(reader, versus, "other word")
    numbers = [graph.words[each] for each in (text, other) if each is not None]
    slots = [_slot(graph, numbers, *shown, limit) for shown in _shown_slots(graph, numbers)]
    tags = sorted(graph.lexicon.parts_of_speech(text).items(), key=lambda tag: (-tag[1], tag[0]))
    return Sketch(
        word=text,
        count=graph.lexicon.frequency(text),
        parts_of_speech={tag: count for tag, count in tags if tag},
        slots=[slot for slot in slots if slot.partners],
        similar=_similar(graph, reader, text, limit),
        versus=other,
        versus_count=None if other is None else graph.lexicon.frequency(other),
        versus_similar=None if other is None else _similar(graph, reader, other, limit),
        notes=notes + more,
    )


def _one_word(reader: Reader, text: str, name: str) -> tuple[str, list[str]]:
    reading = reader.known(text, name)
    if len(reading.tree) > 1:
        raise InputError(f"a sketch is of one word, but the {name} was read as {reading.text}")
    return reading.tree[0][0], reading.notes


def _similar(graph: Graph, reader: Reader, text: str, limit: int) -> list[RelatedWord]:
    tag = TAGS[graph.lexicon.main_tags[graph.words[text]]]
    return best_targets(
        graph, reader.spellings, (Word(text),), limit, tag or None, Options(measure="association")
    )


def _shown_slots(graph: Graph, words: list[int]) -> list[tuple[str, str, bool]]:
    """A name, a slot and whether the word is its filler: each relation, then the commonest prepositions."""
    _, columns, counts = graph.tables["links"].gather(np.array(words))
    totals = np.bincount(columns % SIDES, counts, SIDES)
    shown = [
        (name, slot, bool(at)) for slot, names in _NAMES.items() for at, name in enumerate(names) if name
    ]
    for is_filler in (False, True):
        ranked = sorted((-totals[side(slot, is_filler)], slot) for slot in PREPOSITIONS)[:PREPOSITIONS_SHOWN]
        shown += [(f"{slot} ~" if is_filler else f"~ {slot}", slot, is_filler) for _, slot in ranked]
    return [each for each in shown if totals[side(*each[1:])] >= _SLIPS * totals.sum()]


def _slot(graph: Graph, words: list[int], name: str, slot: str, is_filler: bool, limit: int) -> Slot:
    found = [_partners(graph, word, slot, is_filler) for word in words]
    texts = graph.words.texts
    chosen: set[int] = set()
    for partners in found:
        repeated = partners.counts > 1  # in much text, one meeting proves little
        best = np.flatnonzero(repeated | (smallness(graph) > 0 or not repeated.any())).tolist()
        best.sort(key=lambda at: (-partners.strengths[at], texts[partners.words[at]]))
        chosen.update(partners.words[best[:limit]].tolist())

    rows = []
    for word in chosen:
        own, *other = (_entry(partners, word) for partners in found)
        rows.append(Partner(texts[word], *own, *(other[0] if other else (None, None))))
    rows.sort(key=lambda row: (round((row.versus_strength or 0) - (row.strength or 0), 2), row.word))
    count, *versus = (int(partners.counts.sum()) for partners in found)
    return Slot(name, count, versus[0] if versus else None, rows)


def _partners(graph: Graph, word: int, slot: str, is_filler: bool) -> _Partners:
    columns, counts = graph.tables["links"].row(word)
    here = columns % SIDES == side(slot, is_filler)
    partners, counts = columns[here] >> SIDE_BITS, counts[here]
    theirs = counts_at(*graph.tables["sides"].row(side(slot, not is_filler)), partners)
    return _Partners(partners, counts, (14 + np.log2(2 * counts / (counts.sum() + theirs))).round(2))


def _entry(partners: _Partners, word: int) -> tuple[int, float | None]:
    for at in np.flatnonzero(partners.words == word):
        return int(partners.counts[at]), float(partners.strengths[at])
    return 0, None
