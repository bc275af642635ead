"""Answer `activation` from Neo4j without holding the graph: fetch what a pair needs, and search that.

The fetched part holds every path of at most d + n steps, and its nodes keep their true strengths, so the
kernel gives the number that it would on the whole graph.
"""

import math
import os
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from distgraph.arrays.types import Floats, Integers, Mask
from distgraph.changes import Head
from distgraph.errors import InputError, LimitError
from distgraph.measures import Pair
from distgraph.measures.activation.formula import combine, places, routes
from distgraph.measures.activation.search import Arrival, Route, Search
from distgraph.measures.weights import constituent_scale
from distgraph.options import Options
from distgraph.pull.lexicon import PulledLexicon
from distgraph.pull.neighbourhood import STUB, Neighbourhood
from distgraph.pull.steady import steadily
from distgraph.query.pairs import Measured
from distgraph.settings import Settings
from distgraph.stores.base import Store
from distgraph.stores.neo4j import Neo4jStore
from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.schema import pair_key, text_key
from distgraph_ingest.tree import Tree, fold

T = TypeVar("T")

DEFAULT_EDGES = 1_000_000


class View(PulledLexicon):
    """One state of a memory, read from the server as it is needed."""

    def measure(self, pairs: Sequence[Pair], options: Options) -> list[Measured | LimitError]:
        """The activation of each pair, or the limit that stopped it."""
        scale, budget = constituent_scale(options.weights), _budget()
        measured: dict[Pair, Measured | LimitError] = {}
        for pair in dict.fromkeys(pairs):
            try:
                found = _arrival(
                    Neighbourhood(self._run, budget), self._memory, pair, scale, options.extra_steps
                )
                measured[pair] = Measured(found.log_activation, *found)
            except LimitError as error:
                measured[pair] = error.with_traceback(None)  # which would keep the neighbourhood alive
        return [measured[pair] for pair in pairs]


def consistently(store: Store, read: Callable[[View], T]) -> T:
    """What `read` makes of one published state. It may be called more than once."""
    assert isinstance(store, Neo4jStore)

    def attempt(run: Run, head: Head) -> T:
        if Settings(**head.settings).graph != "constituent":
            raise InputError(
                "pull needs a constituent graph. A co-occurrence graph has only words, so it is small enough "
                "to hold, and two steps reach nearly all of it; open the memory without pull."
            )
        return read(View(run, store.connection.memory))

    return steadily(store.connection, attempt)


def _budget() -> int:
    text = os.environ.get("DISTGRAPH_PULL_EDGES") or str(DEFAULT_EDGES)
    if not text.isdecimal():
        raise InputError(f"DISTGRAPH_PULL_EDGES must be a whole number, not {text!r}")
    return int(text)


def _arrival(near: Neighbourhood, memory: str, pair: Pair, scale: int, extra: int) -> Arrival:
    word, phrase = _numbering(near, memory, (pair.source, pair.target))
    terms = routes(places(pair.source, word, phrase), places(pair.target, word, phrase))
    distinct = dict.fromkeys(route for route, _ in terms)
    on_paths = [_gather(near, route, extra) for route in distinct]
    network = near.network(np.unique(np.concatenate(on_paths)))
    search = Search(network, scale, extra)
    return combine(terms, search.arrivals(distinct))


def _numbering(
    near: Neighbourhood, memory: str, trees: tuple[Tree, ...]
) -> tuple[Callable[[str], int], Callable[[int, int], int]]:
    """Find the words and constituents of some trees in one query, since their keys can be worked out."""
    words, phrases = [], []

    def word(text: str) -> str:
        words.append(text_key(memory, text))
        return words[-1]

    def phrase(left: str, right: str, _: object) -> str:
        phrases.append(pair_key(left, right))
        return phrases[-1]

    for tree in trees:
        fold(tree, lambda leaf: word(leaf.text), phrase)
    numbers = near.find(words, phrases)
    keys = {number: key for key, number in numbers.items()}
    return (
        lambda text: numbers[text_key(memory, text)],
        lambda left, right: numbers.get(pair_key(keys.get(left, ""), keys.get(right, "")), -1),
    )


