"""One state of a memory, as tables of counts. Measures are pure functions of this value."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from distgraph.arrays.corpus import Corpus
from distgraph.arrays.forest import Names
from distgraph.arrays.lexicon import HeldLexicon
from distgraph.arrays.network import Network
from distgraph.arrays.rows import Rows
from distgraph.arrays.types import Floats
from distgraph.changes import Head
from distgraph.settings import Settings

T = TypeVar("T")

TABLES = (
    "edges",  # node → neighbour
    "phrases",  # children → the number of their phrase; see `tables.constituents`
    "readings",  # spelling → word
    "tags",  # word → part of speech
    "occurrences",  # word → sentence
    "company",  # word → word nearby
    "links",  # word → partner and side; see `tables.links`
    "sides",  # side → word
)


class Memo:
    """Results that are worked out once, and last as long as the state that they belong to."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Two threads may both compute a result, so `compute` must have no other effect."""
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes below `first_phrase` are words, or room for new ones. Numbers mean nothing outside this value."""

    head: Head
    words: Names
    forms: Names
    first_phrase: int
    nodes: int
    tables: Mapping[str, Rows]
    corpus: Corpus
    drift: int = 0  # symbols added or removed since the tables were built
    is_intact: Callable[[], bool] = field(default=lambda: True)  # not if its mapped file has been written to
    denies: bool = False  # whether roles are read from the links that the text negates
    memo: Memo = field(default_factory=Memo, init=False, repr=False)

    @property
    def size(self) -> int:
        """How many symbols the tables were built from."""
        return len(self.corpus.built.codes)

    @cached_property
    def denying(self) -> "Graph":
        """The same state, as a negated query sees it."""
        return replace(self, denies=True)

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.head.settings)

    @cached_property
    def network(self) -> Network:
        return Network(self.tables["edges"], self.tables["phrases"], self.nodes)

    @cached_property
    def lexicon(self) -> HeldLexicon:
        return HeldLexicon(self.words, self.forms, self.tables, self.network)

    @cached_property
    def counts(self) -> Floats:
        """How often each word occurs, which nearly every formula needs."""
        return self.lexicon.counts
