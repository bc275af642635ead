"""The sentences behind a graph's counts, so that a count can be undone, or traced back to its text."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from distgraph.arrays.forest import Forest, joined, stretches
from distgraph.arrays.trees import Trees
from distgraph.arrays.types import Ids, Integers

_PIECE = 1 << 19  # symbols that are counted at a time


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentences are numbered from 0, through all the `runs`.

    The first run is what the tables were built from. Each later one is less than half as long as the one before it,
    so there are few, and adding a sentence seldom copies many.
    """

    runs: tuple[Trees, ...]
    removed: frozenset[int] = frozenset()  # the keys of documents that no longer count

    @property
    def built(self) -> int:
        """How many sentences the first run has."""
        return self._firsts[1]

    @property
    def size(self) -> int:
        """How many sentences have a number, those of removed documents included."""
        return self._firsts[-1]

    @property
    def firsts(self) -> Integers:
        """The number of each document's first sentence, and then `size`."""
        return self._documents[1]

    def after(self, added: Trees, removed: Collection[int]) -> "Corpus":
        """With more sentences, and less the documents with these keys."""
        runs = [*self.runs, added] if len(added.keys) else list(self.runs)
        while len(runs) > 2 and 2 * len(runs[-1].symbols) >= len(runs[-2].symbols):
            runs[-2:] = [runs[-2].followed_by(runs[-1])]
        return Corpus(tuple(runs), self.removed.union(removed) if removed else self.removed)

    def only(self, keys: Collection[int]) -> "Corpus":
        """With all other documents removed."""
        own = self._documents[0]
        return Corpus(self.runs, self.removed.union(own[~np.isin(own, list(keys))].tolist()))

    def numbers(self, keys: Collection[int] | None = None) -> Integers:
        """Those of the sentences of some documents; or of all that count."""
        if keys is not None and not keys:
            return np.empty(0, np.int64)
        own, firsts = self._documents
        at = np.flatnonzero(np.isin(own, list(self.removed if keys is None else keys), invert=keys is None))
        return stretches(firsts[at], firsts[at + 1])[0]

    def sentences(self, numbers: Integers) -> Forest:
        """The sentences with these numbers, in ascending order, as the `occurrences` table gives them."""
        return joined([run.forest(own, first) for run, own, first in self._split(numbers)])

    def pieces(self, numbers: Integers) -> Iterator[Forest]:
        """The same, a bounded number of symbols at a time."""
        ends = self.lengths(numbers).cumsum()
        cuts = ends.searchsorted(np.arange(_PIECE, ends[-1] if len(ends) else 0, _PIECE), "right")
        return (self.sentences(own) for own in np.split(numbers, cuts) if len(own))

    def lengths(self, numbers: Integers) -> Integers:
        """How many symbols each of those sentences has."""
        return np.concatenate(
            [run.starts[own + 1] - run.starts[own] for run, own, _ in self._split(numbers)], dtype=np.int64
        )

    def places(self, numbers: Ids) -> list[tuple[int, int]]:
        """Each sentence's document key and position, as `Store.locate` takes them."""
        keys, firsts = self._documents
        documents = np.searchsorted(firsts, numbers, side="right") - 1
        return list(zip(keys[documents].tolist(), (numbers - firsts[documents] + 1).tolist(), strict=True))

    def document_sizes(self) -> Integers:
        """How many sentences each document has."""
        keys, firsts = self._documents
        return np.diff(firsts)[~np.isin(keys, list(self.removed))]

    @cached_property
    def _firsts(self) -> list[int]:
        return list(accumulate((len(run.paragraphs) for run in self.runs), initial=0))

    @cached_property
    def _documents(self) -> tuple[Integers, Integers]:
        """Each document's key; and the number of its first sentence, and then `size`."""
        firsts = [run.firsts[:-1] + first for run, first in zip(self.runs, self._firsts, strict=False)]
        return np.concatenate([run.keys for run in self.runs]), np.concatenate([*firsts, [self.size]])

    def _split(self, numbers: Integers) -> list[tuple[Trees, Integers, int]]:
        """The runs that have any of these, each with the places in it and its first number. There is always one."""
        own = zip(
            self.runs, np.split(numbers, numbers.searchsorted(self._firsts[1:-1])), self._firsts, strict=False
        )
        return [(run, some - first, first) for run, some, first in own if len(some)] or [
            (self.runs[0], numbers, 0)
        ]
