"""A graph as the arrays of a file."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from distgraph.arrays import building
from distgraph.arrays.corpus import Corpus
from distgraph.arrays.counting import FULL_STOP, Tables
from distgraph.arrays.erasing import subtract
from distgraph.arrays.forest import RELATIONS, TAGS, stretches
from distgraph.arrays.graph import Graph
from distgraph.arrays.keeping import Kind, layout_of
from distgraph.arrays.rows import Base, Rows
from distgraph.arrays.snapshot import Erasure, Saved
from distgraph.arrays.spill import Spill
from distgraph.arrays.trees import NOTHING, Trees
from distgraph.arrays.types import Values
from distgraph_ingest.grammar.languages import PREPOSITIONS


def _saved(graph: Graph) -> Saved:
    with ThreadPoolExecutor(2) as threads:
        groups = list(threads.map(graph.tables.of, graph.tables.counters))
    bases = [table.base for group in groups for table in group.values()]
    arrays = list(chain[Values](graph.corpus.runs[0], *bases))
    return Saved(graph.head, [graph.words, graph.forms], [graph.first_phrase], arrays)


def _loaded(saved: Saved) -> Graph:
    (words, forms), (first_phrase,), arrays = saved.names, saved.numbers, iter(saved.arrays)
    corpus = Corpus((Trees(*islice(arrays, len(Trees._fields))),))
    graph = Graph.without_tables(saved.head, words, forms, first_phrase, corpus)
    for name in (name for counter in graph.tables.counters for name in counter.holdings):
        graph.tables[name] = Rows.over(Base(*islice(arrays, len(Base._fields))))
    # Once it is advanced, a table is only brought up to date if it is used.
    return replace(graph, tables=Tables(graph.settings.graph, graph.origin.of))


def _erase(graph: Graph, keys: Collection[int], erasure: Erasure) -> None:
    """Subtract some documents' counts, and overwrite their trees, and the words and spellings that only they had."""
    numbers, (trees,), tables = graph.corpus.numbers(keys), graph.corpus.runs, graph.tables
    forest = graph.corpus.sentences(numbers)
    for counter in tables.counters:
        subtract(erasure, tables, building.counts(graph, counter, tables.of(counter), numbers, -1, Spill()))
    erasure.overwrite(trees.symbols, stretches(trees.starts[numbers], trees.starts[numbers + 1])[0], NOTHING)
    words, forms = (np.unique(each[forest.codes >= 0]) for each in (forest.codes, forest.forms))
    if graph.settings.full_stop:  # it has edges even where no text has it
        words = words[words != graph.words[FULL_STOP]]
    erasure.erase_names(graph.words, words[tables["tags"].lengths(words) == 0])
    erasure.erase_names(graph.forms, forms[tables["readings"].lengths(forms) == 0])


GRAPHS = Kind(
    lambda changes, blocks, spill: building.build(changes.head, blocks, spill),
    building.advance,
    _saved,
    _loaded,
    _erase,
    layout_of("arrays/**/*.py", RELATIONS, TAGS, PREPOSITIONS),
)
