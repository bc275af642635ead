"""A word's profile: the contexts in which it occurs more often than chance, weighed from raw counts on demand.

    weight(word, c) = log(1 + count) × max(0, log(P(c | word) / P(c)) - shift)

Nothing is stored but counts, so a write needs no upkeep here. There are two kinds of context: the words that
stand nearby (`company`), and a partner in a grammatical slot (`links`). Both chances of a link are taken within its
slot, so that it says which objects a verb takes, and not merely that it takes objects.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from distgraph import budget
from distgraph.arrays.counts import LARGEST
from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing, inlined, wide
from distgraph.arrays.rows import LOG, RAW, Rows, row, search, total, value, weight
from distgraph.arrays.tables.links import MIRRORS, SIDE_BITS, SIDES
from distgraph.arrays.types import Floats, Ids, Integers
from distgraph.measures.association.constants import CONSTANTS


class Space(NamedTuple):
    """What chance gives each context. A column is a word, and then `bits` of a side."""

    bits: int
    shift: float
    words: Floats  # for company: each word's log P, and √P
    sides: Floats  # for links: the log of each side's count
    slots: Rows  # for links: how often each word stands at each side
    whole: float  # the sum of all counts


class Contexts(NamedTuple):
    """A row of counts for each word. `norms` keeps its profile's length and breadth, or 0 until they are needed."""

    table: Rows
    norms: Floats

    @classmethod
    def of(cls, table: Rows, words: int) -> "Contexts":
        return cls(table, np.zeros((words, 2)))


class Profile(NamedTuple):
    """Weights in order of column, scaled to length 1. The first and last cells are empty, and end any search."""

    columns: Ids
    weights: Floats
    chances: Floats  # log P of each column
    breadth: float  # the dot product with √P, which is how much it overlaps with text in general


class Overlaps(NamedTuple):
    """For some pairs of profiles: their dot product, and the product of their breadths."""

    cosines: Floats
    breadths: Floats


class _Room(NamedTuple):
    """Where a kernel works."""

    totals: Floats  # for each side of one row: the log of its count, plus the shift
    firsts: Ids  # for each word: where it first is in the profile that is being compared, or else 0


Compare = Callable[[Space, Profile, Contexts, Integers], Overlaps]


def company(graph: Graph) -> Space:
    """Contexts that tell what a word has to do with."""

    def space() -> Space:
        expected = graph.counts**CONSTANTS.smoothing
        chances = np.maximum(ratio(expected, expected.sum()), 1e-300)
        words = np.column_stack((np.log(chances), np.sqrt(chances)))
        whole = float(graph.tables["company"].sums(np.arange(len(words))).sum())
        return links(graph)._replace(bits=0, words=words, whole=whole)

    return graph.memo.get("company", space)


def links(graph: Graph) -> Space:
    """Contexts that tell what kind of thing a word is."""

    def space() -> Space:
        sides, words = graph.tables["sides"].sums(np.arange(SIDES)), np.empty((len(graph.counts), 0))
        logs = np.log(np.maximum(sides, 1))
        return Space(SIDE_BITS, CONSTANTS.shift, words, logs, graph.tables["slots"], float(sides.sum()))

    return graph.memo.get("links", space)


def profile(space: Space, contexts: Contexts, word: int) -> Profile:
    """The profile of one word."""
    own = _blank(len(contexts.table.columns(word)))
    end, _, breadth = _weigh(space, contexts.table, word, own, np.empty(SIDES))
    return Profile(own.columns[:end], own.weights[:end], own.chances[:end], breadth)


def blend(space: Space, contexts: Contexts, words: Integers, shares: Floats) -> Profile:
    """A weighted sum of profiles. Its dot product with another is the weighted sum of their cosines."""
    columns, weights, chances, breadth = [np.empty(0, np.int32)], [np.empty(0)], [np.empty(0)], 0.0
    for word, share in zip(words.tolist(), shares.tolist(), strict=True):
        own = profile(space, contexts, word)
        columns.append(own.columns[1:-1])
        weights.append(own.weights[1:-1] * share)
        chances.append(own.chances[1:-1])
        breadth += own.breadth * share
    distinct, places = np.unique(np.concatenate(columns), return_inverse=True)
    summed = _blank(len(distinct))
    summed.columns[1:-1] = distinct
    summed.weights[1:-1] = np.bincount(places, np.concatenate(weights))
    summed.chances[1 + places] = np.concatenate(chances)
    return summed._replace(breadth=breadth)


def overlaps(space: Space, given: Profile, contexts: Contexts, words: Integers) -> Overlaps:
    """Compare a profile with those of some words, at the cost of a pass over their rows."""
    budget.check()
    found = np.empty((len(words), 2))
    _overlaps(space, given, contexts, words.astype(np.int32), _room(space), _blank(0), found)
    return Overlaps(*found.T)


def pair_overlaps(
    space: Space, own: Contexts, sources: Integers, theirs: Contexts, targets: Integers
) -> Overlaps:
    """Compare each source word with the target in the same place. A run of one source shares its profile."""
    budget.check()
    found, pairs = np.empty((len(targets), 2)), np.array((sources, targets), np.int32)
    blank = _blank(int(own.table.lengths(sources).max(initial=0)))
    _pair_overlaps(space, own.table, theirs, pairs, _room(space), blank, _blank(0), found)
    return Overlaps(*found.T)


