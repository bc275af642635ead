"""Take the graph elsewhere, whole or around some words.

Nodes come in an order that depends on the text alone: words alphabetically, then phrases by height and by their
children. Labels are written a batch at a time and never all held, since they far outweigh the graph.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TextIO
from xml.sax.saxutils import escape

import numpy as np

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.network import Network
from distgraph.arrays.rows import LOG
from distgraph.arrays.types import Floats, Ids, Integers, Mask
from distgraph.errors import InputError, require_scipy
from distgraph.measures.activation.formula import search
from distgraph.measures.activation.search import Search
from distgraph.options import Options, Weights, check_choice, check_range
from distgraph.query.reading import Reader
from distgraph.results.scores import rounded
from distgraph.tabular.spreadsheet import write_rows
from distgraph.views.labels import Labels, children
from distgraph_ingest.tree import words

if TYPE_CHECKING:
    import networkx
    from scipy.sparse import csr_array

FORMATS = ("csv", "graphml")
MAX_RADIUS = 1000

_BATCH = 1024

_GRAPHML_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="kind" for="node" attr.name="kind" attr.type="string"/>
<key id="count" for="edge" attr.name="count" attr.type="double"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="undirected">
"""


class Edges(NamedTuple):
    """Each end is a place in `Subgraph.nodes`. The source is the later one, so a phrase points to its children."""

    sources: Ids
    targets: Ids
    counts: Floats
    weights: Floats


class Subgraph(NamedTuple):
    """Some nodes in order, and every edge between them."""

    graph: Graph
    weighted: Search
    nodes: Ids

    def labelled(self) -> Iterator[tuple[str, str]]:
        """Each node's label and kind."""
        labels = Labels(self.graph)
        for start in range(0, len(self.nodes), _BATCH):
            budget.check()
            nodes = self.nodes[start : start + _BATCH]
            kinds = np.where(nodes < self.graph.first_phrase, "word", "phrase").tolist()
            yield from zip(labels.of(nodes), kinds, strict=True)

    def edges(self) -> Iterator[Edges]:
        """Each edge once, in batches, in order of source and target."""
        places = np.full(self.graph.nodes, len(self.nodes), np.int32)
        places[self.nodes] = np.arange(len(self.nodes))
        table, counted = self.weighted.network.edges, self.graph.tables["edges"]
        for nodes in _by_edges(self.graph, self.nodes):
            near, far, values = table.gather(nodes)
            kept = np.flatnonzero(places[far] < places[near])
            kept = kept[np.lexsort((places[far[kept]], places[near[kept]]))]
            near, far, values = near[kept], far[kept], values[kept]
            counts = values
            if table is not counted:  # weighing may have dropped some cells
                rows, columns, counts = counted.gather(np.sort(nodes))
                counts = counts[np.searchsorted(_cells(rows, columns), _cells(near, far))]
            weights = np.log1p(values) if self.weighted.scale == LOG else values
            yield Edges(places[near], places[far], counts / self.graph.settings.unit, weights)


def subgraph(graph: Graph, reader: Reader, around: Iterable[str], radius: int, weights: Weights) -> Subgraph:
    """The nodes within `radius` steps of some words; or all of them, if there are no words."""
    check_range("radius", radius, 0, MAX_RADIUS)
    weighted = search(graph, Options(measure="activation", weights=weights))
    texts = [around] if isinstance(around, str) else around
    centres = [graph.words[word] for text in texts for word in words(reader.known(text, "word").tree)]
    chosen = np.zeros(graph.nodes, bool)
    if centres:
        chosen[centres] = True
        frontier = np.flatnonzero(chosen)
        for _ in range(radius):
            before = chosen.copy()
            for nodes in _by_edges(graph, frontier):
                chosen[weighted.network.edges.gather(nodes)[1]] = True
            if not len(frontier := np.flatnonzero(chosen ^ before)):
                break
    else:
        chosen[:] = graph.tables["edges"].lengths(np.arange(graph.nodes))
        chosen[np.flatnonzero(graph.counts)] = True
    return Subgraph(graph, weighted, _in_order(graph, chosen))


def write(part: Subgraph, file: TextIO, format: str) -> None:
    """Write a list of edges as CSV, or nodes and edges as GraphML."""
    check_choice("format", format, FORMATS)
    if format == "csv":
        write_rows(file, chain([("source", "target", "count", "weight")], _rows(part)))
    else:
        file.writelines(_graphml(part))


