"""Make a graph from a store's trees, from the graph before it and what has changed, or from a part of another."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from distgraph.arrays.assembling import assembled, changed, table_of
from distgraph.arrays.corpus import Corpus
from distgraph.arrays.counting import FULL_STOP, Counter, Tables, Work
from distgraph.arrays.counts import Counts
from distgraph.arrays.graph import Graph
from distgraph.arrays.names import Names
from distgraph.arrays.rows import Rows
from distgraph.arrays.spill import Spill
from distgraph.arrays.trees import read_trees
from distgraph.arrays.types import Integers
from distgraph.changes import Block, Changes, Head
from distgraph.settings import Settings

_SPARE_WORDS = 32_768  # numbers kept for new words, besides a quarter as many as there are


def build(head: Head, blocks: Iterable[Block], spill: Spill | None = None) -> Graph:
    """From scratch. Each table is counted when it is first needed."""
    words, forms, spill = Names(), Names(), spill or Spill()
    corpus = Corpus((read_trees(blocks, words, forms, spill),))
    if Settings(**head.settings).full_stop:
        words[FULL_STOP]  # numbered now, so that counting never changes `words`
    room = len(words.texts) + len(words.texts) // 4 + _SPARE_WORDS
    return _counted_anew(Graph.without_tables(head, words, forms, room, corpus), spill)


def subset(graph: Graph, keys: Collection[int], spill: Spill | None = None) -> Graph:
    """The graph of some documents alone. It reads nothing from the store, and cannot be advanced."""
    return _counted_anew(replace(graph, corpus=graph.corpus.only(keys)), spill or Spill())


def advance(graph: Graph, changes: Changes, blocks: Iterable[Block]) -> Graph | None:
    """The next state, at the cost of what changed; or None, if there is no room for its words."""
    added = read_trees(blocks, graph.words, graph.forms, Spill())
    if len(graph.words.texts) >= graph.first_phrase:
        return None
    after = replace(graph, head=changes.head, corpus=graph.corpus.after(added, changes.removed))
    steps = (graph.corpus.numbers(changes.removed), np.arange(graph.corpus.size, after.corpus.size))
    tables = Tables(graph.settings.graph, partial(_caught_up, replace(after, tables=graph.origin)))
    for counter in filter(graph.tables.has, tables.counters):  # what has been used is kept ready
        tables.update(_changed(after, counter, graph.tables.of(counter), *steps))
    return replace(after, tables=tables)


def counts(
    graph: Graph, counter: Counter, tables: Mapping[str, Rows], numbers: Integers, sign: int, spill: Spill
) -> Iterator[tuple[str, Counts]]:
    """What some sentences add to a counter's `tables`, or take from them."""
    work = Work(graph.corpus, numbers, graph.words, graph.first_phrase, graph.settings, tables, sign, spill)
    return counter.counts(work) if len(numbers) else iter(())


def _counted_anew(graph: Graph, spill: Spill) -> Graph:
    def count(counter: Counter) -> dict[str, Rows]:
        empty = {name: table_of(None, holding) for name, holding in counter.holdings.items()}
        own = counts(graph, counter, empty, graph.corpus.numbers(), 1, spill)
        return assembled(own, counter.holdings, spill)

    tables = Tables(graph.settings.graph, count)
    return replace(graph, tables=tables, origin=tables)


def _caught_up(graph: Graph, counter: Counter) -> dict[str, Rows]:
    """Tables as they were built, and then all that has happened since."""
    corpus = graph.corpus
    gone = corpus.numbers(corpus.removed)
    recent = np.setdiff1d(np.arange(corpus.built, corpus.size), gone, assume_unique=True)
    return _changed(graph, counter, graph.origin.of(counter), gone[gone < corpus.built], recent)


def _changed(
    graph: Graph, counter: Counter, tables: dict[str, Rows], removed: Integers, added: Integers
) -> dict[str, Rows]:
    for numbers, sign in ((removed, -1), (added, 1)):
        tables = changed(tables, counts(graph, counter, tables, numbers, sign, Spill()), sign)
    return tables
