"""The neighbourhood that a search grows around one node.

Level k of a *ball* lists the nodes that walks of k steps reach, leaving out any that arrive more than `extra`
steps later than they could have, for those cannot be part of a short enough path. A node's *mass* is the activation
that those walks bring it from the origin. Edges are symmetric, so the same code grows the ball of the target.

Nodes are found through a hash table that is sized to the ball and not to the graph, so that it stays in the cache.
"""

import math
import mmap
from typing import NamedTuple, cast

import numpy as np

from distgraph.arrays.kernels import borrowing, inlined
from distgraph.arrays.rows import Rows, expect_columns, expect_span, expect_weights, row, total, value, weight
from distgraph.arrays.types import Floats, Ids, Offsets, Values

START, EDGES = 0, 1  # the columns of `Ball.levels`
# Typed numbers, since numba would compile a function anew for each literal that it is given.
ZERO, DOWNWARD, ANYWHERE, _SOURCE = cast(list[int], list(np.array([0, 0, 1 << 40, 0])))
AHEAD = 12  # how many entries before its turn a row is asked for

_FEWEST_BUCKETS = 1 << 16
_BUCKETS_AN_ENTRY = 4
_SPREAD = 0.1  # over `faint`: about how many edges a level then follows


class Ball(NamedTuple):
    """Scratch space, reused between searches. Entries are numbered from 1, so that 0 can mean none."""

    latest: Ids  # for each bucket: its newest entry
    node: Ids  # for each entry
    earlier: Ids  # for each entry: the one before it in its bucket
    distance: Ids  # for each entry: the first level that holds its node
    mass: Floats  # for each entry, as a multiple of its level's scale, so that long paths do not underflow
    levels: Offsets  # for each level: its first entry, and how many edges its nodes have
    log_scales: Floats  # for each level
    grown: Offsets  # one number: how many levels there are
    mask: Offsets  # one number: the low bits of a node that name its bucket

    @classmethod
    def around(cls, nodes: int) -> "Ball":
        """Room for any search in a graph of this size. The system only provides the pages that get used."""
        buckets = 1 << nodes.bit_length()
        entries = 3 * buckets + 2 * AHEAD
        levels = _untouched(2 * (buckets + 5), np.int64).reshape(-1, 2)
        levels[0, START] = 1
        node, earlier, distance = (_untouched(entries, np.int32) for _ in range(3))
        latest, mass = _untouched(buckets, np.int32), _untouched(entries, np.float64)
        log_scales = _untouched(buckets + 5, np.float64)
        return cls(latest, node, earlier, distance, mass, levels, log_scales, *np.zeros((2, 1), np.int64))

    @property
    def entries(self) -> int:
        """How many the last search made."""
        return int(self.levels[self.grown[0], START])

    def level(self, index: int) -> Ids:
        """The nodes of a level."""
        return self.node[self.levels[index, START] : self.levels[index + 1, START]]


def _untouched(size: int, dtype: type[np.number]) -> Values:
    """Zeros straight from the system, which takes them back when they are freed, as the allocator may not."""
    return np.frombuffer(mmap.mmap(-1, size * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY), dtype)


class Rules(NamedTuple):
    """`barred` has a row (from, to) for each step that activation may not take.

    A node that would send less than `faint` along an edge of weight 1 sends only to lower numbers.
    """

    scale: int
    extra: int
    barred: Ids
    faint: float = 0.0


@inlined
def is_barred(barred: Ids, near: int, far: int, side: int) -> bool:
    """`side` is 0 in the source's ball, where activation goes from near to far, and 1 in the target's."""
    found = False
    for index in range(len(barred)):
        found |= barred[index, side] == near and barred[index, 1 - side] == far
    return found


@inlined
def find(ball: Ball, node: int, start: int, end: int) -> int:
    """A node's newest entry among those from `start` to `end`, or 0."""
    entry = ball.latest[np.uint64(node & ball.mask[0])]
    while entry >= start:
        if ball.node[np.uint64(entry)] == node and entry < end:
            return entry  # type: ignore[no-any-return]
        entry = ball.earlier[np.uint64(entry)]
    return 0


@inlined
def size(ball: Ball, level: int) -> int:
    return ball.levels[level + 1, START] - ball.levels[level, START]  # type: ignore[no-any-return]


@inlined
def passed_on(edges: Rows, scale: int, ball: Ball, entry: int) -> float:
    """What an entry sends along an edge of weight 1."""
    return ball.mass[entry] / total(edges, ball.node[entry], scale)  # type: ignore[no-any-return]


@inlined
def _file(ball: Ball, entry: int) -> None:
    bucket = np.uint64(ball.node[entry] & ball.mask[0])
    ball.earlier[entry], ball.latest[bucket] = ball.latest[bucket], entry


@borrowing
def _empty_buckets(ball: Ball) -> None:
    mask = ball.mask[0]
    for entry in range(1, ball.levels[ball.grown[0], START]):
        ball.latest[ball.node[entry] & mask] = 0


