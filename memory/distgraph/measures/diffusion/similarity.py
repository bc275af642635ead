"""`similarity`: the activation of two words that meets after m1 and m2 steps (eq. 4.3, 4.7, 4.9).

Chapter 4 sends and gathers activation by the L2 norm. Its square therefore spreads like an ordinary walk over
squared weights, Q, and sim(a, b) = Σ_k √(Q^m1[a, k] · Q^m2[b, k]). At (1, 1) that is the cosine of two rows.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.types import Floats, Ids
from distgraph.measures import Listing, Pair
from distgraph.measures.diffusion.waves import Medium, Wave, advance, check_visits, step
from distgraph.measures.diffusion.wordwise import Wanted, score_pairs, score_vocabulary
from distgraph.options import Options
from distgraph_ingest.tree import Tree

DEFAULT_ORDERS = {"cooccurrence": (1, 1), "constituent": (2, 2)}

_VISITS_A_CALL = 3 * 10**8  # the most edges that a kernel follows before the budget is checked again


def log_scores(graph: Graph, pairs: Sequence[Pair], options: Options) -> list[float]:
    """See `distgraph.measures.Scorer`."""
    return score_pairs(graph, pairs, partial(_similarities, graph, options))


def log_bounds(graph: Graph, source: Tree, options: Options, listing: Listing) -> Floats:
    """See `distgraph.measures.Scorer`."""
    return score_vocabulary(graph, source, partial(_similarities, graph, options))


def _similarities(graph: Graph, options: Options, wanted: Wanted) -> Iterator[Floats]:
    near, far = map(int, options.order or DEFAULT_ORDERS[graph.settings.graph])
    medium = Medium.of(graph, options, squared=True)
    _check_work(medium, wanted, near, far)
    wave, roots = Wave.over(medium), np.zeros(medium.nodes)
    at_once = 1 + _VISITS_A_CALL // (far * medium.cells + 1)  # targets
    for source, targets in wanted.items():
        active = wave.start(source)
        for _ in range(near):
            active = advance(medium, wave, active, 1.0)
        reached = wave.nodes[:active].copy()
        roots[reached] = np.sqrt(wave.amounts[:active])
        scores = np.empty(len(targets))
        for start in range(0, len(targets), at_once):
            budget.check()
            _meet(medium, wave, roots, targets[start : start + at_once], far, scores[start : start + at_once])
        roots[reached] = 0
        if near == far:
            scores[targets == source] = 1  # also for a word with no edges
        yield scores


def _check_work(medium: Medium, wanted: Wanted, near: int, far: int) -> None:
    ends = np.cumsum([0, *map(len, wanted.values())])
    from_targets = medium.visits(np.concatenate([np.empty(0, np.int32), *wanted.values()]), far)
    visits = medium.visits(np.array(list(wanted), np.int32), near) + np.add.reduceat(from_targets, ends[:-1])
    check_visits(f"similarity at order {near},{far}", visits, "lower the order, above all its second number")


@borrowing
def _meet(medium: Medium, wave: Wave, roots: Floats, targets: Ids, steps: int, scores: Floats) -> None:
    """Spread from each target, and take the dot product with the source's activation, `roots`."""
    for index in range(len(targets)):
        wave.nodes[0], wave.amounts[0], active = targets[index], 1.0, 1
        for _ in range(steps):
            active = step(medium, wave, active, 1.0)
        score = 0.0
        for place in range(active):
            score += roots[wave.nodes[place]] * math.sqrt(wave.amounts[place])
        scores[index] = score
