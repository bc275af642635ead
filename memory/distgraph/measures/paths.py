"""The compiled heart of `activation`: sum the paths between two nodes, searching from both ends (eq. 2.2).

Around each end grows a *ball*. Its level k lists the nodes that walks of k steps reach, leaving out any that
arrive more than `extra` steps later than they could have, for those cannot be part of a short enough path. A
node's *mass* sums, over those walks, the product of edge weights divided by the strength of every node on them.
That is the same in both directions, so one code grows both balls, and the walks of length i + j + 1 sum to

    strength(target) × Σ mass(x) · weight(x, y) · mass(y),    for x in level i of one and y in level j of the other.

Those edges are found without expanding a hub: every edge is looked for from its higher-numbered end, where it
is at the very start of the row, since children and common words have the low numbers. In a constituent
network the last two steps can be taken in the same spirit, which saves growing the largest level of all.
"""

import math
from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Network
from distgraph.arrays.rows import Rows, row, total, weight
from distgraph.arrays.types import Floats, Ids, Offsets, borrowing, inlined

START, EDGES = 0, 1  # the columns of `Ball.levels`
_ROW_COST = 6  # fetching a row takes about as long as reading this many edges
_SPAN_COST = 2  # `_span` takes as long for each node as growing a level does for this many edges
# Typed numbers, since numba would compile a function anew for each literal that it is given.
_DOWNWARD, _ANY, _SOURCE = np.int64(0), np.int64(1 << 40), np.int64(0)


class Ball(NamedTuple):
    """Scratch space, reused between searches. Entries are numbered from 1, so that 0 can mean none."""

    latest: Ids  # for each node of the graph: its newest entry
    node: Ids  # for each entry
    earlier: Ids  # for each entry: the same node's entry in an earlier level
    distance: Ids  # for each entry: the first level that holds its node
    mass: Floats  # for each entry, as a multiple of its level's scale, so that long paths do not underflow
    levels: Offsets  # for each level: its first entry, and how many edges its nodes have
    log_scales: Floats  # for each level
    grown: Offsets  # one number: how many levels there are

    @classmethod
    def around(cls, nodes: int) -> "Ball":
        """Room for any search in a graph of this size. The system only provides the pages that get used."""
        entries = 3 * nodes + 1
        ids = (np.empty(entries, np.int32) for _ in range(3))
        levels = np.empty((nodes + 5, 2), np.int64)
        levels[0, START] = 1
        return cls(
            np.zeros(nodes, np.int32),
            *ids,
            np.empty(entries),
            levels,
            np.empty(nodes + 5),
            np.zeros(1, np.int64),
        )  # type: ignore[call-arg]

    def level(self, index: int) -> tuple[Ids, Floats]:
        """The nodes of a level and their scaled masses."""
        start, end = self.levels[index : index + 2, START]
        return self.node[start:end], self.mass[start:end]


class Rules(NamedTuple):
    """`barred` has a row (from, to) for each step that activation may not take."""

    scale: int
    extra: int
    barred: Ids


@inlined
def _is_barred(barred: Ids, near: int, far: int, side: int) -> bool:
    """`side` is 0 in the source's ball, where activation goes from near to far, and 1 in the target's."""
    found = False
    for index in range(len(barred)):
        found |= barred[index, side] == near and barred[index, 1 - side] == far
    return found


@inlined
def _mass_at(ball: Ball, node: int, start: int, end: int) -> float:
    """A node's mass among the entries from `start` to `end`, or -1 if it has none."""
    entry = ball.latest[node]
    while entry >= end:
        entry = ball.earlier[entry]
    return ball.mass[entry] if entry >= start else -1.0  # type: ignore[no-any-return]


@inlined
def _size(ball: Ball, level: int) -> int:
    return ball.levels[level + 1, START] - ball.levels[level, START]  # type: ignore[no-any-return]


