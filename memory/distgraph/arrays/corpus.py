"""The sentences behind a graph's counts, so that a count can be undone, or traced back to its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from distgraph.arrays.forest import Forest
from distgraph.arrays.types import Ids, Integers


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentences are numbered from 0, through `built` and then `recent`."""

    built: Forest  # the sentences that the tables were built from
    recent: Forest  # and those added since
    removed: frozenset[int] = frozenset()  # the keys of documents, in either, that no longer count

    @property
    def size(self) -> int:
        """How many sentences have a number, those of removed documents included."""
        return len(self.built.numbers) + len(self.recent.numbers)

    @property
    def keys(self) -> Integers:
        """Those of its documents, removed ones included."""
        return self._document_starts[0]

    def after(self, added: Forest, removed: Sequence[int]) -> "Corpus":
        """With more sentences, and less the documents with these keys."""
        gone = self.removed.union(removed) if removed else self.removed
        return Corpus(self.built, self.recent.followed_by(added), gone)

    def sentences(self, numbers: Integers) -> Forest:
        """The sentences with these numbers, in ascending order, as the `occurrences` table gives them."""
        older, newer = self._split(numbers)
        return self.built.sentences(older).followed_by(self.recent.sentences(newer))

    def lengths(self, numbers: Integers) -> Integers:
        """How many symbols each of those sentences has."""
        halves = zip((self.built.starts, self.recent.starts), self._split(numbers), strict=True)
        return np.concatenate([starts[at + 1] - starts[at] for starts, at in halves])

    def of_documents(self, keys: Sequence[int]) -> list[Forest]:
        """The sentences of some documents."""
        forests = (self.built, self.recent) if keys else ()
        return [forest.sentences(np.flatnonzero(np.isin(forest.documents, keys))) for forest in forests]

    def places(self, numbers: Ids) -> list[tuple[int, int]]:
        """Each sentence's document key and position, as `Store.locate` takes them."""
        keys, firsts = self._document_starts
        documents = np.searchsorted(firsts, numbers, side="right") - 1
        return list(zip(keys[documents].tolist(), (numbers - firsts[documents] + 1).tolist(), strict=True))

    def document_sizes(self) -> Integers:
        """How many sentences each document has."""
        keys, firsts = self._document_starts
        return np.diff(firsts, append=self.size)[~np.isin(keys, list(self.removed))]

    @cached_property
    def _document_starts(self) -> tuple[Integers, Integers]:
        """Each document's key, and the number of its first sentence."""
        keys = np.concatenate((self.built.documents, self.recent.documents))
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        return keys[firsts], firsts

    def _split(self, numbers: Integers) -> tuple[Integers, Integers]:
        """Places in `built`, and places in `recent`."""
        boundary = len(self.built.numbers)
        return numbers[numbers < boundary], numbers[numbers >= boundary] - boundary
