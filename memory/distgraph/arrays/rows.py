"""A sparse table of counts that is cheap to change and never changes under a reader.

Most rows lie in a `Base`, which may be mapped from disk. `plus` returns a new table that shares that base and
has the rows it touched written anew at the end of a pool. Values are whole numbers, so every sum is exact, in
any order, and what is added can be taken away.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from distgraph.arrays.counts import LARGEST, Counts, check_fits, run_starts, summed
from distgraph.arrays.kernels import borrowing, inlined, prefetch, wide
from distgraph.arrays.types import Bytes, Floats, Ids, Integers, Offsets, Values

RAW, LOG = 0, 1  # how a count becomes a weight; these index a row's totals
LARGE = 255  # in `Base.small`: the count is this or more
SHORT = 32  # cells: the totals of a row that has no more are added up when they are asked for

_LOG1P = np.log1p(np.arange(256.0))


class Base(NamedTuple):
    """Compressed sparse rows. One that has lost n cells to an erasure has -n as its last column."""

    indptr: NDArray[np.uint32]
    columns: Ids
    small: Bytes  # for each cell, in a table of counts; or else empty
    values: Values  # for each of `large`, in a table of counts; or else for each cell
    large: Offsets  # the cells that do not fit in `small`, as `Sums` names them
    long: Ids  # the rows that are not `SHORT`
    totals: Floats  # for each of those: its sum of RAW weights, and of LOG weights


class Rows(NamedTuple):
    """Each row lists its non-zero cells in order of column. A row that was never written is empty."""

    base: Base
    short: int  # `SHORT`; or -1, if `base.totals` has every row
    changed_bits: Bytes
    changed: Ids  # sorted; `changed_spans` and `changed_totals` follow this order
    changed_spans: Offsets
    changed_totals: Floats
    pool_columns: Ids
    pool_values: Values
    pool_used: Offsets  # one number, shared by all tables on this pool, so that none overwrites another

    @classmethod
    def over(cls, base: Base) -> Self:
        no_ids, no_spans, no_values = (
            np.empty(0, np.int32),
            np.empty((0, 2), np.int64),
            base.values[:0].copy(),
        )
        overlay = (np.empty(0, np.uint8), no_ids, no_spans, np.empty((0, 2)), no_ids, no_values)
        return cls(base, SHORT, *overlay, np.zeros(1, np.int64))

    def with_totals(self, totals: Floats) -> Self:
        """For a part of a larger graph, whose rows have the totals of the whole."""
        base = self.base._replace(long=np.arange(len(totals), dtype=np.int32), totals=totals)
        return self._replace(base=base, short=-1)

    @property
    def height(self) -> int:
        """One more than the last row that was ever written."""
        return max(len(self.base.indptr) - 1, int(self.changed[-1]) + 1 if len(self.changed) else 0)

    @property
    def cells(self) -> int:
        """How many it has, counting any that have been erased."""
        indptr = self.base.indptr
        old = self.changed[self.changed < len(indptr) - 1]
        superseded = int((indptr[old + 1] - indptr[old]).sum())
        return int(indptr[-1]) - superseded + int(np.diff(self.changed_spans).sum())

    def plus(self, counts: Counts, sign: int = 1) -> "Rows":
        """This table with counts added or taken away, at the cost of the rows that they touch."""
        if not len(counts.rows):
            return self
        sums = summed(counts)
        rows = sums.rows
        firsts = run_starts(rows)
        touched = rows[firsts]
        table = self._with_room(int(self.lengths(touched).sum()) + len(rows))
        spans, totals = np.empty((len(touched), 2), np.int64), np.empty((len(touched), 2))
        bounds = np.append(firsts, len(rows))
        largest = _merge(table, touched, bounds, sums.columns, sums.values * sign, spans, totals)
        if self.pool_values.dtype == np.int32:
            check_fits("a count", largest, LARGEST)

        bits = np.zeros(max(len(self.changed_bits), int(touched[-1]) // 8 + 1), np.uint8)
        bits[: len(self.changed_bits)] = self.changed_bits
        is_new = (bits[touched >> 3] >> (touched & 7)) & 1 == 0
        np.bitwise_or.at(bits, touched >> 3, (1 << (touched & 7)).astype(np.uint8))
        gaps = np.searchsorted(self.changed, touched[is_new])
        changed = np.insert(self.changed, gaps, touched[is_new])
        places = np.searchsorted(changed, touched)
        return table._replace(
            changed_bits=bits,
            changed=changed,
            changed_spans=_with_pairs(table.changed_spans, gaps, places, spans),
            changed_totals=_with_pairs(table.changed_totals, gaps, places, totals),
        )

    def columns(self, index: int) -> Ids:
        """Those of one row, which are not copied."""
        in_pool, start, end = _span(self, int(index))
        return (self.pool_columns if in_pool else self.base.columns)[start:end]

    def row(self, index: int) -> tuple[Ids, Values]:
        """The columns and values of one row. Kernels call the function `row` instead."""
        columns = np.empty(size := len(self.columns(index)), np.int32)
        values = np.empty(size, self.pool_values.dtype)
        _gather(self, np.array([index], np.int32), columns, values)
        return columns, values

    def at(self, indexes: Integers, columns: Integers | int) -> Floats:
        """The value that each of these rows has in its column, or in one for all."""
        values = np.empty(len(indexes))
        _at(self, _ids(indexes), np.full(len(indexes), columns, np.int32), values)
        return values

    def lengths(self, indexes: Integers) -> Offsets:
        """How many cells each of these rows has."""
        lengths = np.empty(len(indexes), np.int64)
        _lengths(self, _ids(indexes), lengths)
        return lengths

    def sums(self, indexes: Integers, scale: int = RAW) -> Floats:
        """The total weight of each of these rows."""
        sums = np.empty(len(indexes))
        _totals(self, _ids(indexes), scale, sums)
        return sums

    def gather(self, indexes: Integers) -> tuple[Ids, Ids, Floats]:
        """The row, column and value of every cell in these rows."""
        rows = np.repeat(_ids(indexes), self.lengths(indexes))
        columns, values = np.empty(len(rows), np.int32), np.empty(len(rows))
        _gather(self, _ids(indexes), columns, values)
        return rows, columns, values

    def _with_room(self, cells: int) -> "Rows":
        """The same table, on a new pool that leaves out superseded rows if this one is too full."""
        if self.pool_used[0] + cells <= len(self.pool_columns):
            return self
        ends = np.cumsum(lengths := self.changed_spans[:, 1] - self.changed_spans[:, 0])
        used = int(lengths.sum())
        columns = np.empty(2 * (used + cells), np.int32)
        values = np.empty(len(columns), self.pool_values.dtype)
        _gather(self, self.changed, columns, values)
        return self._replace(
            changed_spans=np.column_stack((ends - lengths, ends)),
            pool_columns=columns,
            pool_values=values,
            pool_used=np.array([used], np.int64),
        )


class Cells(NamedTuple):
    """Where the values of one row are. `value` reads them."""

    small: Bytes
    values: Values
    large: Offsets
    columns: Ids
    row: int


@inlined
def weight(count: float, scale: int) -> float:
    """What an edge weighs: its count, or log(1 + count)."""
    if scale == RAW:
        return count * 1.0
    whole = int(count)
    return _LOG1P[whole] if whole < len(_LOG1P) and whole == count else math.log1p(count)


@borrowing
def search(ordered: Integers, wanted: int) -> int:
    """The first place that holds `wanted` or more."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def _is_changed(table: Rows, index: int) -> bool:
    return index >> 3 < len(table.changed_bits) and table.changed_bits[index >> 3] >> (index & 7) & 1 == 1


