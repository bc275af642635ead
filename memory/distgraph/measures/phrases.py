"""How the words of phrases combine into one score (eq. 2.6 to 2.9)."""

import math
from collections.abc import Callable

from distgraph_ingest.tree import Tree, fold


def depth_weights(tree: Tree) -> list[tuple[str, float]]:
    """Each word, once for each place it stands, with its exponent α = 2^depth / Σ 2^depth."""
    if len(tree) == 1:
        return [(tree[0][0], 1.0)]
    (places,) = fold(
        tree,
        lambda word: [(word.text, 1.0)],
        lambda left, right, _: [(text, 2 * weight) for text, weight in left + right],
    )
    whole = sum(weight for _, weight in places)
    return [(text, weight / whole) for text, weight in places]


def combine(source: Tree, target: Tree, log_score: Callable[[str, str], float]) -> float:
    """The log of Π score(a, b)^(α·β), over every word a of the source and b of the target."""
    targets = depth_weights(target)
    return math.fsum(
        alpha * beta * log_score(a, b) for a, alpha in depth_weights(source) for b, beta in targets
    )
