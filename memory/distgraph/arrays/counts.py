"""Amounts to add to the cells of a table, and their sums."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from distgraph.arrays.types import Integers, Offsets, Values
from distgraph.errors import LimitError

# What a table's cells are: counts, most of which fit in a byte; other whole numbers; or floats.
Holding = Literal["counts", "numbers", "floats"]

LARGEST = np.iinfo(np.int32).max  # row, column or whole value


class Counts(NamedTuple):
    """In any order. A cell may be named many times."""

    rows: Integers
    columns: Integers
    values: Values | float = 1


class Sums(NamedTuple):
    """Each cell once, in order. A cell is its row, and then 32 bits of its column."""

    cells: Offsets
    values: NDArray[np.float64]

    @property
    def rows(self) -> NDArray[np.int32]:
        return (self.cells >> 32).astype(np.int32)

    @property
    def columns(self) -> NDArray[np.int32]:
        return self.cells.astype(np.int32)


def summed(counts: Counts) -> Sums:
    for numbers in (counts.rows, counts.columns):
        check_fits("a word, phrase or sentence number", numbers.max(initial=0), LARGEST)
    cells = counts.rows.astype(np.int64)
    cells <<= 32
    cells |= counts.columns
    if isinstance(counts.values, np.ndarray):
        return gathered(cells, counts.values)
    cells.sort()
    firsts = run_starts(cells)
    return Sums(cells[firsts], np.diff(firsts, append=len(cells)) * float(counts.values))


def gathered(cells: Offsets, values: Values) -> Sums:
    """Add up the values of equal cells."""
    if (cells[1:] > cells[:-1]).all():
        return Sums(cells, values.astype(np.float64))
    order = cells.argsort()
    cells = cells[order]
    firsts = run_starts(cells)
    return Sums(cells[firsts], np.add.reduceat(values[order], firsts, dtype=np.float64))


def run_starts(ordered: Integers) -> Offsets:
    """Where each run of equal values starts."""
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)


def check_fits(what: str, value: float, most: int) -> None:
    """NumPy would wrap round without a word."""
    if value > most:
        raise LimitError(
            f"this memory is too large to count: {what} would be {value:,.0f}, and the most is {most:,}. "
            "Forget some of its text, or divide it among several memories."
        )
