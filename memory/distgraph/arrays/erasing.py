"""Take documents out of saved arrays where they stand, at the cost of the rows that they touched.

Taking counts away can only shorten a row, so it keeps its place. The result is the table that a build without those
documents would have made, with room to spare at the ends of some rows.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from distgraph.arrays.assembling import add_up
from distgraph.arrays.counts import Counts, run_starts, summed
from distgraph.arrays.kernels import borrowing, wide
from distgraph.arrays.rows import LARGE, Rows, search, span
from distgraph.arrays.snapshot import Erasure
from distgraph.arrays.types import Floats, Ids, Offsets


def subtract(erasure: Erasure, tables: Mapping[str, Rows], counts: Iterable[tuple[str, Counts]]) -> None:
    """The tables must be those of the erasure's file, and hold all of these counts."""
    for name, own in list(counts):  # they may be counted from the tables as they are now
        if len(own.rows):
            _subtract(erasure, tables[name], own)


def _subtract(erasure: Erasure, table: Rows, counts: Counts) -> None:
    base, sums = table.base, summed(counts)
    firsts = run_starts(sums.rows)
    touched = sums.rows[firsts]
    starts = np.empty(len(touched), np.int64)
    _shrink(table, touched, np.append(firsts, len(sums.cells)), sums.columns, sums.values, starts)
    for array in (base.columns, base.small if len(base.small) else base.values):
        erasure.changed(array, starts, base.indptr[touched + 1])
    large = _found(base.large, sums.cells)
    erasure.changed(base.values, large, large + 1)

    long = _found(base.long, touched)
    add_up(table, base.long[long], totals := np.empty((len(long), 2)))
    erasure.overwrite(base.totals, long, totals)


def _found(ordered: Ids | Offsets, wanted: Ids | Offsets) -> Offsets:
    """The places of those that are there."""
    places = ordered.searchsorted(wanted)
    places, wanted = places[places < len(ordered)], wanted[places < len(ordered)]
    return np.extract(ordered[places] == wanted, places)


@borrowing
def _shrink(
    table: Rows, touched: Ids, bounds: Offsets, columns: Ids, amounts: Floats, starts: Offsets
) -> None:
    """Take amounts from each touched row, and close it up. `starts` gets the first cell that changed."""
    base = table.base
    is_small = len(base.small) > 0
    for at in range(len(touched)):
        _, start, end = span(table, touched[at])
        new = bounds[at]
        starts[at] = out = start + search(base.columns[start:end], wide(columns[new]))
        for cell in range(out, end):
            column = base.columns[cell]
            if new < bounds[at + 1] and column == columns[new]:
                new += 1
                if not _lessen(table, touched[at], cell, amounts[new - 1]):
                    continue
            if out < cell:  # a page that is not written to need not be copied
                base.columns[out] = column
                if is_small:
                    base.small[out] = base.small[cell]
                else:
                    base.values[out] = base.values[cell]
            out += 1
        for cell in range(out, end):
            base.columns[cell] = 0
            if is_small:
                base.small[cell] = 0
            else:
                base.values[cell] = 0
        if out < end:
            last = wide(base.indptr[touched[at] + 1]) - 1
            base.columns[last] = out - last - 1


@borrowing
def _lessen(table: Rows, index: int, cell: int, amount: float) -> bool:
    """Take an amount from a cell, and say whether anything is left."""
    base = table.base
    if not len(base.small):
        base.values[cell] -= amount
        return bool(base.values[cell] != 0)
    if base.small[cell] < LARGE:
        base.small[cell] -= amount
    else:
        place = search(base.large, wide(index) << 32 | base.columns[cell])
        base.values[place] -= amount
        base.small[cell] = min(base.values[place], LARGE)
    return bool(base.small[cell] != 0)
