"""Write tables that a spreadsheet opens as they are meant, and read rows as people head them."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-](\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?\s*%?\s*|-inf")


def write_rows(
    file: TextIO, rows: Iterable[Iterable[Any]], delimiter: str = ",", line_end: str = "\n"
) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. None is an empty cell."""
    csv.writer(file, delimiter=delimiter, lineterminator=line_end).writerows(map(_cell, row) for row in rows)


def to_csv(results: Any) -> str:
    """A list of results as a flat table; or one result, by its `rows` if it has those. No results give no text."""
    rows = results.rows() if callable(getattr(results, "rows", None)) else results
    rows = [vars(row) for row in (rows if isinstance(rows, list) else [rows])]
    write_rows(text := io.StringIO(), [rows[0], *(map(_flat, row.values()) for row in rows)] if rows else [])
    return text.getvalue()


def _flat(value: Any) -> Any:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_flat(item)}" for key, item in value.items())
    return "; ".join(map(str, value)) if isinstance(value, list) else value


def _cell(value: Any) -> Any:
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def by_column(row: Mapping[Any, Any]) -> dict[str, Any]:
    """A row's values, whatever the case of its keys and the spaces around them."""
    return {str(key).strip().lower(): value for key, value in row.items()}
