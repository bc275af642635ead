"""One state of a memory, as the tables that `recall` reads. They are built apart from the graph."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from distgraph.arrays.counts import Holding
from distgraph.arrays.names import Names
from distgraph.arrays.rows import Rows
from distgraph.arrays.types import Floats, Ids, Mask, Offsets
from distgraph.changes import Head

NO_DAY = -1


class Passages(NamedTuple):
    """A column for each fact. Passages are numbered from 0, and a removed one keeps its number."""

    keys: Offsets  # of its document
    firsts: Ids  # the position of its first sentence
    positions: Ids
    lengths: Ids  # in terms, with its titles
    prints: Offsets  # the same for passages that repeat each other
    lots: Offsets  # drawn from its document's id and its position, to break ties
    asks: Mask  # whether it holds a question
    days: Ids  # of its `time`, as an ordinal
    moments: Floats  # the same in seconds
    threads: Offsets  # its thread's number in `names`; or else a negative one for its section
    rows: Offsets
    ids: Ids  # in a thread: its document's id, as a number in `names`
    before: Ids  # the passage before it in its thread or section, or -1
    after: Ids
    is_live: Mask


TYPES = (
    np.int64,
    *[np.int32] * 3,
    np.int64,
    np.int64,
    bool,
    np.int32,
    float,
    np.int64,
    np.int64,
    *[np.int32] * 3,
    bool,
)


class Tables(NamedTuple):
    """`places` says what a term is. All but the first two are counted from `terms`."""

    longer: Rows  # term → word: the phrase that they make
    terms: Rows  # passage → place: 1 + the term there
    holders: Rows  # term → passage: how often it has that
    subjects: Rows  # term → passage: 2 if it is about that, or 1 if less directly
    speakers: Rows  # word → passage whose speaker's name has it
    lemmas: Rows  # word → a lemma that it has stood for


HOLDINGS: dict[str, Holding] = {
    name: "numbers" if name in ("longer", "terms") else "counts" for name in Tables._fields
}


@dataclass(frozen=True, eq=False)
class Index:
    """Numbers mean nothing outside this value. `names` may have some that this state does not."""

    head: Head
    names: Names
    passages: Passages
    tables: Tables
    phrases: int = 0  # how many have been numbered
    # For each recent filter: which of the passages so far meet it. Later states share this, and extend it.
    verdicts: dict[Hashable, NDArray[np.bool_]] = field(default_factory=dict)

    @cached_property
    def count(self) -> int:
        """How many passages there are."""
        return int(np.count_nonzero(self.passages.is_live))

    @cached_property
    def mean_length(self) -> float:
        return max(int(self.passages.lengths.sum(where=self.passages.is_live)), 1) / max(self.count, 1)

    @cached_property
    def days(self) -> tuple[int, int] | None:
        """The first and the last that any passage has."""
        days = self.passages.days[self.passages.is_live & (self.passages.days != NO_DAY)]
        return (int(days.min()), int(days.max())) if len(days) else None

    def number(self, word: str) -> int:
        """A stem's number as a term, or -1."""
        return max(2 * self.names.get(word, -1), -1)

    def word(self, number: int) -> str:
        return self.names.texts[number // 2]

    def holding(self, word: str) -> int:
        """How many passages have a stem."""
        return 0 if (number := self.number(word)) < 0 else len(self.tables.holders.columns(number))

    def rarity(self, holders: float) -> float:
        """The weight of whatever so many passages have. It is BM25's inverse document frequency."""
        return math.log((self.count + 1) / (holders + 0.5))
