"""Score a table of pairs, from a file or a DataFrame, and give it back with the results as further columns."""

from collections.abc import Callable, Sequence
from typing import Any, TextIO

from distgraph.errors import InputError
from distgraph.options import ROLES
from distgraph.results.scores import Relatedness
from distgraph.tabular.spreadsheet import write_rows
from distgraph_ingest.reading.tables import Table

Scoring = Callable[[list[tuple[str, str, str]]], Sequence[Relatedness]]

_APPENDED = (
    *("measure", "score", "log_score", "activation", "distance", "unknown"),
    *("source_count", "target_count", "source_reading", "target_reading", "cut_short"),
)


def table_pairs(table: Table) -> list[tuple[str, str, str]]:
    """The source, target and role of each row. A row that cannot be scored is refused by its line."""
    role = table.column("role")
    pairs = [
        (row[table.source], row[table.target], "" if role is None else row[role].strip().lower())
        for row in table.rows
    ]
    for line, pair in zip(table.lines, pairs, strict=True):
        for name, text in zip(("source", "target"), pair, strict=False):
            if not text.strip():
                raise InputError(
                    f"{table.origin}, line {line}: the {name} is empty; fill it in, or remove the row"
                )
        if pair[2] not in ("", *ROLES):
            raise InputError(
                f'{table.origin}, line {line}: "{pair[2]}" is not a role; use {", ".join(ROLES)}'
            )
    return pairs


def write_scored(file: TextIO, table: Table, results: Sequence[Relatedness]) -> None:
    """Write the table's own rows and columns, with its delimiter, and then the results."""
    rows = ([*row, *_values(result)] for row, result in zip(table.rows, results, strict=True))
    write_rows(file, [[*table.columns, *_names(table.columns)], *rows], table.delimiter)


def score_frame(frame: Any, score: Scoring) -> Any:
    """A copy of a pandas DataFrame, with the results appended."""
    columns = {str(column).strip().lower(): column for column in frame.columns}
    for name in ("source", "target"):
        if name not in columns:
            raise InputError(
                f'the DataFrame has no "{name}" column; it has {", ".join(map(str, frame.columns))}'
            )
        if frame[columns[name]].isna().any():
            raise InputError(
                f'the "{name}" column has a missing value. pandas reads words such as "null" as missing, '
                "unless it is given keep_default_na=False."
            )
    chosen = frame[[columns[name] for name in ("source", "target", "role") if name in columns]]
    rows = list(
        map(_values, score(list(chosen.astype(object).fillna("").itertuples(index=False, name=None))))
    )
    return frame.assign(**{name: [row[at] for row in rows] for at, name in enumerate(_names(frame.columns))})


def _names(columns: Sequence[Any]) -> list[str]:
    """Headers that overwrite none of the user's, such as a `score` column of ratings."""
    taken = {str(column).strip().lower() for column in columns}
    names = []
    for name in _APPENDED:
        while name in taken:
            name = f"distgraph_{name}"
        names.append(name)
    return names


def _values(result: Relatedness) -> list[Any]:
    return [" ".join(result.unknown) if name == "unknown" else getattr(result, name) for name in _APPENDED]