@borrowing
def _make_room(ball: Ball, entries: int) -> None:
    """With a bucket for every node of the graph, there is room for any number."""
    if ball.mask[0] + 1 >= min(_BUCKETS_AN_ENTRY * entries, len(ball.latest)):
        return
    _empty_buckets(ball)
    while ball.mask[0] + 1 < min(4 * _BUCKETS_AN_ENTRY * entries, len(ball.latest)):
        ball.mask[0] = 2 * ball.mask[0] + 1
    for entry in range(1, ball.levels[ball.grown[0], START]):
        _file(ball, entry)


@borrowing
def _close_level(edges: Rows, ball: Ball, end: int) -> None:
    """Finish the level whose entries stop at `end`: count its edges, and bring the largest mass to 1."""
    level = ball.grown[0]
    largest, degrees = 0.0, 0
    for entry in range(ball.levels[level, START], end):
        expect_span(edges, ball.node[entry + 2 * AHEAD])
        expect_columns(edges, ball.node[entry + AHEAD])
        degrees += len(row(edges, ball.node[entry])[0])
        largest = max(largest, ball.mass[entry])
    largest = largest if largest > 0 else 1.0
    for entry in range(ball.levels[level, START], end):
        ball.mass[np.uint64(entry)] /= largest
    ball.log_scales[level] = math.log(largest) + (ball.log_scales[level - 1] if level else 0.0)
    ball.levels[level, EDGES], ball.levels[level + 1, START] = degrees, end
    ball.grown[0] = level + 1


@borrowing
def restart(edges: Rows, ball: Ball, origin: int) -> None:
    """Empty a ball, and put one node in it."""
    _empty_buckets(ball)
    ball.grown[0], ball.mask[0] = 0, min(_FEWEST_BUCKETS, len(ball.latest)) - 1
    first = ball.levels[0, START]
    ball.node[first], ball.distance[first], ball.mass[first] = origin, 0, 1.0
    _file(ball, first)
    _close_level(edges, ball, first + 1)


@borrowing
def grow(edges: Rows, rules: Rules, ball: Ball, side: int, ceiling: int) -> float:
    """Add a level: one more step from every node of the last, to nodes at most `ceiling` higher in number.

    Returns the most that any node withheld from an edge of weight 1.
    """
    level = ball.grown[0]
    start = end = ball.levels[level, START]
    most = ball.levels[level - 1, EDGES] if ceiling else 2 * size(ball, level - 1)
    _make_room(ball, start + (min(most, int(_SPREAD / rules.faint)) if rules.faint else most))
    unit, withheld = math.exp(ball.log_scales[level - 1]), 0.0
    for entry in range(ball.levels[level - 1, START], start):
        expect_columns(edges, ball.node[entry + AHEAD])
        expect_weights(edges, ball.node[entry + AHEAD])
        near, sent = ball.node[entry], passed_on(edges, rules.scale, ball, entry)
        is_faint = sent * unit < rules.faint
        neighbours, counts = row(edges, near)
        for index in range(len(neighbours)):
            far = neighbours[index]
            if far - near > ceiling or (is_faint and far > near):
                withheld = max(withheld, sent * unit)
                break
            seen = find(ball, far, 1, end)
            distance = ball.distance[seen] if seen else level
            if level - distance > rules.extra or is_barred(rules.barred, near, far, side):
                continue
            flow = sent * weight(value(counts, index), rules.scale)
            if seen >= start:
                ball.mass[seen] += flow
            else:
                ball.node[end], ball.distance[end], ball.mass[end] = far, distance, flow
                _file(ball, end)
                end += 1
    _close_level(edges, ball, end)
    return withheld


@borrowing
def flood(edges: Rows, rules: Rules, ball: Ball, origin: int, activation: Floats, doubts: Floats) -> None:
    """Spread as far as it goes, adding up what reaches each of the words that `activation` has room for.

    In a constituent network, what faint nodes withheld would have brought a word at most its `doubts` times the weight
    of its edges. For what a node sends along an edge of weight 1 is a weighted mean of what its neighbours sent, so no
    later node would have sent more than was withheld. It was withheld from phrases, a step away from any word.
    """
    restart(edges, ball, origin)
    missed = withheld = 0.0  # bounds on what a word would send: after walks of this length, and of the next
    while size(ball, ball.grown[0] - 1):
        level = ball.grown[0]
        missed, withheld = withheld, withheld + grow(edges, rules, ball, _SOURCE, ANYWHERE)
        scale = math.exp(ball.log_scales[level])
        for entry in range(ball.levels[level, START], ball.levels[level + 1, START]):
            word = ball.node[entry]
            if word < len(activation):
                activation[word] += max(ball.mass[entry] * scale, 5e-324)
                if (
                    ball.distance[entry] == level
                ):  # its true distance is no more, so no walk that counts is longer
                    doubts[word] = (
                        missed + withheld if rules.extra == 1 else missed if not rules.extra else -1
                    )
    for far in range(len(doubts)):
        if doubts[far] < 0:
            doubts[far] = (rules.extra + 1) * withheld
