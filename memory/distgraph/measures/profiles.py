"""A word's profile: the contexts in which it occurs more often than chance, weighed from raw counts on demand.

    weight(word, c) = max(0, log(P(c | word) / P(c)) - SHIFT)

Nothing is stored but counts, so a write needs no upkeep here. There are two kinds of context: the words that
stand nearby (`company`), and a partner in a grammatical slot (`links`).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.links import SIDE_BITS, SIDES
from distgraph.arrays.rows import LOG, RAW, Rows, row, total, weight
from distgraph.arrays.types import Floats, Ids, Integers, borrowing, inlined

SHIFT = 1.0
# Company is expected in proportion to this power of its frequency, which discounts rare words.
SMOOTHING = 0.8


class Space(NamedTuple):
    """A table whose columns are a word and then `bits` of a side. P(c) is taken as P(word) × P(side)."""

    table: Rows
    bits: int
    words: Floats  # for each word: log P, and √P
    sides: Floats  # the same for each side


class Profile(NamedTuple):
    """Weights in order of column. `firsts` gives, for each word, 1 + the first place that names it, or 0."""

    columns: Ids
    weights: Floats
    firsts: Ids
    length: float  # Euclidean
    breadth: float  # the dot product with √P(c), which is how much it overlaps with text in general


class Overlaps(NamedTuple):
    """For each of some words: the dot product of its profile with a given one, its length, and its breadth."""

    dots: Floats
    lengths: Floats
    breadths: Floats


Compare = Callable[[Space, Profile, Integers], Overlaps]


def company(graph: Graph) -> Space:
    """Contexts that tell what a word has to do with."""
    return graph.derived(
        "company",
        lambda: Space(graph.tables["company"], 0, _chances(graph.counts**SMOOTHING), _chances(np.ones(1))),
    )


def links(graph: Graph) -> Space:
    """Contexts that tell what kind of thing a word is."""

    def space() -> Space:
        sides = graph.tables["sides"].sums(np.arange(SIDES))
        return Space(graph.tables["links"], SIDE_BITS, _chances(graph.counts), _chances(sides))

    return graph.derived("links", space)


def profile(space: Space, word: int) -> Profile:
    """The profile of one word."""
    return _indexed(space, *weights(space, word))


def blend(space: Space, words: Integers, scales: Floats) -> Profile:
    """The sum of some words' profiles, each brought to the length of its scale."""
    columns, scaled = [np.empty(0, np.int32)], [np.empty(0)]
    for word, scale in zip(words.tolist(), scales.tolist(), strict=True):
        contexts, weighed = weights(space, word)
        columns.append(contexts)
        scaled.append(ratio(weighed * scale, math.sqrt(np.square(weighed).sum())))
    distinct, places = np.unique(np.concatenate(columns), return_inverse=True)
    return _indexed(space, distinct, np.bincount(places, np.concatenate(scaled)).astype(np.float64))


def weights(space: Space, word: int) -> tuple[Ids, Floats]:
    """The columns of a word's profile, and their weights."""
    size = len(space.table.row(word)[0])
    columns, weighed = np.empty(size, np.int32), np.empty(size)
    kept = _weigh(space, word, columns, weighed)
    return columns[:kept], weighed[:kept]


def overlaps(space: Space, given: Profile, words: Integers) -> Overlaps:
    """Compare a profile with those of some words, at the cost of one pass over their rows."""
    found = np.empty((3, len(words)))
    _overlaps(space, given.columns, given.weights, given.firsts, words.astype(np.int32), found)
    return Overlaps(*found)


def ratio(numerators: Floats, denominators: Floats | float) -> Floats:
    """Divide, taking 0 / 0 as 0: an empty profile has nothing in common with any."""
    return numerators / np.maximum(denominators, 1e-300)


def _chances(counts: Floats) -> Floats:
    chances = np.maximum(ratio(counts, counts.sum()), 1e-300)
    return np.column_stack((np.log(chances), np.sqrt(chances)))


def _indexed(space: Space, columns: Ids, weighed: Floats) -> Profile:
    firsts = np.zeros(len(space.words), np.int32)
    length, breadth = _index(space, columns, weighed, firsts)
    return Profile(columns, weighed, firsts, length, breadth)


@inlined
def _cell(space: Space, column: int, count: float, threshold: float) -> tuple[float, float]:
    """The weight of one context, and its √P."""
    word, side = column >> space.bits, column & ((1 << space.bits) - 1)
    surprise = weight(count - 1, LOG) - space.words[word, 0] - space.sides[side, 0] - threshold
    return max(surprise, 0.0), space.words[word, 1] * space.sides[side, 1]


@borrowing
def _weigh(space: Space, word: int, columns: Ids, weighed: Floats) -> int:
    contexts, counts = row(space.table, word)
    threshold, kept = np.log(total(space.table, word, RAW)) + SHIFT, 0
    for place in range(len(contexts)):
        columns[kept], weighed[kept] = (
            contexts[place],
            _cell(space, contexts[place], counts[place], threshold)[0],
        )
        kept += weighed[kept] > 0
    return kept


@borrowing
def _index(space: Space, columns: Ids, weighed: Floats, firsts: Ids) -> tuple[float, float]:
    squares = breadth = 0.0
    for place in range(len(columns) - 1, -1, -1):
        firsts[columns[place] >> space.bits] = place + 1
        squares += weighed[place] ** 2
        breadth += weighed[place] * _cell(space, columns[place], 1.0, 0.0)[1]
    return np.sqrt(squares), breadth


@borrowing
def _overlaps(space: Space, columns: Ids, weighed: Floats, firsts: Ids, words: Ids, found: Floats) -> None:
    for index in range(len(words)):
        contexts, counts = row(space.table, words[index])
        threshold = np.log(total(space.table, words[index], RAW)) + SHIFT
        dot = squares = breadth = 0.0
        for place in range(len(contexts)):
            context = contexts[place]
            value, root = _cell(space, context, counts[place], threshold)
            squares += value * value
            breadth += value * root
            match = firsts[context >> space.bits] - 1
            if match >= 0:
                while match + 1 < len(columns) and columns[match] < context:
                    match += 1
                dot += value * weighed[match] * (columns[match] == context)
        found[0, index], found[1, index], found[2, index] = dot, np.sqrt(squares), breadth
