"""A sparse table of counts that is cheap to change and never changes under a reader.

Most rows lie in a CSR base, which may be mapped from disk. `plus` returns a new table that shares that base and
has the rows it touched written anew at the end of a pool. Values are whole numbers, so every sum is exact, in
any order, and what is added can be taken away.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from distgraph.arrays.kernels import borrowing, inlined, prefetch
from distgraph.arrays.types import Floats, Ids, Integers, Offsets, Values

RAW, LOG = 0, 1  # how a count becomes a weight; these index a row's totals

_LOG1P = np.log1p(np.arange(256.0))


class Counts(NamedTuple):
    """Amounts to add to cells, in any order; a cell may be named many times."""

    rows: Integers
    columns: Integers
    values: Values | float = 1.0


class Rows(NamedTuple):
    """Each row lists its non-zero cells in order of column. A row that was never written is empty."""

    indptr: Offsets
    columns: Ids
    values: Values
    totals: Floats  # a row's sum of RAW weights, and of LOG weights
    changed_bits: NDArray[np.uint8]
    changed: Ids  # sorted; `changed_spans` and `changed_totals` follow this order
    changed_spans: Offsets
    changed_totals: Floats
    pool_columns: Ids
    pool_values: Values
    pool_used: Offsets  # one number, shared by all tables on this pool, so that none overwrites another

    @classmethod
    def from_csr(cls, indptr: Offsets, columns: Ids, values: Values, totals: Floats | None = None) -> Self:
        """Wrap sorted CSR arrays. A part of a larger graph passes the `totals` of its full rows."""
        if totals is None:
            totals = np.empty((len(indptr) - 1, 2))
            _sum_rows(values, indptr[:-1], indptr[1:], totals)
        no_ids, no_spans = np.empty(0, np.int32), np.empty((0, 2), np.int64)
        overlay = (np.empty(0, np.uint8), no_ids, no_spans, np.empty((0, 2)), no_ids, values[:0].copy())
        return cls(indptr, columns, values, totals, *overlay, np.zeros(1, np.int64))

    @classmethod
    def of(cls, counts: Counts | None = None, dtype: DTypeLike = np.float64) -> Self:
        """A table of these counts alone."""
        rows, columns, values = _summed(counts or Counts(np.empty(0, np.int32), np.empty(0, np.int32)))
        return cls.from_csr(np.concatenate(([0], np.bincount(rows).cumsum())), columns, values.astype(dtype))

    @property
    def height(self) -> int:
        """One more than the last row that was ever written."""
        return max(len(self.indptr) - 1, int(self.changed[-1]) + 1 if len(self.changed) else 0)

    def plus(self, counts: "Counts | Rows", sign: int = 1) -> "Rows":
        """This table with counts added or taken away, at the cost of the rows that they touch."""
        if isinstance(counts, Rows):
            if not self.height and sign == 1:
                return counts
            counts = Counts(*counts.gather(np.arange(counts.height)))
        if not len(counts.rows):
            return self
        if not self.height and sign == 1:
            return self.of(counts, self.values.dtype)
        rows, columns, values = _summed(counts)
        firsts = _run_starts(rows)
        touched = rows[firsts]
        table = self._with_room(int(self.lengths(touched).sum()) + len(columns))
        spans, totals = np.empty((len(touched), 2), np.int64), np.empty((len(touched), 2))
        _merge(table, touched, np.append(firsts, len(rows)), columns, values * sign, spans)
        _sum_rows(table.pool_values, spans[:, 0].copy(), spans[:, 1].copy(), totals)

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

    def row(self, index: int) -> tuple[Ids, Values]:
        """The columns and values of one row. Kernels call the function `row` instead."""
        place = int(self.changed.searchsorted(np.int32(index)))
        if place < len(self.changed) and self.changed[place] == index:
            start, end = self.changed_spans[place]
            return self.pool_columns[start:end], self.pool_values[start:end]
        start, end = self.indptr[index : index + 2] if index + 1 < len(self.indptr) else (0, 0)
        return self.columns[start:end], self.values[start:end]

    def column(self, indexes: Integers, column: int) -> Floats:
        """The value that each of these rows has in one column."""
        values = np.empty(len(indexes))
        _column(self, _ids(indexes), column, values)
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
        columns, values = (
            np.empty(2 * (used + cells), np.int32),
            np.empty(2 * (used + cells), self.values.dtype),
        )
        _gather(self, self.changed, columns, values)
        return self._replace(
            changed_spans=np.column_stack((ends - lengths, ends)),
            pool_columns=columns,
            pool_values=values,
            pool_used=np.array([used], np.int64),
        )


@inlined
def weight(count: float, scale: int) -> float:
    """What an edge weighs: its count, or log(1 + count)."""
    if scale == RAW:
        return count * 1.0
    whole = int(count)
    return _LOG1P[whole] if whole < len(_LOG1P) and whole == count else math.log1p(count)


@inlined
def _is_changed(table: Rows, index: int) -> bool:
    return index >> 3 < len(table.changed_bits) and table.changed_bits[index >> 3] >> (index & 7) & 1 == 1


@borrowing
def search(ids: Ids, wanted: int) -> int:
    """The first place in sorted `ids` that holds `wanted` or more."""
    low, high = 0, len(ids)
    while low < high:
        middle = (low + high) >> 1
        if ids[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def row(table: Rows, index: int) -> tuple[Ids, Values]:
    """The columns and values of one row."""
    columns, values, start, end = table.columns, table.values, 0, 0
    if _is_changed(table, index):
        place = search(table.changed, np.int64(index))  # type: ignore[arg-type]
        columns, values = table.pool_columns, table.pool_values
        start, end = table.changed_spans[place, 0], table.changed_spans[place, 1]
    elif index + 1 < len(table.indptr):
        start, end = table.indptr[index], table.indptr[index + 1]
    return columns[start:end], values[start:end]


@inlined
def total(table: Rows, index: int, scale: int) -> float:
    """The total weight of one row."""
    if _is_changed(table, index):
        place = search(table.changed, np.int64(index))  # type: ignore[arg-type]
        return float(table.changed_totals[place, scale])
    return table.totals[index, scale] if index < len(table.totals) else 0.0


@inlined
def expect_span(table: Rows, index: int) -> None:
    """Rows lie far apart, and waiting for each in turn is most of a search. Call this well before `row`."""
    prefetch(table.indptr, index)


@inlined
def expect_columns(table: Rows, index: int) -> None:
    """Call this between `expect_span` and `row`."""
    prefetch(table.columns, table.indptr[min(index, len(table.indptr) - 1)])


@inlined
def expect_weights(table: Rows, index: int) -> None:
    """Likewise, for the row's values and its `total`."""
    prefetch(table.values, table.indptr[min(index, len(table.indptr) - 1)])
    prefetch(table.totals, 2 * index)


