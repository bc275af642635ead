"""Sum a pair's terms into its score.

A large memory knows its words by their contexts. A small one has too few contexts to go by, and there the paths
of spreading activation decide.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.selection import is_among
from distgraph.arrays.types import Floats, Integers
from distgraph.measures import Pair
from distgraph.measures.activation import formula as activation
from distgraph.measures.association import roles
from distgraph.measures.association.cues import Likeness
from distgraph.measures.association.profiles import Compare, overlaps
from distgraph.measures.association.terms import (
    Term,
    as_asked,
    between_words,
    content,
    head_of,
    role_terms,
    small_role_terms,
    word_terms,
)
from distgraph.measures.phrases import depth_weights
from distgraph.options import Options, Role
from distgraph_ingest.tree import Join, Symbol, Tree, Word, words

SMALL, LARGE = 500, 2000  # distinct words: paths count most below the first, and not at all above the second
MOST_PATH = 0.8
HALF = 4.0  # the strength that scores 0.5
PATH_GAIN = 10.0
PATH_ROOT = 4.0
FAINT = 0.01  # what paths count in a large memory, between words that have no context in common

_PATHS = Options(measure="activation")


def log_scores(graph: Graph, pairs: Sequence[Pair], options: Options) -> list[float]:
    """See `distgraph.measures.Scorer`. No option changes this measure."""
    pairs = [pair._replace(role=usable_role(graph, pair.role)) if pair.role else pair for pair in pairs]
    views = [as_asked(graph, *pair) for pair in pairs]
    scores = np.empty(len(pairs))
    for view in set(views):
        places = [at for at, own in enumerate(views) if own is view]
        asked = [pairs[at] for at in places]
        scores[places] = log_score(log_totals(view, asked, _strengths(view, asked)))
    return [0.0 if is_itself(pair) else score for pair, score in zip(pairs, scores.tolist(), strict=True)]


def usable_role(graph: Graph, role: Role | None) -> Role | None:
    """Unlabelled trees and tokens have no grammar, so there a role asks for plain association."""
    return role if role and roles.has_roles(graph) else None


def log_score(log_strengths: Floats) -> Floats:
    """The log of s² / (s² + HALF²), which rises from 0 towards 1."""
    return -np.logaddexp(0, 2 * (math.log(HALF) - log_strengths))


def strength(
    graph: Graph, source: Tree, role: Role | None, targets: Integers, compare: Compare = overlaps
) -> Floats:
    """The sum of `terms`."""
    return sum((term.values for term in terms(graph, source, role, targets, compare)), np.zeros(len(targets)))


def terms(
    graph: Graph, source: Tree, role: Role | None, targets: Integers, compare: Compare = overlaps
) -> Iterator[Term]:
    """Every term but that of the paths. `targets` has a row of words for each target."""
    small, leaves = smallness(graph), content(graph, source)
    if role:
        head = head_of(graph, source, role, False)
        by_size = (
            role_terms(graph, leaves, head, role, targets[:, 0], compare),
            small_role_terms(graph, leaves, head, role, targets[:, 0]),
        )
    else:
        by_size = word_terms(graph, leaves, targets, compare), iter(())
    for share, found in zip((1 - small, small), by_size, strict=True):
        if share:
            yield from (term._replace(values=share * term.values) for term in found)


def smallness(graph: Graph) -> float:
    """The paths' weight against the contexts'. It is 0 in a large memory."""
    known = graph.memo.get("known words", lambda: int(np.count_nonzero(graph.counts)))
    return MOST_PATH * min(max((LARGE - known) / (LARGE - SMALL), 0.0), 1.0)


def _strengths(graph: Graph, pairs: Sequence[Pair]) -> Floats:
    """`strength` for each pair. All pairs of plain words take one pass; the others take one for each source."""
    plain: list[tuple[int, int, int]] = []
    groups: dict[tuple[Tree, Role | None, int], dict[tuple[int, ...], list[int]]] = defaultdict(dict)
    for number, pair in enumerate(pairs):
        target = tuple(target_words(graph, pair))
        if len(pair.source) == len(target) == 1 and not pair.role:
            plain.append((graph.words[pair.source[0][0]], *target, number))
        else:
            groups[pair.source, pair.role, len(target)].setdefault(target, []).append(number)
    strengths = np.empty(len(pairs))
    if plain:
        sources, ends, places = np.array(sorted(plain)).T
        topic, kind = between_words(Likeness(graph, sources, ends))
        strengths[places] = (1 - smallness(graph)) * (topic + kind)
    for (source, role, _), targets in groups.items():
        budget.check()
        found = strength(graph, source, role, np.array(list(targets)))
        for numbers, value in zip(targets.values(), found, strict=True):
            strengths[numbers] = value
    return strengths


def is_itself(pair: Pair) -> bool:
    """Whether both sides are one phrase, which scores 1. `the dog bit` is not `the dog was bitten`."""
    if pair.role is not None or len(pair.source) != len(pair.target):
        return False
    return all(map(_agree, pair.source, pair.target))


def _agree(one: Symbol, other: Symbol) -> bool:
    """Brackets that were typed have no relations, and so agree with any."""
    if isinstance(one, Word) and isinstance(other, Word):
        return one.text == other.text
    if isinstance(one, Join) and isinstance(other, Join):
        return one == other or not (one.relation and other.relation)
    return False


def target_words(graph: Graph, pair: Pair) -> list[int]:
    """The words of the target that count. A role is filled by its head alone."""
    if len(pair.target) == 1:
        return [graph.words[pair.target[0][0]]]
    return [head_of(graph, pair.target, pair.role, True)] if pair.role else content(graph, pair.target)


def log_totals(graph: Graph, pairs: Sequence[Pair], strengths: Floats) -> Floats:
    """The logs of these strengths with the paths added. Words with no path between them have no strength at all."""
    small = smallness(graph)
    totals = [math.log(value) if value else -math.inf for value in strengths.tolist()]
    shares = [small if value else max(small, FAINT) for value in strengths.tolist()]
    needed = [at for at, pair in enumerate(pairs) if shares[at] or not _surely_joined(graph, pair)]
    for at, closeness in zip(needed, _log_closeness(graph, [pairs[at] for at in needed]), strict=True):
        if closeness == -math.inf:
            totals[at] = closeness
        elif gain := shares[at] * PATH_GAIN:
            gain *= _role_gate(graph, pairs[at])
            totals[at] = np.logaddexp(totals[at], math.log(gain) + closeness / PATH_ROOT)
    return np.array(totals)


def _role_gate(graph: Graph, pair: Pair) -> float:
    """Paths are blind to roles, so with one they count only as far as the target is known to fill it."""
    if pair.role is None:
        return 1.0
    head = head_of(graph, pair.source, pair.role, False)
    found = small_role_terms(graph, [head], head, pair.role, np.array(target_words(graph, pair)))
    fit = sum(float(term.values[0]) for term in found)
    return (fit + 0.5) / (fit + 3)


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


def _surely_joined(graph: Graph, pair: Pair) -> bool:
    """Whether each word shares a sentence with the commonest one. That proves a path without a search."""
    joined: set[str] = graph.memo.get("joined to the commonest", set)
    for text in words(pair.source + pair.target):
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