@borrowing
def _close_level(edges: Rows, scale: int, ball: Ball, end: int) -> None:
    """Finish the level whose entries stop at `end`: divide by strengths, and bring the largest mass to 1."""
    level = ball.grown[0]
    largest, degrees = 0.0, 0
    for entry in range(ball.levels[level, START], end):
        degree = len(row(edges, ball.node[entry])[0])
        if degree:
            ball.mass[entry] /= total(edges, ball.node[entry], scale)
        largest = max(largest, ball.mass[entry])
        degrees += degree
    largest = largest if largest > 0 else 1.0
    for entry in range(ball.levels[level, START], end):
        ball.mass[entry] /= largest
    ball.log_scales[level] = math.log(largest) + (ball.log_scales[level - 1] if level else 0.0)
    ball.levels[level, EDGES], ball.levels[level + 1, START] = degrees, end
    ball.grown[0] = level + 1


@borrowing
def restart(edges: Rows, scale: int, ball: Ball, origin: int) -> None:
    """Empty a ball, and put one node in it."""
    for entry in range(1, ball.levels[ball.grown[0], START]):
        ball.latest[ball.node[entry]] = 0
    ball.grown[0] = 0
    ball.latest[origin], ball.node[1], ball.earlier[1], ball.distance[1], ball.mass[1] = 1, origin, 0, 0, 1.0
    _close_level(edges, scale, ball, ball.levels[0, START] + 1)


@borrowing
def _grow(edges: Rows, rules: Rules, ball: Ball, side: int, ceiling: int) -> None:
    """Add a level: one more step from every node of the last, to nodes at most `ceiling` higher in number."""
    level = ball.grown[0]
    start = end = ball.levels[level, START]
    for entry in range(ball.levels[level - 1, START], start):
        near = ball.node[entry]
        neighbours, counts = row(edges, near)
        for index in range(len(neighbours)):
            far = neighbours[index]
            if far - near > ceiling:
                break
            seen = ball.latest[far]
            distance = ball.distance[seen] if seen else level
            if level - distance > rules.extra or _is_barred(rules.barred, near, far, side):
                continue
            flow = ball.mass[entry] * weight(counts[index], rules.scale)
            if seen >= start:
                ball.mass[seen] += flow
            else:
                ball.node[end], ball.earlier[end], ball.distance[end], ball.mass[end] = (
                    far,
                    seen,
                    distance,
                    flow,
                )
                ball.latest[far] = end
                end += 1
    _close_level(edges, rules.scale, ball, end)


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
        near = ball.node[entry]
        neighbours, counts = row(edges, near)
        for index in range(len(neighbours)):
            far = neighbours[index]
            if downward and far > near:
                break
            mass = _mass_at(other, far, start, end)
            if mass >= 0 and not _is_barred(rules.barred, near, far, side):
                flow += max(ball.mass[entry] * weight(counts[index], rules.scale) * mass, 5e-324)
    return flow


@borrowing
def _bridge(edges: Rows, rules: Rules, one: Ball, i: int, side: int, other: Ball, j: int) -> float:
    """Sum the edges between level i of one ball and level j of the other, in the cheapest of three ways."""
    from_one = one.levels[i, EDGES] + _ROW_COST * _size(one, i)
    from_other = other.levels[j, EDGES] + _ROW_COST * _size(other, j)
    downward = (_ROW_COST + 2) * (_size(one, i) + _size(other, j)) < min(from_one, from_other)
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
        near = one.node[entry]
        children, counts = row(edges, near)
        for first in range(min(2, len(children))):
            middle = children[first]
            if middle > near or _is_barred(rules.barred, near, middle, side):
                continue
            below, lower_counts = row(edges, middle)
            for second in range(min(2, len(below))):
                far = below[second]
                mass = _mass_at(other, far, start, end) if far < middle else -1.0
                if mass >= 0 and not _is_barred(rules.barred, middle, far, side):
                    weights = weight(counts[first], rules.scale) * weight(lower_counts[second], rules.scale)
                    flow += one.mass[entry] * weights / total(edges, middle, rules.scale) * mass
    return flow


@borrowing
def _through_parents(
    network: Network, rules: Rules, one: Ball, i: int, side: int, other: Ball, j: int
) -> float:
    """Sum the walks from level i of one ball up to a phrase, and down to a lower sister in level j of the other."""
    start, end = other.levels[j, START], other.levels[j + 1, START]
    flow = 0.0
    for entry in range(one.levels[i, START], one.levels[i + 1, START]):
        near = one.node[entry]
        sisters, parents = row(network.phrases, near)
        for index in range(len(sisters)):
            far, middle = sisters[index] >> 1, int(parents[index])
            mass = _mass_at(other, far, start, end)
            if (
                mass < 0
                or _is_barred(rules.barred, near, middle, side)
                or _is_barred(rules.barred, middle, far, side)
            ):
                continue
            counts = row(network.edges, middle)[1]
            if len(counts):  # or else the phrase has been forgotten
                weights = weight(counts[0], rules.scale) ** 2
                flow += one.mass[entry] * weights / total(network.edges, middle, rules.scale) * mass
    return flow


