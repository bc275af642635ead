"""Where a walk with decay settles: one row of (I − αP)⁻¹.

With W the symmetric weights and D their totals, that row is D y, where (D − αW) y is the source's unit vector.
The matrix is positive definite, so successive over-relaxation converges, in a fraction of the steps that the
series would take. It stops when every node's own activation is steady, however faint that is.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from distgraph import budget
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.rows import LOG
from distgraph.arrays.types import Floats, Ids, Offsets
from distgraph.errors import LimitError
from distgraph.measures.diffusion.waves import FLOOR, MAX_SOURCE_VISITS, Medium

_TOLERANCE = 1e-13
_ROUNDING = 1e-10  # changes below this that have stopped shrinking are rounding errors
_PATIENCE = 20  # sweeps


class Transitions(NamedTuple):
    """P as CSR, with rows of one length together: a sweep is then spared a mispredicted branch at every row."""

    indptr: Offsets
    columns: Ids
    shares: Floats
    word_places: Ids
    word_totals: Floats

    @classmethod
    def of(cls, medium: Medium, words: int) -> Self:
        lengths = medium.edges.lengths(np.arange(medium.nodes))
        order = np.argsort(np.minimum(lengths, 255).astype(np.uint8), kind="stable")
        places = np.empty(medium.nodes, np.int32)
        places[order] = np.arange(medium.nodes)
        columns, shares = medium.edges.gather(order)[1:]
        if medium.scale == LOG:
            np.log1p(shares, out=shares)
        totals = medium.edges.sums(np.arange(medium.nodes), medium.scale)
        shares /= np.repeat(totals[order], lengths[order])
        indptr = np.concatenate(([0], lengths[order].cumsum()))
        return cls(indptr, places[columns], shares, places[:words].copy(), totals[:words].copy())

    def settled(self, source: int, decay: float) -> Floats:
        """What each word receives from a source that has edges."""
        levels = np.zeros(len(self.indptr) - 1)
        relaxation = 2 / (1 + math.sqrt(1 - decay**2))
        least, idle = math.inf, 0
        for _ in range(2 * MAX_SOURCE_VISITS // (len(self.columns) + 10_000)):
            budget.check()
            change = _sweep(self, int(self.word_places[source]), decay, relaxation, levels)
            least, idle = (change, 0) if change < least else (least, idle + 1)
            if least < _TOLERANCE or (least < _ROUNDING and idle > _PATIENCE):
                received: Floats = levels[self.word_places] * (self.word_totals / self.word_totals[source])
                return received
        raise LimitError("this walk has passed the limit on edges followed, and has not settled; give steps")


def expected_sweeps(decay: float) -> float:
    """About how many times `settled` follows every edge."""
    return math.log(_TOLERANCE) / (math.log(decay) - math.log1p(math.sqrt(1 - decay**2)))


@borrowing
def _sweep(matrix: Transitions, source: int, decay: float, relaxation: float, levels: Floats) -> float:
    """Move each node past the level that its neighbours call for. Returns the largest relative change."""
    indptr, columns, shares = matrix.indptr, matrix.columns, matrix.shares
    change = 0.0
    for node in range(len(levels)):
        inflow = 0.0
        for cell in range(
            np.uint64(indptr[node]), np.uint64(indptr[node + 1])
        ):  # unsigned: no wrap-around test
            inflow += shares[cell] * levels[np.uint32(columns[cell])]
        if inflow > 0 or node == source:
            old = levels[node]
            new = levels[node] = max(old + relaxation * (decay * inflow + (node == source) - old), FLOOR)
            if abs(new - old) > change * max(new, old):
                change = abs(new - old) / max(new, old)
    return change
