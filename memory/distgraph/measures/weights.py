"""Turn the counts on a graph's edges into the weights that a query asks for."""

import numpy as np

from distgraph.arrays.assembling import table_of
from distgraph.arrays.counts import Counts
from distgraph.arrays.graph import Graph
from distgraph.arrays.network import Network
from distgraph.arrays.rows import LOG, RAW
from distgraph.arrays.tables.cooccurrence import count_following, square_matrix
from distgraph.errors import InputError
from distgraph.options import Weights


def weighted_network(graph: Graph, weights: Weights) -> tuple[Network, int]:
    """Symmetric edges, and the scale (RAW or LOG) that turns their values into these weights."""
    settings = graph.settings
    if settings.graph == "constituent":
        return graph.network, constituent_scale(weights)
    if settings.unit == 1 and (weights == "raw" or (weights == "log" and settings.direction == "summed")):
        return graph.network, LOG if weights == "log" else RAW
    return graph.memo.get(("weighted network", weights), lambda: _reweighed(graph, weights)), RAW


def constituent_scale(weights: Weights) -> int:
    """How the counts of a constituent graph become these weights."""
    if weights == "ppmi":
        raise InputError("ppmi weights need a co-occurrence graph; this memory takes log or raw")
    return LOG if weights == "log" else RAW


def _reweighed(graph: Graph, weights: Weights) -> Network:
    """With a direction, the one-sided matrix is weighed and then added to its transpose (section 3.2.5)."""
    settings = graph.settings
    one_sided = settings.direction != "summed" and weights != "raw"
    if one_sided:
        matrix = count_following(graph.corpus.sentences(graph.corpus.numbers()), settings, graph.words)
        matrix = matrix if settings.direction == "forward" else matrix.T.tocsr()
    else:
        edges = graph.tables["edges"]
        matrix = square_matrix(*edges.gather(np.arange(edges.height)), edges.height)
    lengths = np.diff(matrix.indptr)
    if weights == "ppmi":
        # Both products are of exact sums, so a pair at chance gets exactly 0, and no edge, in any history.
        expected = np.repeat(matrix.sum(axis=1), lengths) * matrix.sum(axis=0)[matrix.indices]
        matrix.data = np.log2(np.maximum(matrix.data * matrix.data.sum() / expected, 1))
        matrix.eliminate_zeros()
    elif weights == "log":
        matrix.data = np.log1p(matrix.data / settings.unit)
        if one_sided:
            matrix.data /= np.repeat(matrix.sum(axis=1), lengths)
    else:
        matrix.data /= settings.unit
    if one_sided:
        matrix = (matrix + matrix.T).tocsr()
    cells = matrix.tocoo()
    return graph.network._replace(edges=table_of(Counts(cells.row, cells.col, cells.data)))
