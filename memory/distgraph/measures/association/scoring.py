"""Score pairs.

A large memory knows its words by their contexts. A small one has too few contexts to go by, and there the paths
of spreading activation decide.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.selection import is_among
from distgraph.arrays.types import Floats, Integers
from distgraph.measures import Pair
from distgraph.measures.activation import formula as activation
from distgraph.measures.association import formula, roles
from distgraph.measures.association.constants import CONSTANTS
from distgraph.measures.association.facts import Facts, Side, gather
from distgraph.measures.association.phrases import Reading, as_asked, head_of, readings, usable_role
from distgraph.measures.association.vocabulary import of_words
from distgraph.measures.phrases import depth_weights
from distgraph.options import Options
from distgraph_ingest.tree import Join, Symbol, Tree, Word, tag_of, words

_PATHS = Options(measure="activation")


class Batch(NamedTuple):
    """Readings of one shape. Each has a share in the strength of the pair at one of `places`."""

    places: Integers
    shares: Floats
    source: Side
    target: Side
    facts: Facts


def log_scores(graph: Graph, pairs: Sequence[Pair], options: Options) -> list[float]:
    """See `distgraph.measures.Scorer`. No option changes this measure."""
    pairs = [pair._replace(role=usable_role(graph, pair.role)) if pair.role else pair for pair in pairs]
    strengths = np.zeros(len(pairs))
    for batch in batches(graph, pairs):
        strengths[batch.places] += batch.shares * formula.strengths(batch.facts)
    scores = log_score(log_totals(graph, pairs, strengths)).tolist()
    return [0.0 if is_itself(pair) else score for pair, score in zip(pairs, scores, strict=True)]


def log_score(log_strengths: Floats) -> Floats:
    """The log of s² / (s² + half²), which rises from 0 towards 1."""
    return -np.logaddexp(0, 2 * (math.log(CONSTANTS.half) - log_strengths))


def batches(graph: Graph, pairs: Sequence[Pair]) -> Iterator[Batch]:
    """The facts of every reading of these pairs. Their roles must be usable."""
    groups: dict[tuple[object, ...], list[tuple[int, Reading, Reading]]] = defaultdict(list)
    for place, pair in enumerate(pairs):
        view = as_asked(graph, *pair)
        # The words of two phrases are compared place by place, which says as much as their own contexts do.
        most = 1 / 2 if not pair.role and min(len(pair.source), len(pair.target)) > 1 else 1
        for source in readings(view, pair.source, pair.role, False, most):
            for target in readings(view, pair.target, pair.role, True, most):
                shape = id(source.vocabulary), id(target.vocabulary), len(source.words), len(target.words)
                groups[view, pair.role, *shape].append((place, source, target))
    for group in groups.values():
        places, sources, targets = zip(*sorted(group, key=lambda each: each[1].words), strict=True)
        sides = [
            Side(own[0].vocabulary, np.array([each.words for each in own])) for own in (sources, targets)
        ]
        shares = np.array([one.share * other.share for one, other in zip(sources, targets, strict=True)])
        pair = pairs[places[0]]
        facts = gather(as_asked(graph, *pair), sides[0], sides[1], pair.role)
        yield Batch(np.array(places), shares, sides[0], sides[1], facts)


def smallness(graph: Graph) -> float:
    """The paths' weight against the contexts'. It is 0 in a large memory."""
    known = graph.memo.get("known words", lambda: int(np.count_nonzero(graph.counts)))
    return max(1 - known / CONSTANTS.large, 0.0)


def is_itself(pair: Pair) -> bool:
    """Whether both sides are one phrase, which scores 1. `the dog bit` is not `the dog was bitten`."""
    if pair.role is not None or len(pair.source) != len(pair.target):
        return False
    return tag_of(pair.source) == tag_of(pair.target) and all(map(_agree, pair.source, pair.target))


def _agree(one: Symbol, other: Symbol) -> bool:
    """Brackets that were typed have no relations, and so agree with any."""
    if isinstance(one, Word) and isinstance(other, Word):
        return one.text == other.text
    if isinstance(one, Join) and isinstance(other, Join):
        return one == other or not (one.relation and other.relation)
    return False


def log_totals(graph: Graph, pairs: Sequence[Pair], strengths: Floats) -> Floats:
    """The logs of these strengths, blended with the paths. Words with no path between them have no strength at all."""
    small = smallness(graph)
    totals = [math.log((1 - small) * value) if value else -math.inf for value in strengths.tolist()]
    shares = [small if value else max(small, CONSTANTS.floor**2) for value in strengths.tolist()]
    needed = [
        at
        for at, pair in enumerate(pairs)
        if shares[at] or not surely_joined(graph, pair.source + pair.target)
    ]
    for at, closeness in zip(needed, _log_closeness(graph, [pairs[at] for at in needed]), strict=True):
        if closeness == -math.inf:
            totals[at] = closeness
        elif gain := shares[at] * CONSTANTS.path:
            gain *= _role_gate(as_asked(graph, *pairs[at]), pairs[at])
            totals[at] = np.logaddexp(totals[at], math.log(gain) + closeness / CONSTANTS.root)
    return np.array(totals)


def _role_gate(graph: Graph, pair: Pair) -> float:
    """Paths are blind to roles. Half counts if the target has filled the role, and half if for this head."""
    if pair.role is None:
        return 1.0
    head, target = head_of(graph, pair.source, pair.role, False), head_of(graph, pair.target, pair.role, True)
    found = (
        roles.ties(graph, role, of_words(graph).links, np.array([head]), are_fillers=False)
        for role in (pair.role, roles.opposite(pair.role))
    )
    here, opposed = (float(ties.counts[ties.partners == target].sum()) for ties in found)
    anywhere = float(roles.totals(graph, pair.role)[target])
    return max((here / max(here + opposed, 1) + min(anywhere, 1)) / 2, CONSTANTS.floor)


def _log_closeness(graph: Graph, pairs: Sequence[Pair]) -> list[float]:
    """Activation, averaged geometrically with what would flow back, which takes away the pull of frequent words."""
    if not pairs:
        return []
    search = activation.search(graph, _PATHS)

    @cache
    def log_weight(tree: Tree) -> float:
        texts, exponents = zip(*depth_weights(tree), strict=True)
        weights = search.network.edges.sums(np.array([graph.words[text] for text in texts]), search.scale)
        return float(np.log(np.where(weights > 0, weights, 1)) @ exponents)

    return [
        arrival.log_activation + (log_weight(pair.source) - log_weight(pair.target)) / 2
        for pair, arrival in zip(pairs, activation.arrivals(graph, pairs, _PATHS), strict=True)
    ]


def surely_joined(graph: Graph, tree: Tree) -> bool:
    """Whether each word shares a sentence with the commonest one. That proves a path without a search."""
    joined: set[str] = graph.memo.get("joined to the commonest", set)
    for text in words(tree):
        if text not in joined and not _meets_commonest(graph, graph.words[text]):
            return False
        joined.add(text)
    return True


def _meets_commonest(graph: Graph, word: int) -> bool:
    hub = graph.memo.get("commonest", lambda: int(graph.counts.argmax()))
    if not graph.tables["edges"].lengths(np.array([hub, word])).all():  # a full stop may be left unlinked
        return False
    with_hub, own = graph.tables["occurrences"].columns(hub), graph.tables["occurrences"].columns(word)[:32]
    return bool(is_among(own, with_hub).any())
