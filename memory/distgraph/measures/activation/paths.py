"""The compiled heart of `activation`: sum the paths between two nodes, searching from both ends (eq. 2.2).

A `Ball` grows around each end, always the one that is cheaper to grow. The walks of length i + j + 1 sum to

    strength(target) × Σ sent(x) · weight(x, y) · sent(y),    where sent = mass / strength,

for x in level i of one and y in level j of the other.

Those edges are found without expanding a hub: every edge is looked for from its higher-numbered end, where it
is at the very start of the row, since children and common words have the low numbers. In a constituent network
the last two steps can be taken in the same spirit, which saves growing the largest level of all.
"""

import math

from distgraph.arrays.kernels import borrowing, inlined
from distgraph.arrays.network import Network
from distgraph.arrays.rows import Rows, expect_columns, expect_span, row, total, value, weight
from distgraph.arrays.tables.constituents import SHARED, sister
from distgraph.arrays.types import Floats, Offsets
from distgraph.measures.activation.ball import (
    AHEAD,
    ANYWHERE,
    DOWNWARD,
    EDGES,
    START,
    ZERO,
    Ball,
    Rules,
    find,
    grow,
    is_barred,
    passed_on,
    restart,
    size,
)

_ROW_COST = 6  # fetching a row takes about as long as reading this many edges
_SPAN_COST = 3  # `_span` takes as long for each node as growing a level does for this many edges


@inlined
def _both_ends(edges: Rows, scale: int, one: Ball, entry: int, other: Ball, met: int) -> float:
    """sent(x) · sent(y), for an entry of each ball."""
    return passed_on(edges, scale, one, entry) * passed_on(edges, scale, other, met)


@borrowing
def _cross(
    edges: Rows,
    rules: Rules,
    ball: Ball,
    level: int,
    side: int,
    other: Ball,
    other_level: int,
    downward: bool,
) -> float:
    """Sum the edges from a level of one ball into a level of the other, or only those to a lower number.

    Any edge at all makes the sum positive, however small its mass.
    """
    start, end = other.levels[other_level, START], other.levels[other_level + 1, START]
    flow = 0.0
    for entry in range(ball.levels[level, START], ball.levels[level + 1, START]):
        expect_columns(edges, ball.node[entry + AHEAD])
        near = ball.node[entry]
        neighbours, counts = row(edges, near)
        for index in range(len(neighbours)):
            far = neighbours[index]
            if downward and far > near:
                break
            met = find(other, far, start, end)
            if met and not is_barred(rules.barred, near, far, side):
                ends = _both_ends(edges, rules.scale, ball, entry, other, met)
                flow += max(ends * weight(value(counts, index), rules.scale), 5e-324)
    return flow


@borrowing
def _bridge(edges: Rows, rules: Rules, one: Ball, i: int, side: int, other: Ball, j: int) -> float:
    """Sum the edges between level i of one ball and level j of the other, in the cheapest of three ways."""
    from_one = one.levels[i, EDGES] + _ROW_COST * size(one, i)
    from_other = other.levels[j, EDGES] + _ROW_COST * size(other, j)
    downward = (_ROW_COST + 2) * (size(one, i) + size(other, j)) < min(from_one, from_other)
    flow = 0.0
    if downward or from_one <= from_other:
        flow += _cross(edges, rules, one, i, side, other, j, downward)
    if downward or from_one > from_other:
        flow += _cross(edges, rules, other, j, 1 - side, one, i, downward)
    return flow


@borrowing
def _through_children(edges: Rows, rules: Rules, one: Ball, i: int, side: int, other: Ball, j: int) -> float:
    """Sum the walks from level i of one ball down to a child, and down again into level j of the other."""
    start, end = other.levels[j, START], other.levels[j + 1, START]
    flow = 0.0
    for entry in range(one.levels[i, START], one.levels[i + 1, START]):
        expect_columns(edges, one.node[entry + AHEAD])
        near = one.node[entry]
        children, counts = row(edges, near)
        for first in range(min(2, len(children))):
            middle = children[first]
            if middle > near or is_barred(rules.barred, near, middle, side):
                continue
            below, lower_counts = row(edges, middle)
            for second in range(min(2, len(below))):
                far = below[second]
                met = find(other, far, start, end) if far < middle else 0
                if met and not is_barred(rules.barred, middle, far, side):
                    weights = weight(value(counts, first), rules.scale) * weight(
                        value(lower_counts, second), rules.scale
                    )
                    ends = _both_ends(edges, rules.scale, one, entry, other, met)
                    flow += ends * weights / total(edges, middle, rules.scale)
    return flow


