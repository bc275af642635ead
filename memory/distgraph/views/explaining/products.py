"""Explain the measures that multiply the scores of word pairs: `activation`, `similarity` and `walk`.

The exponents sum to 1, so each pair of words is credited with its exponent's part of the score. Within a pair,
activation is a plain sum over paths, and each gets its share.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

from distgraph.arrays.graph import Graph
from distgraph.measures import Pair, scorer
from distgraph.measures.activation import formula as activation
from distgraph.measures.activation.search import Route, Search
from distgraph.measures.phrases import depth_weights
from distgraph.options import Options
from distgraph.results.explanations import WordPair
from distgraph.results.scores import from_log, rounded
from distgraph.views.explaining.claims import Reason, constituent, together
from distgraph.views.explaining.strongest import Path, strongest
from distgraph.views.labels import Labels
from distgraph_ingest.tree import Word


def by_paths(graph: Graph, pair: Pair, limit: int, options: Options) -> tuple[list[WordPair], list[Reason]]:
    """The heaviest pairs of words take turns to give their strongest path, so that each is seen."""
    weights: dict[Route, float] = defaultdict(float)
    source, target = (
        activation.places(tree, graph.words.__getitem__, graph.network.phrase) for tree in pair[:2]
    )
    for route, weight in activation.routes(source, target):
        weights[route] += weight
    search, texts = activation.search(graph, options), graph.words.texts
    logs = {route: arrival.log_activation for route, arrival in search.arrivals(weights).items()}
    words = [
        WordPair(texts[route.source], texts[route.target], rounded(weight), from_log(logs[route]))
        for route, weight in weights.items()
    ]
    if -math.inf in logs.values():
        return words, []
    heaviest = sorted(weights, key=lambda route: -rounded(weights[route]))[:limit]
    turns = _in_turn([_paths(graph, search, route) for route in heaviest])
    reasons = []
    for turn, path in islice(turns, limit):
        share = weights[heaviest[turn]] * math.exp(path.log_activation - logs[heaviest[turn]])
        reasons.append(_path_reason(graph, path, share))
    return words, reasons


def by_words(graph: Graph, pair: Pair, limit: int, options: Options) -> tuple[list[WordPair], list[Reason]]:
    """One part for each pair of words."""
    weights: dict[tuple[str, str], float] = defaultdict(float)
    for source, alpha in depth_weights(pair.source):
        for target, beta in depth_weights(pair.target):
            weights[source, target] += alpha * beta
    pairs = [Pair((Word(source),), (Word(target),)) for source, target in weights]
    logs = scorer(options.measure).log_scores(graph, pairs, options)
    words = [
        WordPair(*key, rounded(weights[key]), from_log(log)) for key, log in zip(weights, logs, strict=True)
    ]
    reasons = []
    for word in sorted(words, key=lambda word: -word.weight)[:limit]:
        ends = [graph.words[word.source], graph.words[word.target]]
        reason = f"these two words score {word.score:.4g}"
        reasons.append(
            Reason("words", Labels(graph).of(ends), [], reason, word.weight, [together(graph, *ends)])
        )
    return words, reasons


def same_word(graph: Graph, word: int, share: float) -> Reason:
    """The path of no steps, for a word that is on both sides."""
    claim = constituent(graph, word)
    return Reason("path", [claim.about], [], "the same word", share, [claim])


def _path_reason(graph: Graph, path: Path, share: float) -> Reason:
    """A path climbs to a phrase and comes down again, so the phrases at its peaks show all of its edges."""
    nodes = path.nodes
    if len(nodes) == 1:
        return same_word(graph, nodes[0], share)
    if graph.settings.graph == "cooccurrence":
        claims = [together(graph, one, other, graph.settings.window) for one, other in pairwise(nodes)]
    else:
        sides = zip((-1, *nodes), nodes, (*nodes[1:], -1), strict=False)
        claims = [constituent(graph, node) for before, node, after in sides if before < node > after]
    return Reason("path", list(path.labels), list(map(rounded, path.shares)), "", share, claims)


def _paths(graph: Graph, search: Search, route: Route) -> Iterator[Path]:
    name = Labels(graph).of
    if route.source == route.target:
        return iter([Path((route.source,), tuple(name([route.source])), (), 0.0)])
    return strongest(search.corridors(route), route.source, name)


def _in_turn(sources: list[Iterator[Path]]) -> Iterator[tuple[int, Path]]:
    waiting = dict(enumerate(sources))
    while waiting:
        for turn, paths in list(waiting.items()):
            if path := next(paths, None):
                yield turn, path
            else:
                del waiting[turn]