@inlined
def span(table: Rows, index: int) -> tuple[bool, int, int]:
    """Whether a row is in the pool, and where its cells start and end."""
    if _is_changed(table, index):
        place = search(table.changed, wide(index))
        return True, table.changed_spans[place, 0], table.changed_spans[place, 1]
    base, start, end = table.base, 0, 0
    if index + 1 < len(base.indptr):
        start, end = wide(base.indptr[np.uint64(index)]), wide(base.indptr[np.uint64(index + 1)])
    return False, start, end + min(wide(base.columns[np.uint64(end - 1)]), 0) if end > start else end


@inlined
def row(table: Rows, index: int) -> tuple[Ids, Cells]:
    """The columns of one row, and its cells."""
    in_pool, start, end = span(table, index)
    base = table.base
    if in_pool:
        columns, small, values = table.pool_columns[start:end], base.small[:0], table.pool_values[start:end]
    else:
        columns, small = base.columns[start:end], base.small[start:end]
        values = base.values if len(small) else base.values[start:end]
    return columns, Cells(small, values, base.large, columns, wide(index))


@inlined
def value(cells: Cells, place: int) -> int:
    """That of a row's cell. In a table of floats it is one."""
    if not len(cells.small):
        return cells.values[np.uint64(place)] + 0  # type: ignore[no-any-return]
    count = wide(cells.small[np.uint64(place)])
    return (
        count if count < LARGE else cells.values[search(cells.large, cells.row << 32 | cells.columns[place])]
    )