@borrowing
def _span(network: Network, rules: Rules, one: Ball, i: int, side: int, other: Ball, j: int) -> float:
    """The log of the two-step walks between two levels with no node in common. It spoils the `other` ball.

    The node in the middle is a child of the far end, or else its parent, and then a child or a parent of the near end.
    """
    flow = _through_children(network.edges, rules, one, i, side, other, j)
    flow += _through_parents(network, rules, one, i, side, other, j)
    flow += _through_parents(network, rules, other, j, 1 - side, one, i)
    _grow(network.edges, rules, other, 1 - side, _DOWNWARD)
    rescale = math.exp(other.log_scales[j + 1] - other.log_scales[j])
    flow += _bridge(network.edges, rules, one, i, side, other, j + 1) * rescale
    return math.log(flow) + one.log_scales[i] + other.log_scales[j] if flow > 0 else -math.inf


@borrowing
def meet(network: Network, rules: Rules, one: Ball, side: int, other: Ball, log_sums: Floats) -> int:
    """The distance between two balls' origins, or -1. Levels that `one` has from earlier searches are reused.

    `log_sums[k]` becomes the log of the summed masses of the walks that are k steps longer than the shortest.
    """
    edges = network.edges
    i = j = distance = 0
    for extra in range(len(log_sums)):
        log_sums[extra] = -math.inf
    while _size(one, i) and _size(other, j):
        flow = _bridge(edges, rules, one, i, side, other, j)
        if flow > 0:
            distance = distance or i + j + 1
            log_sums[i + j + 1 - distance] = math.log(flow) + one.log_scales[i] + other.log_scales[j]
        if distance and i + j + 1 == distance + rules.extra:
            break
        is_last = distance > 0 and rules.extra == 1 and len(network.phrases.columns) > 0
        if is_last and min(one.levels[i, EDGES], other.levels[j, EDGES]) > _SPAN_COST * (
            _size(one, i) + _size(other, j)
        ):
            log_sums[1] = _span(network, rules, one, i, side, other, j)
            break
        if one.levels[i, EDGES] <= other.levels[j, EDGES] * (4 if i + 1 < one.grown[0] else 1):
            i += 1
            if i == one.grown[0]:
                _grow(edges, rules, one, side, _ANY)
        else:
            j += 1
            _grow(edges, rules, other, 1 - side, _ANY)
    return distance or -1


@borrowing
def meet_each(
    network: Network,
    rules: Rules,
    one: Ball,
    origin: int,
    side: int,
    other: Ball,
    ends: Ids,
    distances: Offsets,
    log_sums: Floats,
) -> None:
    """`meet` from one origin to many other nodes, and turn masses into activation."""
    restart(network.edges, rules.scale, one, origin)
    for index in range(len(ends)):
        restart(network.edges, rules.scale, other, ends[index] + 0)
        distances[index] = meet(network, rules, one, side, other, log_sums[index])
        if distances[index] > 0:
            strength = total(network.edges, origin if side else ends[index], rules.scale)
            for extra in range(rules.extra + 1):
                log_sums[index, extra] += math.log(strength)


@borrowing
def flood(edges: Rows, rules: Rules, ball: Ball, origin: int, activation: Floats) -> None:
    """Spread through the whole graph, adding up what reaches each node that `activation` has room for."""
    restart(edges, rules.scale, ball, origin)
    while _size(ball, ball.grown[0] - 1):
        level = ball.grown[0]
        _grow(edges, rules, ball, _SOURCE, _ANY)
        scale = math.exp(ball.log_scales[level])
        for entry in range(ball.levels[level, START], ball.levels[level + 1, START]):
            node = ball.node[entry]
            if node < len(activation):
                activation[node] += max(ball.mass[entry] * scale * total(edges, node, rules.scale), 5e-324)