@borrowing
def _through_parents(
    network: Network, rules: Rules, one: Ball, i: int, side: int, other: Ball, j: int
) -> float:
    """Sum the walks from level i of one ball up to a phrase, and down to a lower sister in level j of the other."""
    edges, phrases = network.edges, network.phrases
    start, end = other.levels[j, START], other.levels[j + 1, START]
    flow = 0.0
    for entry in range(one.levels[i, START], one.levels[i + 1, START]):
        expect_span(phrases, one.node[entry + 2 * AHEAD] >> SHARED)
        expect_columns(phrases, one.node[entry + AHEAD] >> SHARED)
        near = one.node[entry]
        sisters, parents = row(phrases, near >> SHARED)
        for index in range(len(sisters)):
            far = sister(near, sisters[index])
            met = find(other, far, start, end) if far >= 0 else 0
            if not met:
                continue
            middle = int(value(parents, index))
            if is_barred(rules.barred, near, middle, side) or is_barred(rules.barred, middle, far, side):
                continue
            ends = _both_ends(edges, rules.scale, one, entry, other, met)
            each = weight(value(row(edges, middle)[1], 0), rules.scale)
            flow += ends * each**2 / total(edges, middle, rules.scale)
    return flow


@borrowing
def _span(network: Network, rules: Rules, one: Ball, i: int, side: int, other: Ball, j: int) -> float:
    """The log of the two-step walks between two levels with no node in common. It spoils the `other` ball.

    The node in the middle is a child of the far end, or else its parent, and then a child or a parent of the near end.
    """
    flow = _through_children(network.edges, rules, one, i, side, other, j)
    flow += _through_parents(network, rules, one, i, side, other, j)
    flow += _through_parents(network, rules, other, j, 1 - side, one, i)
    grow(network.edges, rules, other, 1 - side, DOWNWARD)
    rescale = math.exp(other.log_scales[j + 1] - other.log_scales[j])
    flow += _bridge(network.edges, rules, one, i, side, other, j + 1) * rescale
    return math.log(flow) + one.log_scales[i] + other.log_scales[j] if flow > 0 else -math.inf


@borrowing
def _shared(edges: Rows, rules: Rules, one: Ball, i: int, other: Ball, j: int) -> float:
    """Sum the walks through the nodes that are in both level i of one ball and level j of the other."""
    start, end = other.levels[j, START], other.levels[j + 1, START]
    flow = 0.0
    for entry in range(one.levels[i, START], one.levels[i + 1, START]):
        met = find(other, one.node[entry], start, end)
        if met:
            flow += max(passed_on(edges, rules.scale, one, entry) * other.mass[met], 5e-324)
    return flow


@borrowing
def _widen(edges: Rows, rules: Rules, one: Ball, i: int, side: int, other: Ball, j: int) -> tuple[int, int]:
    """Go one level further in the ball where that costs less, and return the levels now in use."""
    if one.levels[i, EDGES] > other.levels[j, EDGES] * (4 if i + 1 < one.grown[0] else 1):
        grow(edges, rules, other, 1 - side, ANYWHERE)
        return i, j + 1
    if i + 1 == one.grown[0]:
        grow(edges, rules, one, side, ANYWHERE)
    return i + 1, j


@borrowing
def meet(network: Network, rules: Rules, one: Ball, side: int, other: Ball, log_sums: Floats) -> int:
    """The distance between two balls' origins, or -1. Levels that `one` has from earlier searches are reused.

    `log_sums[k]` becomes the log of the summed masses of the walks that are k steps longer than the shortest.
    """
    edges = network.edges
    i = j = distance = ZERO
    for extra in range(len(log_sums)):
        log_sums[extra] = -math.inf
    while size(one, i) and size(other, j):
        length = i + j + 1
        is_dear = min(one.levels[i, EDGES], other.levels[j, EDGES]) > _SPAN_COST * (
            size(one, i) + size(other, j)
        )
        may_be_last = length == (distance or length) + rules.extra
        if is_dear or may_be_last:
            flow = _bridge(edges, rules, one, i, side, other, j)
        else:  # a level is to be grown in any case, and that follows the same edges
            i, j = _widen(edges, rules, one, i, side, other, j)
            flow = _shared(edges, rules, one, i, other, j)
        if flow > 0:
            distance = distance or length
            log_sums[length - distance] = math.log(flow) + one.log_scales[i] + other.log_scales[j]
        if distance and length == distance + rules.extra:
            break
        if is_dear and distance and rules.extra == 1 and len(network.phrases.base.columns) > 0:
            log_sums[1] = _span(network, rules, one, i, side, other, j)
            break
        if i + j < length:
            i, j = _widen(edges, rules, one, i, side, other, j)
    return distance or -1


@borrowing
def meet_each(
    network: Network,
    rules: Rules,
    one: Ball,
    other: Ball,
    legs: Offsets,
    distances: Offsets,
    log_sums: Floats,
) -> None:
    """`meet` for each row of `legs`: an origin, its side and the other end. A run of one origin shares its ball."""
    for index in range(len(legs)):
        origin, side, end = legs[index, 0], legs[index, 1], legs[index, 2]
        if not index or origin != legs[index - 1, 0] or side != legs[index - 1, 1]:
            restart(network.edges, one, origin)
        restart(network.edges, other, end)
        distances[index] = meet(network, rules, one, side, other, log_sums[index])
        if distances[index] > 0:
            strength = total(network.edges, origin if side else end, rules.scale)
            for extra in range(rules.extra + 1):
                log_sums[index, extra] += math.log(strength)
