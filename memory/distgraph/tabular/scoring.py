"""Score a table of pairs, from a file or a DataFrame, and give it back with the results as further columns."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from distgraph.errors import InputError
from distgraph.options import ROLES
from distgraph.results.scores import Relatedness
from distgraph.tabular.frames import column_of
from distgraph.tabular.spreadsheet import write_rows
from distgraph_ingest.reading.pairs import Table
from distgraph_ingest.reading.tables import Row

Triple = tuple[str, str, str]  # a source, a target, and a role or ""

_APPENDED = (
    *("measure", "score", "log_score", "activation", "distance", "unknown"),
    *("source_count", "target_count", "source_reading", "target_reading", "cut_short", "notes"),
)
_GAP = 'a side is missing; pandas reads words such as "null" as missing, unless it is given keep_default_na=False'


@dataclass
class BadRow:
    """A row that could not be scored, and why."""

    line: int
    error: str


@dataclass
class ScoredTable:
    """A file of pairs, with a result for each row that is not blank."""

    _table: Table
    results: list[Relatedness | BadRow]
    _has_norms: bool = False

    @property
    def encoding(self) -> str:
        return self._table.dialect.encoding

    def to_bytes(self) -> bytes:
        """The file as it was saved, with the results appended: its delimiter, decimal mark, encoding and blank rows."""
        table, dialect, results = self._table, self._table.dialect, iter(self.results)
        appended = _appended(self._has_norms)
        rows: list[list[Any]] = [[*table.columns, *_names(table.columns, (*appended, "error"))]]
        for row in table.rows:
            values = [None] * (len(appended) + 1) if row.is_blank else _row_values(next(results), appended)
            marked = (
                str(each).replace(".", dialect.decimal_mark) if isinstance(each, float) else each
                for each in values
            )
            rows.append([*row.cells, *marked])
        write_rows(text := io.StringIO(), rows, table.delimiter, dialect.line_end)
        return dialect.byte_order_mark + text.getvalue().encode(dialect.encoding, "backslashreplace")


def score_table(
    table: Table, score: Callable[[list[Triple]], Sequence[Relatedness | InputError]], has_norms: bool
) -> ScoredTable:
    """A row that cannot be used does not fail the others."""
    pairs = [row_pair(table, row) for row in table.filled]
    scored = iter(score([pair for pair in pairs if not isinstance(pair, InputError)]))
    results = (pair if isinstance(pair, InputError) else next(scored) for pair in pairs)
    return ScoredTable(
        table,
        [
            BadRow(row.line, f"line {row.line}: {result}") if isinstance(result, InputError) else result
            for row, result in zip(table.filled, results, strict=True)
        ],
        has_norms,
    )


def row_pair(table: Table, row: Row) -> Triple | InputError:
    """A row's source, target and role, or what is wrong with it."""
    role = "" if (column := table.column("role")) is None else row.cells[column].strip().lower()
    source, target = row.cells[table.source], row.cells[table.target]
    if row.fault:
        return InputError(row.fault)
    if not (source.strip() and target.strip()):
        return InputError(
            f"the {'target' if source.strip() else 'source'} is empty; fill it in, or remove the row"
        )
    if role not in ("", *ROLES):
        return InputError(f'"{role}" is not a role; use {", ".join(ROLES)}')
    return source, target, role


def score_frame(
    frame: Any,
    names: tuple[str, str],
    score: Callable[[list[Triple]], Sequence[Relatedness]],
    has_norms: bool,
) -> Any:
    """A copy of a pandas DataFrame, with the results appended. `names` are those of the sources and the targets."""
    columns = [
        column_of(frame, name, f"{side}_column")
        for name, side in zip(names, ("source", "target"), strict=True)
    ]
    chosen = frame[columns if (role := column_of(frame, "role")) is None else [*columns, role]]
    pairs = list(chosen.astype(object).fillna("").itertuples(index=False, name=None))
    is_whole = [all(str(side).strip() for side in pair[:2]) for pair in pairs]
    results, appended = iter(score(list(compress(pairs, is_whole)))), _appended(has_norms)
    gap = [_GAP if name == "notes" else None for name in appended]
    rows = [_values(next(results), appended) if whole else gap for whole in is_whole]
    return frame.assign(
        **{name: [row[at] for row in rows] for at, name in enumerate(_names(frame.columns, appended))}
    )


def _appended(has_norms: bool) -> tuple[str, ...]:
    return (*_APPENDED, "percentile", "source_zipf", "target_zipf") if has_norms else _APPENDED


def _names(columns: Sequence[Any], appended: Sequence[str]) -> list[str]:
    """Headers that overwrite none of the user's, such as a `score` column of ratings."""
    taken = {str(column).strip().lower() for column in columns}
    names = []
    for name in appended:
        while name in taken:
            name = f"distgraph_{name}"
        names.append(name)
    return names


def _row_values(result: Relatedness | BadRow, names: Sequence[str]) -> list[Any]:
    if isinstance(result, BadRow):
        return [*[None] * len(names), result.error]
    return [*_values(result, names), None]


def _values(result: Relatedness, names: Sequence[str]) -> list[Any]:
    joined = {"unknown": " ".join(result.unknown), "notes": ". ".join(result.notes)}
    return [joined.get(name, getattr(result, name)) for name in names]
