"""Make a graph from a store's trees, or from the graph before it and what has changed."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain

import numpy as np

from distgraph.arrays.corpus import Corpus
from distgraph.arrays.forest import Forest, Names, read_forest
from distgraph.arrays.graph import TABLES, Graph
from distgraph.arrays.rows import Rows
from distgraph.arrays.tables.company import count_company
from distgraph.arrays.tables.constituents import count_constituents
from distgraph.arrays.tables.cooccurrence import count_cooccurrences
from distgraph.arrays.tables.links import count_links
from distgraph.arrays.tables.words import count_words
from distgraph.changes import Changes
from distgraph.settings import Settings

_SPARE_WORDS = 32_768  # numbers kept for new words, besides a quarter as many as there are
_SMALL_CHANGE = 100_000  # symbols: this many are always counted into the graph that there is


def build(changes: Changes) -> Graph:
    """Count everything from scratch."""
    words, forms = Names(), Names()
    corpus = Corpus(read_forest(changes.added, words, forms), read_forest([], words, forms))
    room = len(words) + len(words) // 4 + _SPARE_WORDS
    tables = dict.fromkeys(TABLES, Rows.of(dtype=np.int32))
    if Settings(**changes.head.settings).graph == "cooccurrence":  # 1/distance counts in tiny units
        tables["edges"] = tables["phrases"] = Rows.of()
    return _counted(Graph(changes.head, words, forms, room, room, tables, corpus), corpus.built, 1)


def advance(graph: Graph, changes: Changes) -> Graph | None:
    """The next state, at the cost of what changed; or None if building anew would be better."""
    added = read_forest(changes.added, graph.words, graph.forms, graph.corpus.size)
    removed = graph.corpus.of_documents(changes.removed)
    size = sum(len(forest.codes) for forest in (added, *removed))
    is_large = size > max(len(graph.corpus.built.codes) // 2, _SMALL_CHANGE)
    if is_large or len(graph.words) >= graph.first_phrase:
        return None
    corpus = graph.corpus.after(added, changes.removed)
    graph = replace(graph, head=changes.head, corpus=corpus, drift=graph.drift + size)
    for forest in removed:
        graph = _counted(graph, forest, -1)
    return _counted(graph, added, 1)


def _counted(graph: Graph, forest: Forest, sign: int) -> Graph:
    """Add whole documents to every table, or take them away."""
    if not len(forest.codes):
        return graph
    with ThreadPoolExecutor(1) as thread:  # the slowest table is counted beside the others
        company = thread.submit(lambda: graph.tables["company"].plus(count_company(forest), sign))
        tables, nodes = _with_edges(graph, forest, sign)
        for name, counts in chain(count_words(forest), count_links(forest, graph.words)):
            tables[name] = tables[name].plus(counts, sign)
    return replace(graph, tables=tables | {"company": company.result()}, nodes=nodes)


def _with_edges(graph: Graph, forest: Forest, sign: int) -> tuple[dict[str, Rows], int]:
    """The tables with the network brought up to date, and the number of nodes."""
    tables, nodes = dict(graph.tables), graph.nodes
    if graph.settings.graph == "constituent":
        edges, phrases, nodes = count_constituents(forest.codes, tables["phrases"], nodes)
        tables["phrases"] = tables["phrases"].plus(phrases)
    else:
        edges = count_cooccurrences(forest, graph.settings, graph.words)
    return tables | {"edges": tables["edges"].plus(edges, sign)}, nodes
