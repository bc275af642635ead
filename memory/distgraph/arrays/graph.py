"""One state of a memory, as tables of counts. Measures are pure functions of this value."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from distgraph.arrays.corpus import Corpus
from distgraph.arrays.counting import Tables
from distgraph.arrays.lexicon import HeldLexicon
from distgraph.arrays.names import Names
from distgraph.arrays.network import Network
from distgraph.arrays.types import Floats
from distgraph.changes import Head
from distgraph.settings import Settings

T = TypeVar("T")


class Memo:
    """Results that are worked out once, and last as long as the state that they belong to."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Two threads may both compute a result, so `compute` must have no other effect."""
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]  # type: ignore[no-any-return]

    def recent(self, kind: str, most: int, key: Hashable, compute: Callable[[], T]) -> T:
        """The same, for results that depend on the query: only the `most` of a kind that were last used are kept."""
        with self._lock:
            known: dict[Hashable, T] = self._known.setdefault(kind, {})
            if key in known:
                found = known[key] = known.pop(key)
                return found
        found = compute()
        with self._lock:
            known[key] = found
            if len(known) > most:
                del known[next(iter(known))]
        return found


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes below `first_phrase` are words, or room for new ones. Numbers mean nothing outside this value."""

    head: Head
    words: Names
    forms: Names
    first_phrase: int
    corpus: Corpus
    tables: Tables  # the modules of `tables` say what each holds
    origin: Tables  # the same as they were built, from the corpus's first run
    denies: bool = False  # whether roles are read from the links that the text negates
    memo: Memo = field(default_factory=Memo, init=False, repr=False)

    @classmethod
    def without_tables(
        cls, head: Head, words: Names, forms: Names, first_phrase: int, corpus: Corpus
    ) -> "Graph":
        none = Tables(Settings(**head.settings).graph, lambda _: {})
        return cls(head, words, forms, first_phrase, corpus, none, none)

    @property
    def nodes(self) -> int:
        """One more than the highest number."""
        return self.network.nodes

    @cached_property
    def denying(self) -> "Graph":
        """The same state, as a negated query sees it."""
        return replace(self, denies=True)

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.head.settings)

    @cached_property
    def network(self) -> Network:
        return self.lexicon.network

    @cached_property
    def lexicon(self) -> HeldLexicon:
        return HeldLexicon(self.words, self.forms, self.tables, self.first_phrase)

    @cached_property
    def counts(self) -> Floats:
        """How often each word occurs, which nearly every formula needs."""
        return self.lexicon.counts

    @cached_property
    def tokens(self) -> float:
        """How many words it has read."""
        return float(self.counts.sum())
