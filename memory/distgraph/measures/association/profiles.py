"""A word's profile: the contexts in which it occurs more often than chance, weighed from raw counts on demand.

    weight(word, c) = max(0, log(P(c | word) / P(c)) - SHIFT)

Nothing is stored but counts, so a write needs no upkeep here. There are two kinds of context: the words that
stand nearby (`company`), and a partner in a grammatical slot (`links`).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing, wide
from distgraph.arrays.rows import LOG, RAW, Rows, row, total, value, weight
from distgraph.arrays.tables.links import SIDE_BITS, SIDES
from distgraph.arrays.types import Floats, Ids, Integers

SHIFT = 1.0
# Company is expected in proportion to this power of its frequency, which discounts rare words.
SMOOTHING = 0.84

_WORTH_AN_INDEX = 30  # comparisons with one profile
_NO_INDEX = np.empty(0, np.int32)
_Room = tuple[Ids, Floats]  # for the columns and weights of any one profile


class Space(NamedTuple):
    """A table whose columns are a word and then `bits` of a side. P(c) is taken as P(word) × P(side)."""

    table: Rows
    bits: int
    words: Floats  # for each word: log P, and √P
    sides: Floats  # the same for each side
    longest: int  # no row has more cells


class Profile(NamedTuple):
    """Weights in order of column."""

    columns: Ids
    weights: Floats
    length: float  # Euclidean
    breadth: float  # the dot product with √P(c), which is how much it overlaps with text in general


class Overlaps(NamedTuple):
    """For some pairs of profiles: their dot product, the product of their lengths, and that of their breadths."""

    dots: Floats
    lengths: Floats
    breadths: Floats


Compare = Callable[[Space, Profile, Integers], Overlaps]


def company(graph: Graph) -> Space:
    """Contexts that tell what a word has to do with."""
    return graph.memo.get(
        "company", lambda: _space(graph.tables["company"], 0, graph.counts**SMOOTHING, np.ones(1))
    )


def links(graph: Graph) -> Space:
    """Contexts that tell what kind of thing a word is."""

    def space() -> Space:
        sides = graph.tables["sides"].sums(np.arange(SIDES))
        return _space(graph.tables["links"], SIDE_BITS, graph.counts, sides)

    return graph.memo.get("links", space)


def profile(space: Space, word: int) -> Profile:
    """The profile of one word."""
    columns, weights = room = _room(space)
    kept, length, breadth = _weigh(space, word, room)
    return Profile(columns[:kept], weights[:kept], length, breadth)


def blend(space: Space, words: Integers, scales: Floats) -> Profile:
    """The sum of some words' profiles, each brought to the length of its scale."""
    columns, scaled, breadth = [np.empty(0, np.int32)], [np.empty(0)], 0.0
    for word, scale in zip(words.tolist(), scales.tolist(), strict=True):
        own = profile(space, word)
        if own.length:
            columns.append(own.columns)
            scaled.append(own.weights * (scale / own.length))
            breadth += own.breadth * scale / own.length
    distinct, places = np.unique(np.concatenate(columns), return_inverse=True)
    weights = np.bincount(places, np.concatenate(scaled)).astype(np.float64)
    return Profile(distinct, weights, math.sqrt(np.square(weights).sum()), breadth)


def overlaps(space: Space, given: Profile, words: Integers) -> Overlaps:
    """Compare a profile with those of some words, at the cost of one pass over their rows."""
    budget.check()
    firsts = _NO_INDEX
    if len(words) >= _WORTH_AN_INDEX:
        named = np.diff(given.columns >> space.bits, prepend=-1, append=len(space.words))
        firsts = np.repeat(np.arange(len(named), dtype=np.int32), named)
    found = np.empty((3, len(words)))
    _overlaps(space, given, firsts, words.astype(np.int32), _room(space), found)
    return Overlaps(*found)


def pair_overlaps(space: Space, sources: Integers, targets: Integers) -> Overlaps:
    """Compare each source word with the target in the same place. A run of one source shares its profile."""
    found, pairs = np.empty((3, len(targets))), np.array((sources, targets), np.int32)
    _pair_overlaps(space, pairs, _room(space), _room(space), found)
    return Overlaps(*found)


def ratio(numerators: Floats, denominators: Floats | float) -> Floats:
    """Divide, taking 0 / 0 as 0: an empty profile has nothing in common with any."""
    return numerators / np.maximum(denominators, 1e-300)


def _space(table: Rows, bits: int, words: Floats, sides: Floats) -> Space:
    longest = int(table.lengths(np.arange(len(words))).max(initial=0))
    return Space(table, bits, _chances(words), _chances(sides), longest)


def _chances(counts: Floats) -> Floats:
    chances = np.maximum(ratio(counts, counts.sum()), 1e-300)
    return np.column_stack((np.log(chances), np.sqrt(chances)))


def _room(space: Space) -> _Room:
    return np.empty(space.longest, np.int32), np.empty(space.longest)


@borrowing
def _weigh(space: Space, word: int, room: _Room) -> tuple[int, float, float]:
    """Write a word's profile, and return how many contexts it has, its length and its breadth."""
    columns, weights = room
    contexts, counts = row(space.table, word)
    threshold = np.log(max(total(space.table, word, RAW), 1.0)) + SHIFT
    kept, squares, breadth = 0, 0.0, 0.0
    for place in range(len(contexts)):
        partner = np.uint64(contexts[place] >> space.bits)
        side = np.uint64(contexts[place] & ((1 << space.bits) - 1))
        chance = space.words[partner, 0] + space.sides[side, 0]
        own = max(weight(value(counts, place) - 1, LOG) - chance - threshold, 0.0)
        columns[np.uint64(kept)], weights[np.uint64(kept)] = contexts[place], own
        kept += own > 0
        squares += own * own
        breadth += own * space.words[partner, 1] * space.sides[side, 1]
    return kept, np.sqrt(squares), breadth


@borrowing
def _compare(space: Space, given: Profile, firsts: Ids, word: int, room: _Room) -> tuple[float, float, float]:
    """`firsts`, unless it is empty, has for each word the first of the given columns that is not before it."""
    kept, length, breadth = _weigh(space, word, room)
    columns, weights = room
    dot, there, last = 0.0, 0, len(given.columns) - 1
    for here in range(kept if last >= 0 else 0):
        if len(firsts):
            there = min(firsts[np.uint64(columns[here] >> space.bits)], last)
        while given.columns[np.uint64(there)] < columns[here] and there < last:
            there += 1
        is_shared = given.columns[np.uint64(there)] == columns[here]
        dot += weights[here] * given.weights[np.uint64(there)] * is_shared
    return dot, length * given.length, breadth * given.breadth


@borrowing
def _overlaps(space: Space, given: Profile, firsts: Ids, words: Ids, room: _Room, found: Floats) -> None:
    for at in range(len(words)):
        found[0, at], found[1, at], found[2, at] = _compare(space, given, firsts, wide(words[at]), room)


@borrowing
def _pair_overlaps(space: Space, pairs: Ids, own: _Room, room: _Room, found: Floats) -> None:
    kept, length, breadth = 0, 0.0, 0.0
    for at in range(pairs.shape[1]):
        if not at or pairs[0, at] != pairs[0, at - 1]:
            kept, length, breadth = _weigh(space, wide(pairs[0, at]), own)
        given = Profile(own[0][:kept], own[1][:kept], length, breadth)
        found[0, at], found[1, at], found[2, at] = _compare(
            space, given, own[0][:0], wide(pairs[1, at]), room
        )
