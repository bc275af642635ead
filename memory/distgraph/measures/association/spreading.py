"""Find a profile's overlap with every word at once, by spreading from its contexts to their other words."""

from typing import NamedTuple

import numpy as np

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing, wide
from distgraph.arrays.rows import LOG, row, search, value, weight
from distgraph.arrays.selection import largest
from distgraph.arrays.tables.links import MIRRORS, SIDE_BITS, SIDES
from distgraph.arrays.types import Floats, Ids, Integers, Offsets
from distgraph.measures.association.profiles import (
    Contexts,
    Overlaps,
    Profile,
    Space,
    overlaps,
    profile,
    strength,
)

CELLS = 100_000  # read for one profile

# A profile's length, and its breadth, are about a factor times a power of the cells in its row. These only decide
# which words get scored.
_COMPANY, _LINKS = ((17.5, 0.185), (0.04, 0.175)), ((7.1, 0.38), (0.0047, 0.39))


class _Sizes(NamedTuple):
    """For each word."""

    cells: Offsets
    totals: Floats  # the log of its row's sum, plus the shift
    lengths: Floats
    breadths: Floats


class Spreading:
    """A `Compare` for some words, in ascending order. It remembers each profile that it is given.

    Unless it `is_exact`, it reads only the most telling contexts, and estimates the words' own lengths.
    """

    def __init__(self, graph: Graph, words: Integers, is_exact: bool = False) -> None:
        self._graph, self._words, self._is_exact = graph, words, is_exact
        self._cosines: dict[tuple[int, bytes], Floats] = {}

    def __call__(self, space: Space, given: Profile, contexts: Contexts, words: Integers) -> Overlaps:
        sizes = self._graph.memo.get(
            ("sizes", space.bits, self._is_exact), lambda: _sizes(space, contexts, self._is_exact)
        )
        if (key := (space.bits, given.weights.tobytes())) not in self._cosines:
            budget.check()
            used = np.arange(1, len(given.columns) - 1) if self._is_exact else _telling(space, given, sizes)
            dots = np.zeros(self._words[-1] + 1)
            _spread(space, given, used.astype(np.int32), contexts, sizes.totals, dots)
            self._cosines[key] = dots / sizes.lengths[: len(dots)]
        return Overlaps(self._cosines[key][words], given.breadth * sizes.breadths[words])

    def promising(self, size: int) -> Integers:
        """The words that are among the best so many for any of the profiles."""
        found = [self._words[best(cosines[self._words], size)] for cosines in self._cosines.values()]
        return np.unique(np.concatenate(found))


def best(values: Floats, size: int) -> Integers:
    """The places of the largest positive values. Those that tie are kept or dropped together."""
    places = largest(values, size, tolerance=1e-9)
    return places[values[places] > 0]


def _sizes(space: Space, contexts: Contexts, is_exact: bool) -> _Sizes:
    words = np.arange(len(contexts.norms))
    cells = contexts.table.lengths(words)
    if is_exact:
        overlaps(space, profile(space, contexts, 0), contexts, words)  # which works out every word's norms
        lengths, breadths = contexts.norms.T.copy()
    else:
        logs = np.log(np.maximum(cells, 1))
        laws = _LINKS if space.bits else _COMPANY
        lengths, breadths = (factor * np.exp(power * logs) for factor, power in laws)
    return _Sizes(cells, np.log(np.maximum(contexts.table.sums(words), 1)) + space.shift, lengths, breadths)


def _telling(space: Space, given: Profile, sizes: _Sizes) -> Integers:
    """The places of the contexts that tell most for their cost."""
    costs = sizes.cells[given.columns[1:-1] >> space.bits]
    worth = (given.weights[1:-1] ** 2 / np.sqrt(costs)).astype(np.float32)
    order = np.argsort(-worth)
    affordable = int(costs[order].cumsum().searchsorted(CELLS))
    return 1 + np.flatnonzero(worth >= (worth[order[affordable]] if affordable < len(order) else 0))


@borrowing
def _spread(
    space: Space, given: Profile, used: Ids, contexts: Contexts, totals: Floats, dots: Floats
) -> None:
    """Both tables hold each count from both ends, so the words of a context are found in its own row."""
    for place in used:
        column, own, chance = wide(given.columns[place]), given.weights[place], given.chances[place]
        cells, counts = row(contexts.table, column >> space.bits)
        end = search(cells, len(dots) << space.bits)
        if not space.bits:
            for cell in range(end):
                word = np.uint64(cells[cell])
                dots[word] += own * strength(value(counts, cell), chance + totals[word])
            continue
        side = column & (SIDES - 1)
        wanted = MIRRORS[side]
        for cell in range(end):
            if cells[cell] & (SIDES - 1) == wanted:
                sides, in_slots = row(space.slots, cells[cell] >> SIDE_BITS)
                total = weight(value(in_slots, search(sides, side)) - 1, LOG) + space.shift
                dots[cells[cell] >> SIDE_BITS] += own * strength(value(counts, cell), chance + total)
