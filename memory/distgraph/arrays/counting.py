"""How a table describes itself. Each module of `tables` has a `COUNTER`, and nothing else needs to know of it."""

import pkgutil
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from distgraph.arrays.corpus import Corpus
from distgraph.arrays.counts import Counts, Holding
from distgraph.arrays.forest import Forest, joined
from distgraph.arrays.names import Names
from distgraph.arrays.rows import Rows
from distgraph.arrays.spill import Spill
from distgraph.arrays.types import Integers
from distgraph.settings import GraphKind, Settings

FULL_STOP = "."


class Work(NamedTuple):
    """Some whole documents to count."""

    corpus: Corpus
    numbers: Integers  # of their sentences
    words: Names
    first_phrase: int
    settings: Settings
    tables: Mapping[str, Rows]  # the counter's own, as they are before this work
    sign: int  # -1 if the counts are to be taken away
    spill: Spill

    def forests(self) -> Iterator[Forest]:
        return self.corpus.pieces(self.numbers)

    def in_windows(self, reach: int, count: Callable[[Forest], Counts]) -> Iterator[Counts]:
        """For pairs of words up to `reach` apart, which may stand in two pieces.

        Each piece is counted with the end of the one before it, and then that end is taken off again.
        """
        before = None
        for piece in self.forests():
            counts = count(forest := joined([before, piece]) if before else piece)
            if before:
                twice = count(before)
                counts = Counts(
                    *map(np.concatenate, zip(counts, twice._replace(values=-twice.values), strict=True))
                )
            yield counts
            places = np.flatnonzero((forest.codes >= 0) & (forest.codes != self.words.get(FULL_STOP, -1)))
            first = forest.starts.searchsorted(places[-reach], "right") - 1 if len(places) > reach else 0
            before = forest.sentences(np.arange(first, len(forest.numbers)))


class Counter(NamedTuple):
    """Counts some tables, which must be sums over documents. Each batch comes with the name of its table."""

    holdings: Mapping[str, Holding]
    counts: Callable[[Work], Iterator[tuple[str, Counts]]]
    graph: GraphKind | None = None  # if only one kind has these tables


@cache
def counters(graph: GraphKind) -> tuple[Counter, ...]:
    modules = sorted(each.name for each in pkgutil.iter_modules([str(Path(__file__).with_name("tables"))]))
    found = (import_module(f"{__package__}.tables.{name}").COUNTER for name in modules)
    return tuple(counter for counter in found if counter.graph in (None, graph))


class Tables(dict[str, Rows]):
    """Makes a counter's tables when one of them is first looked up with `[]`, so unused ones cost nothing."""

    def __init__(self, graph: GraphKind, make: Callable[[Counter], Mapping[str, Rows]]) -> None:
        self.counters, self._make = counters(graph), make
        self._making = {
            name: lock for each in self.counters for lock in [threading.Lock()] for name in each.holdings
        }

    def __missing__(self, name: str) -> Rows:
        with self._making[name]:
            if name not in self:
                self.update(self._make(next(each for each in self.counters if name in each.holdings)))
        return self[name]

    def of(self, counter: Counter) -> dict[str, Rows]:
        return {name: self[name] for name in counter.holdings}

    def has(self, counter: Counter) -> bool:
        return all(name in self for name in counter.holdings)
