"""A graph as the arrays of a file."""

from itertools import islice

from distgraph.arrays.building import advance, build
from distgraph.arrays.corpus import Corpus
from distgraph.arrays.forest import RELATIONS, TAGS, Forest, Names, read_forest
from distgraph.arrays.graph import TABLES, Graph
from distgraph.arrays.keeping import Kind, layout_of
from distgraph.arrays.rows import Rows
from distgraph.arrays.snapshot import Saved
from distgraph.arrays.types import Values
from distgraph_ingest.grammar.languages import PREPOSITIONS


def _saved(graph: Graph) -> Saved:
    arrays: list[Values] = [graph.words.packed(), graph.forms.packed(), *graph.corpus.built]
    for name in TABLES:
        table = graph.tables[name]
        totals = table.totals[:0] if name == "phrases" else table.totals  # its values are no counts
        arrays += [table.indptr, table.columns, table.values, totals]
    return Saved(graph.head, graph.corpus.keys, [graph.first_phrase, graph.nodes], arrays)


def _loaded(saved: Saved) -> Graph:
    arrays = iter(saved.arrays)
    words, forms = map(Names.unpacked, islice(arrays, 2))
    corpus = Corpus(Forest(*islice(arrays, len(Forest._fields))), read_forest([], words, forms))
    tables = {name: Rows.from_csr(*islice(arrays, 4)) for name in TABLES}
    first_phrase, nodes = saved.numbers
    return Graph(saved.head, words, forms, first_phrase, nodes, tables, corpus, is_intact=saved.is_intact)


GRAPHS = Kind(build, advance, _saved, _loaded, layout_of("arrays/**/*.py", RELATIONS, TAGS, PREPOSITIONS))
