"""The neighbourhood that a search grows around one node.

Level k of a *ball* lists the nodes that walks of k steps reach, leaving out any that arrive more than `extra`
steps later than they could have, for those cannot be part of a short enough path. A node's *mass* sums, over those
walks, the product of edge weights divided by the strength of every node on them. That is the same in both
directions, so one code grows the ball of the source and that of the target.
"""

import math
import mmap
from typing import NamedTuple, cast

import numpy as np

from distgraph.arrays.rows import Rows, row, total, weight
from distgraph.arrays.types import Floats, Ids, Offsets, Values, borrowing, inlined

START, EDGES = 0, 1  # the columns of `Ball.levels`
# Typed numbers, since numba would compile a function anew for each literal that it is given.
DOWNWARD, ANYWHERE, _SOURCE = cast(list[int], list(np.array([0, 1 << 40, 0])))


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
        levels = _untouched(2 * (nodes + 5), np.int64).reshape(-1, 2)
        levels[0, START] = 1
        node, earlier, distance = (_untouched(entries, np.int32) for _ in range(3))
        latest, mass = _untouched(nodes, np.int32), _untouched(entries, np.float64)
        log_scales = _untouched(nodes + 5, np.float64)
        return cls(latest, node, earlier, distance, mass, levels, log_scales, np.zeros(1, np.int64))

    @property
    def entries(self) -> int:
        """How many the last search made."""
        return int(self.levels[self.grown[0], START])

    def level(self, index: int) -> tuple[Ids, Floats]:
        """The nodes of a level and their scaled masses."""
        start, end = self.levels[index : index + 2, START]
        return self.node[start:end], self.mass[start:end]


def _untouched(size: int, dtype: type[np.number]) -> Values:
    """Zeros straight from the system, which takes them back when they are freed, as the allocator may not."""
    return np.frombuffer(mmap.mmap(-1, size * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY), dtype)


class Rules(NamedTuple):
    """`barred` has a row (from, to) for each step that activation may not take."""

    scale: int
    extra: int
    barred: Ids


@inlined
def is_barred(barred: Ids, near: int, far: int, side: int) -> bool:
    """`side` is 0 in the source's ball, where activation goes from near to far, and 1 in the target's."""
    found = False
    for index in range(len(barred)):
        found |= barred[index, side] == near and barred[index, 1 - side] == far
    return found


@inlined
def mass_at(ball: Ball, node: int, start: int, end: int) -> float:
    """A node's mass among the entries from `start` to `end`, or -1 if it has none."""
    entry = ball.latest[node]
    while entry >= end:
        entry = ball.earlier[entry]
    return ball.mass[entry] if entry >= start else -1.0


@inlined
def size(ball: Ball, level: int) -> int:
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
def grow(edges: Rows, rules: Rules, ball: Ball, side: int, ceiling: int) -> None:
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
            if level - distance > rules.extra or is_barred(rules.barred, near, far, side):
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
def flood(edges: Rows, rules: Rules, ball: Ball, origin: int, activation: Floats) -> None:
    """Spread through the whole graph, adding up what reaches each node that `activation` has room for."""
    restart(edges, rules.scale, ball, origin)
    while size(ball, ball.grown[0] - 1):
        level = ball.grown[0]
        grow(edges, rules, ball, _SOURCE, ANYWHERE)
        scale = math.exp(ball.log_scales[level])
        for entry in range(ball.levels[level, START], ball.levels[level + 1, START]):
            node = ball.node[entry]
            if node < len(activation):
                activation[node] += max(ball.mass[entry] * scale * total(edges, node, rules.scale), 5e-324)