def _ids(indexes: Integers) -> Ids:
    return np.ascontiguousarray(indexes, np.int32)


def _run_starts(ordered: Integers) -> Offsets:
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)


def _summed(counts: Counts) -> tuple[Ids, Ids, Floats]:
    """Each cell once, in order of row and column."""
    cells = counts.rows.astype(np.int64)
    cells <<= 32
    cells |= counts.columns
    if isinstance(counts.values, np.ndarray):
        values = counts.values[cells.argsort()]
        cells.sort()
        firsts = _run_starts(cells)
        values = np.add.reduceat(values, firsts, dtype=np.float64) if len(cells) else np.empty(0)
    else:
        cells.sort()
        firsts = _run_starts(cells)
        values = np.diff(firsts, append=len(cells)) * float(counts.values)
    cells = cells[firsts]
    return (cells >> 32).astype(np.int32), cells.astype(np.int32), values


def _with_pairs(
    old: NDArray[np.generic], gaps: Offsets, places: Offsets, new: NDArray[np.generic]
) -> NDArray:  # type: ignore[type-arg]
    """Widen a two-column array at `gaps` and set `places`. NumPy moves a pair far faster as one item."""
    merged = np.insert(old.view(np.complex128).ravel(), gaps, 0).view(old.dtype).reshape(-1, 2)
    merged[places] = new
    return merged


@borrowing
def _sum_rows(values: Floats, starts: Offsets, ends: Offsets, totals: Floats) -> None:
    for index in range(len(starts)):
        raw = logs = 0.0
        for cell in range(starts[index], ends[index]):
            raw += values[cell]
            logs += weight(abs(values[cell]), LOG)
        totals[index, RAW], totals[index, LOG] = raw, logs


@borrowing
def _merge(table: Rows, touched: Ids, bounds: Offsets, columns: Ids, values: Floats, spans: Offsets) -> None:
    """Write each touched row, with its changes, at the end of the pool."""
    out = table.pool_used[0]
    for index in range(len(touched)):
        old_columns, old_values = row(table, touched[index])
        old, new, end = 0, bounds[index], bounds[index + 1]
        spans[index, 0] = out
        while old < len(old_columns) or new < end:
            if new == end or (old < len(old_columns) and old_columns[old] < columns[new]):
                column, value = old_columns[old], old_values[old]
                old += 1
            else:
                column, value = columns[new], values[new]
                new += 1
                if old < len(old_columns) and old_columns[old] == column:
                    value += old_values[old]
                    old += 1
            if value != 0:
                table.pool_columns[out], table.pool_values[out] = column, value
                out += 1
        spans[index, 1] = out
    table.pool_used[0] = out


@borrowing
def _lengths(table: Rows, indexes: Ids, lengths: Offsets) -> None:
    for place in range(len(indexes)):
        lengths[place] = len(row(table, indexes[place])[0])


@borrowing
def _column(table: Rows, indexes: Ids, column: int, found: Floats) -> None:
    for place in range(len(indexes)):
        columns, values = row(table, indexes[place])
        cell = search(columns, column)
        found[place] = values[cell] if cell < len(columns) and columns[cell] == column else 0


@borrowing
def _totals(table: Rows, indexes: Ids, scale: int, sums: Floats) -> None:
    for place in range(len(indexes)):
        sums[place] = total(table, indexes[place], scale)


@borrowing
def _gather(table: Rows, indexes: Ids, columns: Ids, values: Floats) -> None:
    out = 0
    for place in range(len(indexes)):
        row_columns, row_values = row(table, indexes[place])
        for cell in range(len(row_columns)):
            columns[out], values[out] = row_columns[cell], row_values[cell]
            out += 1
