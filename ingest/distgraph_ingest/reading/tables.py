"""Read tables as spreadsheets save them: any of three delimiters, a title above the header, blank rows."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec, module_from_spec
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

from distgraph_ingest.errors import InputError, excerpt, place
from distgraph_ingest.reading.files import MAX_RECORD, origin_of, read_fragments, whole_lines

_DELIMITERS = "\t;,"
_HEADER_WITHIN = 50  # lines
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_MAYBE_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def _own_csv() -> Any:
    """A second instance of Python's CSV parser. A cell may be a whole novel, and the limit is the module's own."""
    spec = find_spec("_csv")
    assert spec and spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    module.field_size_limit(MAX_RECORD)
    return module


_CSV = _own_csv()


@dataclass(frozen=True)
class Header:
    """The column names of a table, as written, and how its cells are separated."""

    origin: str
    columns: list[str]
    delimiter: str

    def column(self, name: str) -> int | None:
        """The index of a column, in any letter case."""
        found = [index for index, column in enumerate(self.columns) if name_key(column) == name_key(name)]
        if len(found) > 1:
            found = [index for index in found if self.columns[index] == name]
            if len(found) != 1:
                raise InputError(f'{self.origin} has more than one "{name}" column; rename all but one')
        return found[0] if found else None

    def require(self, name: str, option: str) -> int:
        """The index of a column that must be there, and that the command line names with `option`."""
        if (index := self.column(name)) is None:
            raise no_column(self.origin, name, self.columns, option)
        return index


@dataclass(frozen=True)
class Table(Header):
    """A file of pairs. Every row has a cell for each column, and `lines` says where each row starts."""

    rows: list[list[str]]
    lines: list[int]
    source: int
    target: int

    def numbers(self, column: int) -> list[float]:
        """A column as numbers, written with a decimal point or a decimal comma."""
        cells = [normalize("NFKC", row[column]).strip().replace("−", "-") for row in self.rows]
        decimal_comma = any("," in cell and not _MAYBE_GROUPED.fullmatch(cell) for cell in cells)
        values = []
        for line, cell in zip(self.lines, cells, strict=True):
            where = f'{place(self.origin, line)}: "{excerpt(cell)}" in column "{self.columns[column]}"'
            if not _NUMBER.fullmatch(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
                raise InputError(f"{where} is not a number; write one such as 3.5, or remove the row")
            if _MAYBE_GROUPED.fullmatch(cell.replace(".", ",")) and ("," in cell) != decimal_comma:
                raise InputError(
                    f"{where} could have a decimal mark or a thousands separator; "
                    "write the column with decimal points and no separators"
                )
            values.append(value)
        return values


def read_pairs(
    path: str | Path,
    *,
    encoding: str = "utf-8",
    source_column: str | None = None,
    target_column: str | None = None,
) -> Table:
    """Read a file of pairs or ratings; `-` is standard input. Cells are kept exactly as written."""
    fragments = read_fragments(path, encoding)
    return _pairs(fragments, origin_of(path), source_column or "source", target_column or "target")


def pairs_from_text(text: str) -> Table:
    """Read the contents of such a file."""
    return _pairs(
        [StringIO(text.removeprefix("\ufeff"), newline=None).read()], "the table", "source", "target"
    )


def _pairs(fragments: Iterable[str], origin: str, source: str, target: str) -> Table:
    header, body = read_rows(fragments, origin, [source, target])
    indexes = header.require(source, "--source-column"), header.require(target, "--target-column")
    numbered = list(body)
    rows, lines = [row for _, row in numbered], [line for line, _ in numbered]
    return Table(header.origin, header.columns, header.delimiter, rows, lines, *indexes)


def read_rows(
    fragments: Iterable[str], origin: str, wanted: Sequence[str]
) -> tuple[Header, Iterator[tuple[int, list[str]]]]:
    """The header, which is the first line to name the `wanted` columns, and each later row with its line."""
    lines = whole_lines(fragments, origin, MAX_RECORD)
    top = list(islice(lines, _HEADER_WITHIN))
    keys = set(map(name_key, wanted))
    readings = [
        (index, delimiter, next(_CSV.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for index, line in enumerate(top)
        if line.strip()
        for delimiter in _DELIMITERS
    ]
    if not readings:
        raise InputError(f"{origin} is empty; it needs a header row that names {' and '.join(wanted)}")

    def fit(reading: tuple[int, str, list[str]]) -> tuple[int, bool, int, int]:
        """The more wanted names the better. With none, a line of one cell is likelier a title than a header."""
        index, _, cells = reading
        named = len(keys.intersection(map(name_key, cells)))
        may_be_header = named > 0 or sum(map(bool, cells)) > 1
        return (
            named,
            may_be_header,
            -index,
            len(cells),
        )  # then the earlier line, and the delimiter that splits it most

    index, delimiter, columns = max(readings, key=fit)
    header = Header(origin, [column.strip() for column in columns], delimiter)
    return header, _body(chain(top[index + 1 :], lines), header, index + 1)


def _body(lines: Iterable[str], header: Header, above: int) -> Iterator[tuple[int, list[str]]]:
    width = len(header.columns)
    for line, row in _cells(iter(lines), header, above + 1):
        if any(map(str.strip, row[width:])):
            raise InputError(
                f"{place(header.origin, line)}: the row has {len(row)} cells and the header {width}. "
                f"Put double quotes around a cell that holds {header.delimiter!r}."
            )
        if any(map(str.strip, row)):
            yield line, row[:width] + [""] * (width - len(row))


def _cells(lines: Iterator[str], header: Header, line: int) -> Iterator[tuple[int, list[str]]]:
    for first in lines:
        row_lines = (text + "\n" for text in chain([first], lines))  # the reader takes only what it needs
        reader = _CSV.reader(row_lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        try:
            yield line, next(reader)
        except _CSV.Error as error:
            if header.delimiter != "\t" or reader.line_num > 1:
                raise InputError(
                    f"{place(header.origin, line)}: the row is malformed ({error}). "
                    'A cell that starts with " must end with one, and write any inside it twice.'
                ) from error
            yield line, first.split("\t")  # plain TSV has no quoting: these marks belong to the text
        line += reader.line_num


def name_key(name: str) -> str:
    """Column names match whatever their letter case and padding."""
    return " ".join(name.split()).casefold()


def no_column(origin: str, name: str, columns: Iterable[str], option: str) -> InputError:
    """The error for a column that is not there."""
    found = ", ".join(f'"{excerpt(column)}"' for column in islice(filter(None, columns), 20)) or "none"
    return InputError(f'{origin} has no "{name}" column; it has {found}. Rename one, or pass {option} NAME.')