@inlined
def added_up(cells: Cells, scale: int) -> float:
    """The total weight of a row, from its cells."""
    whole = 0.0
    for place in range(len(cells.columns)):
        whole += weight(value(cells, place), scale)
    return whole


@inlined
def total(table: Rows, index: int, scale: int) -> float:
    """The total weight of one row."""
    if _is_changed(table, index):
        return float(table.changed_totals[search(table.changed, wide(index)), scale])
    columns, cells = row(table, index)
    if len(columns) <= table.short:
        return added_up(cells, scale)
    long = table.base.long  # the commonest words come first, so their rows are found at once
    place = wide(index) if index < len(long) and long[index] == index else search(long, wide(index))
    return float(table.base.totals[place, scale])


@inlined
def expect_span(table: Rows, index: int) -> None:
    """Rows lie far apart, and waiting for each in turn is most of a search. Call this well before `row`."""
    prefetch(table.base.indptr, index)


@inlined
def expect_columns(table: Rows, index: int) -> None:
    """Call this between `expect_span` and `row`."""
    prefetch(table.base.columns, wide(table.base.indptr[min(index, len(table.base.indptr) - 1)]))


@inlined
def expect_weights(table: Rows, index: int) -> None:
    """Likewise, for the row's values and its `total`."""
    prefetch(table.base.small, wide(table.base.indptr[min(index, len(table.base.indptr) - 1)]))


def _ids(indexes: Integers) -> Ids:
    return np.ascontiguousarray(indexes, np.int32)


def _with_pairs(old: Values, gaps: Offsets, places: Offsets, new: Values) -> Values:
    """Widen a two-column array at `gaps` and set `places`. NumPy moves a pair far faster as one item."""
    merged = np.insert(old.view(np.complex128).ravel(), gaps, 0).view(old.dtype).reshape(-1, 2)
    merged[places] = new
    return merged


@borrowing
def _merge(
    table: Rows, touched: Ids, bounds: Offsets, columns: Ids, values: Floats, spans: Offsets, totals: Floats
) -> float:
    """Write each touched row, with its changes, at the end of the pool. Returns the largest value."""
    out, largest = table.pool_used[0], 0.0
    for index in range(len(touched)):
        old_columns, old_cells = row(table, touched[index])
        old, new, end = 0, bounds[index], bounds[index + 1]
        spans[index, 0], raw, logs = out, 0.0, 0.0
        while old < len(old_columns) or new < end:
            if new == end or (old < len(old_columns) and old_columns[old] < columns[new]):
                column, amount = old_columns[old], float(value(old_cells, old))
                old += 1
            else:
                column, amount = columns[new], values[new]
                new += 1
                if old < len(old_columns) and old_columns[old] == column:
                    amount += value(old_cells, old)
                    old += 1
                largest = max(largest, amount)
            if amount != 0:
                table.pool_columns[out], table.pool_values[out] = column, amount
                out, raw, logs = out + 1, raw + amount, logs + weight(abs(amount), LOG)
        spans[index, 1], totals[index, RAW], totals[index, LOG] = out, raw, logs
    table.pool_used[0] = out
    return largest


@borrowing
def _span(table: Rows, index: int) -> tuple[bool, int, int]:
    return span(table, index)


@borrowing
def _lengths(table: Rows, indexes: Ids, lengths: Offsets) -> None:
    for place in range(len(indexes)):
        lengths[place] = len(row(table, indexes[place])[0])


@borrowing
def _at(table: Rows, indexes: Ids, wanted: Ids, found: Floats) -> None:
    for place in range(len(indexes)):
        columns, cells = row(table, indexes[place])
        cell = search(columns, wide(wanted[place]))
        found[place] = value(cells, cell) if cell < len(columns) and columns[cell] == wanted[place] else 0


@borrowing
def _totals(table: Rows, indexes: Ids, scale: int, sums: Floats) -> None:
    for place in range(len(indexes)):
        sums[place] = total(table, indexes[place], scale)


@borrowing
def _gather(table: Rows, indexes: Ids, columns: Ids, values: Values) -> None:
    out = 0
    for place in range(len(indexes)):
        row_columns, cells = row(table, indexes[place])
        for cell in range(len(row_columns)):
            columns[out], values[out] = row_columns[cell], value(cells, cell)
            out += 1