def to_scipy(part: Subgraph) -> "tuple[csr_array, list[str]]":
    """The symmetric weight matrix, and the label of each row."""
    require_scipy("to_scipy")
    from scipy.sparse import csr_array

    ids = np.empty(0, np.int32)
    batches = chain(
        [(ids, ids, np.empty(0))], ((one, other, weights) for one, other, _, weights in part.edges())
    )
    sources, targets, weights = map(np.concatenate, zip(*batches, strict=True))
    lower = csr_array((weights, (sources, targets)), shape=(len(part.nodes),) * 2)
    return csr_array(lower + lower.T), [label for label, _ in part.labelled()]


def to_networkx(part: Subgraph) -> "networkx.Graph[str]":
    """Nodes are labels, and have a `kind`. Edges have a `count` and a `weight`."""
    try:
        import networkx
    except ImportError as error:
        raise InputError("to_networkx needs NetworkX: pip install networkx") from error

    result: networkx.Graph[str] = networkx.Graph()
    result.add_nodes_from((label, {"kind": kind}) for label, kind in part.labelled())
    labels = list(result)
    result.add_edges_from(
        (labels[source], labels[target], {"count": count, "weight": weight})
        for edges in part.edges()
        for source, target, count, weight in _listed(edges)
    )
    return result


def _rows(part: Subgraph) -> Iterator[tuple[str, str, float, float]]:
    labels = Labels(part.graph)
    for edges in part.edges():
        ends = np.unique(np.concatenate((edges.sources, edges.targets)))
        names = dict(zip(ends.tolist(), labels.of(part.nodes[ends]), strict=True))
        yield from ((names[one], names[other], count, weight) for one, other, count, weight in _listed(edges))


def _graphml(part: Subgraph) -> Iterator[str]:
    yield _GRAPHML_HEAD
    for place, (label, kind) in enumerate(part.labelled()):
        # As character references, so that the file is right whatever encoding it was opened with.
        text = escape(label).encode("ascii", "xmlcharrefreplace").decode()
        yield f'<node id="n{place}"><data key="label">{text}</data><data key="kind">{kind}</data></node>\n'
    for edges in part.edges():
        yield "".join(
            f'<edge source="n{source}" target="n{target}">'
            f'<data key="count">{count}</data><data key="weight">{weight}</data></edge>\n'
            for source, target, count, weight in _listed(edges)
        )
    yield "</graph>\n</graphml>\n"


def _listed(edges: Edges) -> Iterator[tuple[int, int, float, float]]:
    """Plain numbers: whole counts as integers, and `rounded` weights."""
    budget.check()
    counts = [int(count) if count.is_integer() else count for count in edges.counts.tolist()]
    distinct, places = np.unique(edges.weights, return_inverse=True)
    weights = np.array([rounded(weight) for weight in distinct.tolist()])[places].tolist()
    return zip(edges.sources.tolist(), edges.targets.tolist(), counts, weights, strict=True)


def _cells(rows: Ids, columns: Ids) -> Integers:
    return rows.astype(np.int64) << 32 | columns


def _by_edges(graph: Graph, nodes: Integers) -> list[Integers]:
    """Runs of nodes that have about equally many edges."""
    ends = graph.tables["edges"].lengths(nodes).cumsum()
    cuts = np.searchsorted(ends, np.arange(0, ends[-1:].sum(), 4 * _BATCH)[1:])
    return np.split(nodes, np.unique(cuts))


def _in_order(graph: Graph, chosen: Mask) -> Ids:
    """Rank one height at a time. A phrase's rank needs its children's, chosen or not."""
    needed = chosen.copy()
    left, right, heights, ranks = np.zeros((4, graph.nodes), np.int32)
    _descend(graph.network, graph.first_phrase, needed, left, right, heights)
    nodes = np.flatnonzero(needed).astype(np.int32)
    nodes = nodes[np.argsort(heights[nodes], kind="stable")]
    ranked = 0
    for level in np.split(nodes, np.flatnonzero(np.diff(heights[nodes])) + 1):
        if ranked:
            level[:] = level[np.argsort(_cells(ranks[left[level]], ranks[right[level]]))]
        else:
            level[:] = sorted(level.tolist(), key=graph.words.texts.__getitem__)
        ranks[level] = np.arange(ranked, ranked + len(level))
        ranked += len(level)
    return nodes[chosen[nodes]]


@borrowing
def _descend(
    network: Network,
    first_phrase: int,
    needed: Mask,
    left: Ids,
    right: Ids,
    heights: Ids,
) -> None:
    """Mark all that lies below the needed phrases, and note their children and heights."""
    for node in range(network.nodes - 1, first_phrase - 1, -1):
        if needed[node]:
            left[node], right[node] = children(network, node)
            needed[left[node]] = needed[right[node]] = True
    for node in range(first_phrase, network.nodes):
        if needed[node]:
            heights[node] = 1 + max(heights[left[node]], heights[right[node]])
