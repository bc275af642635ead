"""A word's sketch: its typical partners in each grammatical slot, and the words most like it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.links import MIRRORS, SIDE_BITS, SIDES
from distgraph.arrays.types import Floats, Ids
from distgraph.errors import NotFoundError
from distgraph.measures.association import scoring
from distgraph.measures.association.vocabulary import of_term, of_words
from distgraph.options import Options, check_range
from distgraph.query.ranking import best_targets
from distgraph.query.reading import Reader
from distgraph.results.scores import RelatedWord
from distgraph.results.words import Partner, Sketch, Slot
from distgraph.views.slots import PREPOSITION_SIDES, RELATION_SIDES
from distgraph_ingest.tree import tag_of, tagged

MAX_PARTNERS = 1000
PREPOSITIONS_SHOWN = 4  # on each side of the word
_SLIPS = 0.015  # a slot with less than this share of a word's links is mostly the parser's mistakes


class Portrait(NamedTuple):
    """What one memory knows of a word or a term. It holds nothing of the graph, and so outlasts its state."""

    word: str
    uses: int
    parts_of_speech: dict[str, int]
    similar: list[RelatedWord]
    notes: list[str]
    is_small: bool
    texts: list[str]  # by number
    links: Ids  # a partner, and then a side
    counts: Floats
    strengths: Floats

    def totals(self) -> Floats:
        """For each side."""
        return np.bincount(self.links % SIDES, self.counts, SIDES).astype(np.float64)

    def partners(self, side: int) -> dict[str, tuple[int, float]]:
        own = np.flatnonzero(self.links % SIDES == side)
        cells = zip(self.counts[own].astype(int).tolist(), self.strengths[own].tolist(), strict=True)
        return dict(
            zip(map(self.texts.__getitem__, (self.links[own] >> SIDE_BITS).tolist()), cells, strict=True)
        )


def portrait(graph: Graph, reader: Reader, text: str, name: str, limit: int) -> Portrait:
    """`name` is what an error calls the text."""
    check_range("limit", limit, 1, MAX_PARTNERS)
    tree, _, _, count, notes = reader.known(text, name)
    if not count:
        raise NotFoundError(f"the {name} was read as {tagged(tree)}, which never occurs as such")
    tags, tag = {}, tag_of(tree)
    if len(tree) == 1 and not tag:
        number, tags = graph.words[tree[0][0]], graph.lexicon.parts_of_speech(tree[0][0])
        (links, counts), tag = of_words(graph).links.table.row(number), TAGS[graph.lexicon.main_tags[number]]
    else:
        links, counts = of_term(graph, tree).links.table.row(0)
    own = np.bincount(links % SIDES, counts, SIDES)[links % SIDES]
    theirs = graph.tables["slots"].at(links >> SIDE_BITS, MIRRORS[links % SIDES])
    return Portrait(
        tagged(tree),
        count,
        {each: tags[each] for each in sorted(tags, key=lambda each: (-tags[each], each)) if each},
        best_targets(graph, reader.spellings, tree, limit, tag or None, Options(measure="association")),
        notes,
        scoring.smallness(graph) > 0,
        graph.words.texts,
        links,
        counts,
        (14 + np.log2(2 * counts / (own + theirs))).round(2),
    )


def either(first: Callable[[], Portrait], second: Callable[[], Portrait]) -> tuple[Portrait, Portrait]:
    """One word in two memories. If only one has it, the other gets a blank portrait."""
    try:
        own = first()
    except NotFoundError:
        return _blank(other := second()), other
    try:
        return own, second()
    except NotFoundError:
        return own, _blank(own)


def _blank(model: Portrait) -> Portrait:
    none = np.empty(0)
    return Portrait(model.word, 0, {}, [], [], True, [], model.links[:0], none, none)


def sketch(own: Portrait, other: Portrait | None, limit: int) -> Sketch:
    """At most `limit` partners a slot for each."""
    both = [own, other] if other else [own]
    shown = {side for each in both for side in _main_sides(each.totals())}
    totals = own.totals()
    names = sorted(PREPOSITION_SIDES.items(), key=lambda each: (each[1] % 2, -totals[each[1]], each[0]))
    return Sketch(
        word=own.word,
        count=own.uses,
        parts_of_speech=own.parts_of_speech,
        slots=[
            _slot(both, name, side, limit)
            for name, side in (*RELATION_SIDES.items(), *names)
            if side in shown
        ],
        similar=own.similar,
        versus=other.word if other else None,
        versus_count=other.uses if other else None,
        versus_similar=other.similar if other else None,
        notes=list(dict.fromkeys(note for each in both for note in each.notes)),
    )


def _main_sides(totals: Floats) -> list[int]:
    """The relations, and the commonest prepositions."""
    sides = list(RELATION_SIDES.values())
    for is_filler in (0, 1):
        own = (side for side in PREPOSITION_SIDES.values() if side % 2 == is_filler)
        sides += sorted(own, key=lambda side: -totals[side])[:PREPOSITIONS_SHOWN]
    least = max(_SLIPS * totals.sum(), 1)
    return [side for side in sides if totals[side] >= least]


def _slot(both: list[Portrait], name: str, side: int, limit: int) -> Slot:
    found = [each.partners(side) for each in both]
    chosen: set[str] = set()
    for each, partners in zip(both, found, strict=True):
        repeated = [
            word for word, (count, _) in partners.items() if count > 1
        ]  # in much text, once proves little
        listed = partners if each.is_small or not repeated else repeated
        chosen.update(word for _, word in sorted((-partners[word][1], word) for word in listed)[:limit])
    rows = [
        Partner(
            word,
            *found[0].get(word, (0, None)),
            *(found[1].get(word, (0, None)) if found[1:] else (None, None)),
        )
        for word in chosen
    ]
    rows.sort(key=lambda row: (round((row.versus_strength or 0) - (row.strength or 0), 2), row.word))
    count, *versus = (sum(count for count, _ in partners.values()) for partners in found)
    return Slot(name, count, versus[0] if versus else None, rows)
