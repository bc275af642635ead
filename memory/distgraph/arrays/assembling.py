"""Make tables from any number of counts, in bounded memory.

Each batch of counts is sorted and set aside as a *run*. The runs are then cut at the same cells, into slices that are
small enough to sort together, and those give the table from its first row to its last.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

import numpy as np

from distgraph.arrays.counts import LARGEST, Counts, Holding, Sums, check_fits, gathered, summed
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.rows import LARGE, LOG, RAW, SHORT, Base, Rows, added_up, row
from distgraph.arrays.spill import Column, Spill
from distgraph.arrays.types import Floats, Ids

_SLICE = 1 << 20  # cells, or rows
_SAMPLE = 256  # every so many cells of a run show where to cut it
_MOST_CELLS = np.iinfo(np.uint32).max


def assembled(
    counts: Iterable[tuple[str, Counts]], holdings: Mapping[str, Holding], spill: Spill
) -> dict[str, Rows]:
    """Each of `counts` comes with the name of its table."""
    runs = {name: _Runs(spill, holding) for name, holding in holdings.items()}
    for name, own in counts:
        runs[name].add(summed(own))
    return {name: _table(runs.pop(name).slices(), holding, spill) for name, holding in holdings.items()}


def table_of(counts: Counts | None = None, holding: Holding = "floats") -> Rows:
    """A table of these counts alone, in RAM."""
    return _table([summed(counts)] if counts else [], holding, Spill())


def changed(tables: Mapping[str, Rows], counts: Iterable[tuple[str, Counts]], sign: int) -> dict[str, Rows]:
    """The same tables, with counts added or taken away."""
    tables = dict(tables)
    for name, own in counts:
        tables[name] = tables[name].plus(own, sign)
    return tables


class _Runs:
    def __init__(self, spill: Spill, holding: Holding) -> None:
        self._holding = holding
        self._cells, self._values = Column(spill, np.int64), Column(spill, _type(holding))
        self._ends = [0]
        self._samples = [np.empty(0, np.int64)]

    def add(self, sums: Sums) -> None:
        _check_values(sums, self._holding)
        self._cells.append(sums.cells)
        self._values.append(sums.values)
        self._ends.append(self._cells.size)
        self._samples.append(sums.cells[::_SAMPLE].copy())

    def slices(self) -> Iterator[Sums]:
        cells, values = self._cells.finish(), self._values.finish()
        cuts = np.sort(np.concatenate(self._samples))[:: max(_SLICE // _SAMPLE, 1)]
        bounds = [
            [*(start + cells[start:end].searchsorted(cuts)), end] for start, end in pairwise(self._ends)
        ]
        for at in range(len(cuts)):
            spans = [slice(own[at], own[at + 1]) for own in bounds]
            yield gathered(*(np.concatenate([array[span] for span in spans]) for array in (cells, values)))


def _table(slices: Iterable[Sums], holding: Holding, spill: Spill) -> Rows:
    types = np.uint32, np.int32, np.uint8, _type(holding), np.int64
    indptr, columns, small, values, large = own = [Column(spill, each) for each in types]
    for sums in slices:
        if not sums.values.all():
            sums = Sums(*(part[sums.values != 0] for part in sums))
        if not len(sums.cells):
            continue
        _check_values(sums, holding)
        check_fits("the size of a table", columns.size + len(sums.cells), _MOST_CELLS)
        # The start of every row that has none yet, up to this slice's last.
        lengths = np.bincount(np.maximum(sums.rows - (indptr.size - 1), 0))
        indptr.append(columns.size + lengths.cumsum()[:-1])
        columns.append(sums.columns)
        if holding == "counts":
            small.append(np.minimum(sums.values, LARGE))
            large.append(sums.cells[is_large := sums.values >= LARGE])
            values.append(sums.values[is_large])
        else:
            values.append(sums.values)
    indptr.append(np.array([columns.size]))
    return _with_totals(
        Base._make([*(each.finish() for each in own), np.empty(0, np.int32), np.empty((0, 2))])
    )


def _with_totals(base: Base) -> Rows:
    long = np.concatenate(
        [
            start + np.flatnonzero(np.diff(base.indptr[start : start + _SLICE + 1]) > SHORT)
            for start in range(0, len(base.indptr), _SLICE)
        ]
    ).astype(np.int32)
    table = Rows.over(base._replace(long=long, totals=np.empty((len(long), 2))))
    add_up(table, long, table.base.totals)
    return table


@borrowing
def add_up(table: Rows, indexes: Ids, totals: Floats) -> None:
    """Work out the totals of some rows."""
    for place in range(len(indexes)):
        cells = row(table, indexes[place])[1]
        totals[place, RAW], totals[place, LOG] = added_up(cells, RAW), added_up(cells, LOG)


def _type(holding: Holding) -> type[np.number]:
    return np.float64 if holding == "floats" else np.int32


def _check_values(sums: Sums, holding: Holding) -> None:
    if holding != "floats":
        check_fits("a count", sums.values.max(initial=0), LARGEST)
