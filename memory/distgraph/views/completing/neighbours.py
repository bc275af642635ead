"""Fill a slot where the memory has no grammar: by what has stood between the same words, or between like ones.

Words are alike here if they have the same next and previous words, so one can take the other's place.
"""

from collections.abc import Iterator

import numpy as np

from distgraph import budget
from distgraph.arrays.assembling import assembled
from distgraph.arrays.counts import Counts
from distgraph.arrays.forest import Forest
from distgraph.arrays.graph import Graph
from distgraph.arrays.spill import Spill
from distgraph.arrays.tables.links import MIRRORS, SIDE_BITS, SIDES
from distgraph.arrays.types import Floats, Integers
from distgraph.measures.association import profiles
from distgraph.measures.association.profiles import Contexts, Space, ratio
from distgraph.measures.association.spreading import best
from distgraph.measures.uses import holding
from distgraph.query.cost import WHOLE_GRAPH
from distgraph.views.completing.frames import EMPTY, Fillings

_NEXT = 0  # any side will do for the next word, and its mirror for the previous one
_EXEMPLARS = 20


class ByNeighbours:
    """See `Filler`."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._space, self._contexts = graph.memo.get("neighbours", lambda: _neighbours(graph))

    def count(self, words: list[int]) -> int:
        return len(self._matches(words))

    def fill(self, words: list[int]) -> Fillings:
        """The run of words around the slot is cut from its far end until it, or one like it, has been seen."""
        beside = [EMPTY, *words, EMPTY]
        place = next(
            at for at, word in enumerate(words) if word == EMPTY and max(beside[at], beside[at + 2]) >= 0
        )
        start = place - beside[place::-1].index(EMPTY)
        end = place + 1 + beside[place + 2 :].index(EMPTY)
        while end - start > 1:
            run, at = words[start:end], place - start
            if found := self._as_seen(run, at) or self._by_analogy(run, at):
                return found._replace(place=place)
            start, end = (start + 1, end) if place - start >= end - 1 - place else (start, end - 1)
        return Fillings(place, np.empty(0, np.int64), np.empty(0), lambda _: [])

    def _as_seen(self, run: list[int], slot: int) -> Fillings | None:
        """What has filled it, and what is like that, weighed as `links` weighs them."""
        fillers, counts = np.unique(self._matches(run)[:, slot], return_counts=True)
        if not len(fillers):
            return None
        words, usual = np.flatnonzero(self._graph.counts), best(counts.astype(np.float64), _EXEMPLARS)
        prototype = profiles.blend(self._space, self._contexts, fillers[usual], counts[usual] / counts.sum())
        likeness = profiles.overlaps(self._space, prototype, self._contexts, words).cosines
        seen = np.bincount(fillers, counts, len(self._graph.counts))[words]
        scores = (seen + len(fillers) * ratio(likeness, likeness.sum())) / (counts.sum() + len(fillers))

        def reasons(at: int) -> list[str]:
            if seen[at]:
                return [f'"{self._written(run, slot, words[at])}" has been seen {seen[at]:,.0f} times']
            return [self._like(words[at], fillers[usual], run, slot)]

        return Fillings(slot, words, scores, reasons)

    def _by_analogy(self, run: list[int], slot: int) -> Fillings | None:
        """What has filled it with one other word changed. A filler scores the likeness of the best such change."""
        known: dict[int, tuple[float, str]] = {}
        for changed in (at for at in range(len(run)) if at != slot and len(run) > 2):
            seen = np.unique(self._matches([*run[:changed], EMPTY, *run[changed + 1 :]]), axis=0)
            likeness = self._likeness(run[changed], seen[:, changed]).round(12)
            for other, score in zip(
                seen[likeness > 0].tolist(), likeness[likeness > 0].tolist(), strict=True
            ):
                why = self._because(run[changed], other[changed], self._written(other))
                known[other[slot]] = max(known.get(other[slot], (0.0, "")), (score, why))
        scores, whys = [score for score, _ in known.values()], [why for _, why in known.values()]
        return (
            Fillings(slot, np.array(list(known)), np.array(scores), lambda at: [whys[at]]) if known else None
        )

    def _like(self, word: int, fillers: Integers, run: list[int], slot: int) -> str:
        texts = self._graph.words.texts
        other = min(fillers[best(self._likeness(word, fillers), 1)].tolist(), key=texts.__getitem__)
        return self._because(word, other, self._written(run, slot, other))

    def _because(self, word: int, other: int, seen: str) -> str:
        texts = self._graph.words.texts
        return f'{texts[word]} is like {texts[other]}, and "{seen}" has been seen'

    def _likeness(self, word: int, others: Integers) -> Floats:
        given = profiles.profile(self._space, self._contexts, word)
        return profiles.overlaps(self._space, given, self._contexts, others).cosines

    def _written(self, run: list[int], slot: int = -1, word: int = -1) -> str:
        return " ".join(self._graph.words.texts[word if at == slot else each] for at, each in enumerate(run))

    def _matches(self, run: list[int]) -> Integers:
        """A row for each run of words within a sentence that is this one. `EMPTY` is any word."""
        found = [np.empty((0, len(run)), np.int32)]
        for forest in self._graph.corpus.pieces(holding(self._graph, (word for word in run if word >= 0))):
            budget.check()
            codes, sentences = _words(forest)
            firsts = np.flatnonzero(
                sentences[len(run) - 1 :] == sentences[: max(len(codes) - len(run) + 1, 0)]
            )
            for at, word in enumerate(run):
                firsts = firsts[(codes[firsts + at] == word) | (word == EMPTY)]
            found.append(codes[firsts[:, None] + np.arange(len(run))])
        return np.concatenate(found)


def _words(forest: Forest) -> tuple[Integers, Integers]:
    """Each word, and its sentence."""
    is_word = forest.codes >= 0
    return forest.codes[is_word], np.repeat(forest.numbers, np.diff(forest.starts))[is_word]


def _neighbours(graph: Graph) -> tuple[Space, Contexts]:
    """Tables like `links` and `slots`, in which each word is linked to the next."""

    def counts() -> Iterator[tuple[str, Counts]]:
        for codes, sentences in map(_words, graph.corpus.pieces(graph.corpus.numbers())):
            firsts = np.flatnonzero(sentences[1:] == sentences[:-1])
            for own, other, side in ((firsts, firsts + 1, _NEXT), (firsts + 1, firsts, MIRRORS[_NEXT])):
                yield "links", Counts(codes[own], codes[other] << SIDE_BITS | side)
                yield "slots", Counts(codes[own], np.full(len(own), side))

    budget.spend(WHOLE_GRAPH)
    tables = assembled(counts(), {"links": "counts", "slots": "counts"}, Spill())
    whole = max(float(tables["slots"].sums(np.arange(len(graph.counts))).sum()), 2.0)
    space = profiles.links(graph)._replace(
        sides=np.full(SIDES, np.log(whole / 2)), slots=tables["slots"], whole=whole
    )
    return space, Contexts.of(tables["links"], len(graph.counts))
