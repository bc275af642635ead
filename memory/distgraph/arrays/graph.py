"""One state of a memory, as tables of counts. Measures are pure functions of this value."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from distgraph.arrays.company import count_company
from distgraph.arrays.constituents import count_constituents, find_phrase
from distgraph.arrays.forest import TAGS, Forest, Names, read_forest
from distgraph.arrays.links import count_links
from distgraph.arrays.rows import Counts, Rows
from distgraph.arrays.types import Floats, Ids, Integers
from distgraph.settings import Settings
from distgraph.stores.base import Changes, Head
from distgraph_ingest.tree import Tree, fold

T = TypeVar("T")

TABLES = (
    "edges",  # node → neighbour
    "phrases",  # children → the number of their phrase; see `constituents`
    "readings",  # spelling → word
    "tags",  # word → part of speech
    "occurrences",  # word → sentence
    "company",  # word → word nearby
    "links",  # word → partner and side; see `links`
    "sides",  # side → word
)


class Network(NamedTuple):
    """What activation spreads over. `edges` is symmetric, with no loops; `phrases` may be empty."""

    edges: Rows
    phrases: Rows
    nodes: int


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes below `first_phrase` are words, or room for new ones. Numbers mean nothing outside this value."""

    head: Head
    words: Names
    forms: Names
    first_phrase: int
    nodes: int
    tables: Mapping[str, Rows]
    built: Forest  # the sentences that the tables were built from
    recent: Forest  # and those added since
    removed: frozenset[int] = frozenset()  # the keys of documents, in either, that no longer count
    drift: int = 0  # symbols added or removed since
    is_intact: Callable[[], bool] = field(default=lambda: True)  # not if its mapped file has been written to
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def build(cls, changes: Changes) -> "Graph":
        """Count everything from scratch."""
        words, forms = Names(), Names()
        forest = read_forest(changes.added, words, forms)
        room = len(words) + len(words) // 4 + 32_768  # outgrowing it means building anew
        tables = dict.fromkeys(TABLES, Rows.of(dtype=np.int32))
        if Settings(**changes.head.settings).graph == "cooccurrence":  # 1/distance counts in tiny units
            tables["edges"] = tables["phrases"] = Rows.of()
        empty = cls(changes.head, words, forms, room, room, tables, forest, read_forest([], words, forms))
        return empty._counting(forest, 1)

    def after(self, changes: Changes) -> "Graph | None":
        """The next state, at the cost of what changed; or None if building anew would be better."""
        added = read_forest(changes.added, self.words, self.forms, self._numbered)
        gone = self.removed.union(changes.removed) if changes.removed else self.removed
        graph = replace(self, head=changes.head, recent=self.recent.followed_by(added), removed=gone)
        removed = [
            forest.sentences(np.flatnonzero(np.isin(forest.documents, changes.removed)))
            for forest in (self.built, self.recent)
            if changes.removed
        ]
        size = sum(len(forest.codes) for forest in (added, *removed))
        if len(self.words) >= self.first_phrase or size > max(len(self.built.codes) // 2, 100_000):
            return None
        for forest in removed:
            graph = graph._counting(forest, -1)
        return replace(graph._counting(added, 1), drift=self.drift + size)

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work something out once for this state."""
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]  # type: ignore[no-any-return]

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.head.settings)

    @cached_property
    def network(self) -> Network:
        return Network(self.tables["edges"], self.tables["phrases"], self.nodes)

    @cached_property
    def counts(self) -> Floats:
        """How often each word occurs. A word that has been forgotten has 0."""
        tags = self.tables["tags"]
        counts = np.zeros(tags.height)
        counts[: len(tags.totals)] = tags.totals[:, 0]
        counts[tags.changed] = tags.changed_totals[:, 0]
        return counts

    @cached_property
    def main_tags(self) -> Ids:
        """Each word's commonest part of speech, as an index of `TAGS`."""
        rows, tags, counts = self.tables["tags"].gather(np.arange(len(self.counts)))
        ranks = np.zeros(len(self.counts), np.int64)  # the count, and then the earlier tag
        np.maximum.at(ranks, rows, counts.astype(np.int64) * len(TAGS) + (len(TAGS) - 1 - tags))
        return (len(TAGS) - 1 - ranks % len(TAGS)).astype(np.int32)

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words that occur."""
        return [self.words.texts[word] for word in np.flatnonzero(self.counts).tolist()]

    def spelled_like(self, word: str) -> list[str]:
        """Where to look for near spellings: every word is quick enough."""
        return self.vocabulary

    def frequency(self, word: str) -> int:
        """How often a word occurs."""
        number = self.words.get(word, self.first_phrase)
        return int(self.counts[number]) if number < len(self.counts) else 0

    def readings(self, form: str) -> dict[str, int]:
        """How often a spelling stood for each word."""
        return self._named("readings", self.forms.get(form), self.words.texts)

    def parts_of_speech(self, word: str) -> dict[str, int]:
        """How often a word had each tag. Words of given trees have the tag ""."""
        return self._named("tags", self.words.get(word), TAGS)

    def phrase(self, left: int, right: int) -> int:
        """The node with these children, or -1 if it, or either child, does not occur."""
        number = find_phrase(self.tables["phrases"], left, right) if min(left, right) >= 0 else -1
        return number if number >= 0 and len(self.tables["edges"].row(number)[0]) else -1

    def node(self, tree: Tree) -> int:
        """The node of a word or phrase, or -1 if the phrase does not occur."""
        return fold(tree, lambda word: self.words.get(word.text, -1), lambda a, b, _: self.phrase(a, b))[0]

    def occurrences(self, tree: Tree) -> int:
        """How often a word or phrase occurs as a constituent."""
        if len(tree) == 1:
            return self.frequency(tree[0][0])
        return self.phrase_count(node) if (node := self.node(tree)) >= 0 else 0

    def phrase_count(self, phrase: int) -> int:
        """How often a phrase occurs. Each time counts once on the edge to either child, and those come first."""
        neighbours, counts = self.tables["edges"].row(phrase)
        return int(counts[:2][neighbours[:2] < phrase].sum()) // 2

    def sentences(self, numbers: Integers) -> Forest:
        """The sentences with these numbers, in ascending order, as the `occurrences` table gives them."""
        split = len(self.built.numbers)
        older = self.built.sentences(numbers[numbers < split])
        return older.followed_by(self.recent.sentences(numbers[numbers >= split] - split))

    def places(self, numbers: Ids) -> list[tuple[int, int]]:
        """Each sentence's document key and position, as `Store.quotes` takes them."""
        keys, firsts = self.derived("documents", self._document_starts)
        documents = np.searchsorted(firsts, numbers, side="right") - 1
        return list(zip(keys[documents].tolist(), (numbers - firsts[documents] + 1).tolist(), strict=True))

    def document_sizes(self) -> Integers:
        """How many sentences each document has."""
        keys, firsts = self.derived("documents", self._document_starts)
        return np.diff(firsts, append=self._numbered)[~np.isin(keys, list(self.removed))]

    @property
    def _numbered(self) -> int:
        return len(self.built.numbers) + len(self.recent.numbers)

    def _document_starts(self) -> tuple[Integers, Integers]:
        keys = np.concatenate((self.built.documents, self.recent.documents))
        firsts = np.flatnonzero(np.diff(keys, prepend=~keys[:1]))
        return keys[firsts], firsts

    def _named(self, table: str, index: int | None, names: Any) -> dict[str, int]:
        if index is None:
            return {}
        columns, values = self.tables[table].row(index)
        return {names[column]: int(value) for column, value in zip(columns.tolist(), values, strict=True)}

    def _counting(self, forest: Forest, sign: int) -> "Graph":
        """Add whole documents to every table, or take them away."""
        if not len(forest.codes):
            return self
        with ThreadPoolExecutor(1) as thread:  # the slowest table is counted beside the others
            company = thread.submit(lambda: self.tables["company"].plus(count_company(forest), sign))
            tables, nodes = self._with_edges(forest, sign)
            for name, counts in chain(_count_words(forest), count_links(forest, self.words)):
                tables[name] = tables[name].plus(counts, sign)
        return replace(self, tables=tables | {"company": company.result()}, nodes=nodes)

    def _with_edges(self, forest: Forest, sign: int) -> tuple[dict[str, Rows], int]:
        """The tables with the network brought up to date, and the number of nodes."""
        tables, nodes = dict(self.tables), self.nodes
        if self.settings.graph == "constituent":
            edges, phrases, nodes = count_constituents(forest.codes, tables["phrases"], nodes)
            tables["phrases"] = tables["phrases"].plus(phrases)
        else:
            from distgraph.arrays.cooccurrence import count_cooccurrences

            edges = count_cooccurrences(forest, self.settings, self.words)
        return tables | {"edges": tables["edges"].plus(edges, sign)}, nodes


def _count_words(forest: Forest) -> Iterator[tuple[str, Counts]]:
    is_word = forest.codes >= 0
    words = forest.codes[is_word]
    yield "readings", Counts(forest.forms[is_word], words)
    yield "tags", Counts(words, forest.tags[is_word])
    yield "occurrences", Counts(words, np.repeat(forest.numbers, np.diff(forest.starts))[is_word])