def _gather(near: Neighbourhood, route: Route, extra: int) -> Integers:
    """Fetch until no path that counts can be missing, and return the nodes on those paths.

    An edge is missing only if its phrase is a stub and its child is unopened. So a path with one missing edge
    steps between a stub and an unopened node, and any other has two steps or more between unopened nodes.
    Distances from both ends to the nearest of each give the least length that a missing path could have.
    """
    joined_at = 0.0  # every path of this length through one missing parent has been fetched
    while True:
        sides = _distances(near, route)
        longest = sides[0][route.target] + extra
        stub_steps, stubs = zip(*(_nearest(side, near.unopened == STUB) for side in sides), strict=True)
        edge_steps, edges = zip(*(_nearest(side, near.unopened != 0) for side in sides), strict=True)
        by_stub = [stub_steps[0] + 1 + edge_steps[1], edge_steps[0] + 1 + stub_steps[1]]
        by_parents = sum(edge_steps) + 2  # up from one unopened node to a missing parent, and down to another
        if by_parents == joined_at:  # those parents are in, so a missing path is at least a step longer
            by_parents += 1
        if math.isinf(by_parents) or min(by_parents, *by_stub) > longest or route.source == route.target:
            break
        if min(by_stub) < by_parents:
            near.load(stubs[by_stub.index(min(by_stub))])
        elif by_parents == longest:
            _join(near, *edges)
            joined_at = longest
        else:
            near.open(min(edges, key=lambda nodes: near.unopened[nodes].sum()))
    if math.isinf(longest):
        return _gather(near, route._replace(barred=()), extra) if route.barred else np.empty(0, np.int64)
    return np.flatnonzero(sides[0] + sides[1] <= longest)


def _distances(near: Neighbourhood, route: Route) -> tuple[Floats, Floats]:
    """Steps from the source to each node, and from each node to the target, over the edges fetched so far."""
    goes_down = np.ones(len(near.parents), bool)
    for phrase, sister in route.barred:
        goes_down &= (near.parents != phrase) | (near.children != sister)
    starts = np.concatenate((near.children, near.parents[goes_down]))
    ends = np.concatenate((near.parents, near.children[goes_down]))
    steps = csr_array((np.ones(len(starts)), (starts, ends)), shape=(len(near.unopened),) * 2)
    return dijkstra(steps, indices=[route.source])[0], dijkstra(steps.T, indices=[route.target])[0]


def _nearest(distances: Floats, is_wanted: Mask) -> tuple[float, Integers]:
    steps = distances[is_wanted].min(initial=math.inf)
    return steps, np.flatnonzero(is_wanted & (distances == steps))


def _join(near: Neighbourhood, *sides: Integers) -> None:
    """Fetch every parent that two sets of nodes share: between hubs by its key, and otherwise by opening."""
    these, those = (nodes[np.argsort(-near.unopened[nodes])] for nodes in sides)
    # What it costs to open all but the first k of a side, for k = 0, 1, 2, 4, … and all of them.
    hubs = [
        np.minimum(2 ** np.arange(len(nodes).bit_length() + 2) // 2, len(nodes)) for nodes in (these, those)
    ]
    rest = [
        np.append(near.unopened[nodes][::-1].cumsum()[::-1], 0)[counts]
        for nodes, counts in zip((these, those), hubs, strict=True)
    ]
    costs = np.add.outer(*rest) + np.outer(*hubs)
    i, j = np.unravel_index(costs.argmin(), costs.shape)
    near.open(np.union1d(these[hubs[0][i] :], those[hubs[1][j] :]))
    near.join(these[: hubs[0][i]], those[: hubs[1][j]])