def ratio(numerators: Floats, denominators: Floats | float) -> Floats:
    """Divide, taking 0 / 0 as 0: an empty profile has nothing in common with any."""
    return numerators / np.maximum(denominators, 1e-300)


def _blank(cells: int) -> Profile:
    return Profile(np.full(cells + 2, LARGEST, np.int32), np.zeros(cells + 2), np.zeros(cells + 2), 0.0)


def _room(space: Space) -> _Room:
    return _Room(np.empty(SIDES), np.zeros(len(space.words), np.int32))


@inlined
def strength(count: int, threshold: float) -> float:
    """A context's weight. `threshold` is the log of the count from which it has any."""
    return weight(count, LOG) * max(weight(count - 1, LOG) - threshold, 0.0)


@inlined
def _chance(space: Space, column: int) -> tuple[float, float]:
    """The log of a context's chance, and the root of its share of all contexts."""
    if not space.bits:
        return space.words[np.uint64(column), 0], space.words[np.uint64(column), 1]
    side = column & (SIDES - 1)
    sides, counts = row(space.slots, column >> SIDE_BITS)
    count = value(counts, search(sides, wide(MIRRORS[side])))
    return weight(count - 1, LOG) - space.sides[side], math.sqrt(count / space.whole)


@borrowing
def _add_up(space: Space, table: Rows, word: int, totals: Floats) -> None:
    if not space.bits:
        totals[0] = math.log(max(total(table, word, RAW), 1.0)) + space.shift
        return
    for side in range(SIDES):
        totals[side] = 0
    columns, counts = row(table, word)
    for place in range(len(columns)):
        totals[np.uint64(columns[place] & (SIDES - 1))] += value(counts, place)
    for side in range(SIDES):
        if totals[side]:
            totals[side] = weight(totals[side] - 1, LOG) + space.shift


@borrowing
def _weigh(space: Space, table: Rows, word: int, out: Profile, totals: Floats) -> tuple[int, float, float]:
    """Write as much of a word's profile as fits. Returns its cells, its length before scaling, and its breadth."""
    _add_up(space, table, word, totals)
    columns, counts = row(table, word)
    last, mask, end, squares, breadth = len(out.columns) - 1, (1 << space.bits) - 1, 1, 0.0, 0.0
    for place in range(len(columns)):
        chance, root = _chance(space, wide(columns[place]))
        own = strength(value(counts, place), chance + totals[np.uint64(columns[place] & mask)])
        at = np.uint64(min(end, last))
        out.columns[at], out.weights[at], out.chances[at] = columns[place], own, chance
        end += own > 0
        squares += own * own
        breadth += own * root
    end, length = min(end, last), max(math.sqrt(squares), 1e-300)
    out.columns[end], out.weights[end] = LARGEST, 0.0
    for place in range(1, end):
        out.weights[place] /= length
    return end + 1, length, breadth / length


@borrowing
def _overlaps(
    space: Space, given: Profile, contexts: Contexts, words: Ids, room: _Room, spare: Profile, found: Floats
) -> None:
    for place in range(len(given.columns) - 2, 0, -1):
        room.firsts[np.uint64(given.columns[place] >> space.bits)] = place
    norms, mask = contexts.norms, (1 << space.bits) - 1
    for at in range(len(words)):
        word = wide(words[at])
        length, breadth = norms[word, 0], norms[word, 1]
        if length and breadth:  # another thread may have written only one of them yet
            _add_up(space, contexts.table, word, room.totals)
        else:
            _, length, breadth = _weigh(space, contexts.table, word, spare, room.totals)
            norms[word, 0], norms[word, 1] = length, breadth
        columns, counts = row(contexts.table, word)
        dot = 0.0
        for place in range(len(columns)):
            column = columns[place]
            there = np.uint64(room.firsts[np.uint64(column >> space.bits)])
            while given.columns[there] < column:
                there += np.uint64(1)
            own = strength(value(counts, place), given.chances[there] + room.totals[np.uint64(column & mask)])
            dot += own * given.weights[there] * (given.columns[there] == column)
        found[at, 0], found[at, 1] = dot / length, breadth * given.breadth
    for place in range(1, len(given.columns) - 1):
        room.firsts[np.uint64(given.columns[place] >> space.bits)] = 0


@borrowing
def _pair_overlaps(
    space: Space,
    table: Rows,
    theirs: Contexts,
    pairs: Ids,
    room: _Room,
    own: Profile,
    spare: Profile,
    found: Floats,
) -> None:
    start = 0
    for stop in range(1, pairs.shape[1] + 1):
        if stop == pairs.shape[1] or pairs[0, stop] != pairs[0, start]:
            end, _, breadth = _weigh(space, table, wide(pairs[0, start]), own, room.totals)
            given = Profile(own.columns[:end], own.weights[:end], own.chances[:end], breadth)
            _overlaps(space, given, theirs, pairs[1, start:stop], room, spare, found[start:stop])
            start = stop
