"""`activation`: the dissertation's relatedness, from words and phrases to words and phrases."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.types import Floats
from distgraph.measures import Listing, Pair
from distgraph.measures.activation.search import Arrival, Barred, Route, Search
from distgraph.measures.phrases import depth_weights
from distgraph.measures.weights import weighted_network
from distgraph.options import Options
from distgraph_ingest.tree import Join, Tree, fold

# Both only decide how the work is divided between spreading and scoring words one by one. See `Rules.faint`.
_ROUGH = 1e-5  # for a first look at how high the best scores are
_FINENESS = 5000  # what is faint then is the last of those, over this


class _Sister(NamedTuple):
    step: tuple[int, int]  # from a constituent down to its other child
    words: frozenset[int]


class Place(NamedTuple):
    """One word of a phrase, with its exponent and the sisters of the constituents above it."""

    word: int
    weight: float
    sisters: list[_Sister]

    def barred(self, target: int) -> Barred:
        """No descent into a sister, unless she holds the target: a phrase must not just activate its own words."""
        return tuple([sister.step for sister in self.sisters if target not in sister.words])


class _Constituent(NamedTuple):
    node: int
    places: list[Place]


def places(tree: Tree, word: Callable[[str], int], phrase: Callable[[int, int], int]) -> list[Place]:
    """The places of a tree. `word` and `phrase` give node numbers; `phrase` gives -1 for one never seen."""
    weights = iter(depth_weights(tree))

    def leaf(_: object) -> _Constituent:
        text, weight = next(weights)
        return _Constituent(node := word(text), [Place(node, weight, [])])

    def join(left: _Constituent, right: _Constituent, _: Join) -> _Constituent:
        node = phrase(left.node, right.node)
        if node >= 0 and left.node != right.node:
            for child, other in ((left, right), (right, left)):
                sister = _Sister((node, other.node), frozenset(place.word for place in other.places))
                for place in child.places:
                    place.sisters.append(sister)
        return _Constituent(node, left.places + right.places)

    return fold(tree, leaf, join)[0].places


def routes(source: list[Place], target: list[Place]) -> list[tuple[Route, float]]:
    """Every pair of places, with its exponent α·β."""
    return [(Route(a.word, b.word, a.barred(b.word)), a.weight * b.weight) for a in source for b in target]


def combine(terms: list[tuple[Route, float]], arrived: dict[Route, Arrival]) -> Arrival:
    """The weighted product of what arrives over `routes`. Only two single words have a distance."""
    if len(terms) == 1:
        return arrived[terms[0][0]]
    return Arrival(math.fsum([weight * arrived[route].log_activation for route, weight in terms]), None)


def search(graph: Graph, options: Options) -> Search:
    """A search over the graph's edges, weighted as the options ask."""
    return Search(*weighted_network(graph, options.weights), options.extra_steps)


def arrivals(graph: Graph, pairs: Sequence[Pair], options: Options) -> list[Arrival]:
    """The activation and distance of each pair."""
    number, known = graph.words, dict[Tree, list[Place]]()
    terms = []
    for source, target, _ in pairs:
        if len(source) == len(target) == 1:
            terms.append([(Route(number[source[0][0]], number[target[0][0]]), 1.0)])
            continue
        for tree in {source, target}.difference(known):
            known[tree] = places(tree, number.__getitem__, graph.network.phrase)
        terms.append(routes(known[source], known[target]))
    arrived = search(graph, options).arrivals([route for pair in terms for route, _ in pair])
    return [combine(pair, arrived) for pair in terms]


def log_scores(graph: Graph, pairs: Sequence[Pair], options: Options) -> list[float]:
    """See `distgraph.measures.Scorer`."""
    return [arrival.log_activation for arrival in arrivals(graph, pairs, options)]


def log_bounds(graph: Graph, source: Tree, options: Options, listing: Listing) -> Floats:
    """See `distgraph.measures.Scorer`. Activation is followed only as far as it takes to bound the best scores well."""
    spreading, own = search(graph, options), places(source, graph.words.__getitem__, graph.network.phrase)
    faint = _ROUGH if graph.settings.graph == "constituent" and options.extra_steps < 2 else 0.0
    while True:
        with np.errstate(divide="ignore"):
            logs = [place.weight * np.log(_reached(graph, spreading, place, faint)) for place in own]
        found, bounds = np.sum(logs, axis=0)
        best = np.sort(found[listing.words])[-listing.limit :]
        enough = math.exp(best[0]) / _FINENESS if len(best) else faint
        if faint <= 2 * enough or np.array_equal(found, bounds):
            return np.asarray(bounds)
        faint = max(enough, faint / 100) if faint > _ROUGH**2 else 0.0


def _reached(graph: Graph, spreading: Search, place: Place, faint: float) -> Floats:
    """For each word: what was seen to arrive from a place, and the most that can."""
    found, doubts = spreading.flood(place.word, place.barred(-1), len(graph.counts), faint)
    bounds = found + doubts
    if place.sisters and not found[graph.counts > 0].all():  # barred steps may be opened
        opened, doubts = spreading.flood(place.word, (), len(graph.counts), faint)
        bounds = np.where(found > 0, bounds, np.maximum(bounds, opened + doubts))
        found = np.where(found > 0, found, opened)
    return np.array([found, bounds])
