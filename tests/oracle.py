"""The method, written slowly and plainly: trees are nested tuples, and every path is listed."""

import math
from collections import Counter, defaultdict
from itertools import pairwise

from hypothesis import strategies as st


def trees(letters="abcdefg", leaves=6):
    """A strategy for nested pairs of words."""
    return st.recursive(st.sampled_from(letters), lambda below: st.tuples(below, below), max_leaves=leaves)


def written(tree):
    return tree if isinstance(tree, str) else f"({written(tree[0])} {written(tree[1])})"


def constituents(tree):
    return [tree] if isinstance(tree, str) else [tree, *constituents(tree[0]), *constituents(tree[1])]


def edge_counts(corpus):
    edges = defaultdict(Counter)
    for tree in corpus:
        for phrase in constituents(tree):
            for child in () if isinstance(phrase, str) else phrase:
                edges[phrase][child] += 1
                edges[child][phrase] += 1
    return edges


def simple_paths(edges, source, target, extra, barred=()):
    """Every simple path that is at most `extra` steps longer than the shortest."""
    reached, frontier, distance = {source}, {source}, 0
    while frontier and target not in reached:
        frontier = {b for a in frontier for b in edges[a] if (a, b) not in barred} - reached
        reached, distance = reached | frontier, distance + 1
    paths, found = [(source,)], []
    for _ in range(distance + extra if frontier else 0):
        paths = [(*p, b) for p in paths for b in edges[p[-1]] if b not in p and (p[-1], b) not in barred]
        found += [path for path in paths if path[-1] == target]
    return found


def word_activation(edges, source, target, extra, weights, barred=()):
    if source == target:
        return 1.0
    weigh = math.log1p if weights == "log" else float
    paths = simple_paths(edges, source, target, extra, barred) or simple_paths(edges, source, target, extra)
    return sum(
        math.prod(weigh(edges[a][b]) / sum(map(weigh, edges[a].values())) for a, b in pairwise(p))
        for p in paths
    )


def places(tree, above=()):
    """Each word with the (constituent, sister) pairs above it."""
    if isinstance(tree, str):
        return [(tree, above)]
    return places(tree[0], (*above, (tree, tree[1]))) + places(tree[1], (*above, (tree, tree[0])))


def activation(corpus, source, target, extra=1, weights="log"):
    edges = edge_counts(corpus)
    whole = sum(2 ** len(above) for _, above in places(source)) * sum(
        2 ** len(above) for _, above in places(target)
    )
    score = 1.0
    for a, above in places(source):
        for b, depth in places(target):
            barred = {
                (up, sister) for up, sister in above if up[0] != up[1] and b not in constituents(sister)
            }
            score *= word_activation(edges, a, b, extra, weights, barred) ** (
                2 ** (len(above) + len(depth)) / whole
            )
    return score
