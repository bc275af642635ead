"""Write tables that a spreadsheet opens as they are meant, and read rows as people head them."""

import csv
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


def _cell(value: Any) -> Any:
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def by_column(row: Mapping[Any, Any]) -> dict[str, Any]:
    """A row's values, whatever the case of its keys and the spaces around them."""
    return {str(key).strip().lower(): value for key, value in row.items()}
