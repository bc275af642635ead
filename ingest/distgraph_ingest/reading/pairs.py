"""Read a file of pairs or ratings, and note how it was saved, so that it can be written back the same way."""

import codecs
import math
import re
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from distgraph_ingest.errors import InputError, excerpt, place
from distgraph_ingest.reading.files import (
    File,
    Upload,
    check_encoding,
    decoded,
    decoder,
    origin_of,
    read_chunks,
    whole,
)
from distgraph_ingest.reading.tables import DELIMITERS, Heads, Row, body, read_rows

MAX_PAIRS_FILE = 1 << 29  # bytes

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_MAYBE_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
# A number that surely has a decimal mark: not 12.345, nor the date 01.02.
_DECIMAL = re.compile(r"\s*[+\-−]?(?![1-9]\d{0,2}[.,]\d{3}\s*$|0\d)\d*([.,])\d+\s*")
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}


class Dialect(NamedTuple):
    """How a table was saved, beyond its delimiter."""

    encoding: str
    byte_order_mark: bytes
    line_end: str
    decimal_mark: str


@dataclass(frozen=True)
class Table(Heads):
    """A file of pairs. `rows` has the blank ones too, but for those at the end."""

    rows: list[Row]
    source: int
    target: int
    dialect: Dialect

    @property
    def filled(self) -> list[Row]:
        return [row for row in self.rows if not row.is_blank]

    def numbers(self, column: int) -> list[float]:
        """A column of the `filled` rows as numbers, written with a decimal point or a decimal comma."""
        cells = [normalize("NFKC", row.cells[column]).strip().replace("−", "-") for row in self.filled]
        decimal_comma = any("," in cell and not _MAYBE_GROUPED.fullmatch(cell) for cell in cells)
        values = []
        for row, cell in zip(self.filled, cells, strict=True):
            where = f'{place(self.origin, row.line)}: "{excerpt(cell)}" in column "{self.columns[column]}"'
            if not _NUMBER.fullmatch(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
                raise InputError(f"{where} is not a number; write one such as 3.5, or remove the row")
            if _MAYBE_GROUPED.fullmatch(cell.replace(".", ",")) and ("," in cell) != decimal_comma:
                raise InputError(
                    f"{where} could have a decimal mark or a thousands separator; "
                    "write the column with decimal points and no separators"
                )
            values.append(value)
        return values


def held(file: File) -> Upload:
    """A table's bytes, which can be read twice, as a pipe's cannot."""
    origin = origin_of(file)
    name = re.sub(r"(?i)\.(gz|xz|bz2)$", "", origin)  # they are unpacked already
    return Upload(name, b"".join(whole(read_chunks(file), origin, MAX_PAIRS_FILE, "split it")))


def read_pairs(
    file: File, *, encoding: str = "utf-8", source_column: str | None = None, target_column: str | None = None
) -> Table:
    """Cells are kept exactly as written. A file with no header must start with two words and their rating."""
    check_encoding(encoding)
    origin, source, target = origin_of(file), source_column or "source", target_column or "target"
    data = held(file)[1]
    text = "".join(decoded([data] if data else [], encoding, origin))
    heads, found = read_rows([text], origin, [source, target])
    if (
        heads.column(source) is None
        and not (source_column or target_column)
        and (guessed := _headless(text, origin))
    ):
        heads = guessed
        lines = text.split("\n")
        found = body([line.strip() for line in lines] if heads.delimiter == " " else lines, heads, 1)
    indexes = heads.require(source, "--source-column"), heads.require(target, "--target-column")
    rows = list(found)
    while rows and rows[-1].is_blank:
        rows.pop()
    mark = next((mark for mark in _MARKS if data.startswith(mark) and "32" not in encoding), b"")
    line_end = "\r\n" if "\r\n" in decoder(encoding).decode(data[:10_000], False) else "\n"
    dialect = Dialect(_MARKS.get(mark, encoding), mark, line_end, _decimal_mark(rows, heads.delimiter))
    return Table(origin, heads.columns, heads.delimiter, rows, *indexes, dialect)


def _headless(text: str, origin: str) -> Heads | None:
    """The columns of a file as MEN and SimVerb are published: two words, and somewhere after them a number."""
    first = text.lstrip().partition("\n")[0].strip()
    for delimiter in (*DELIMITERS[:2], " ", ",") if re.search(r"\w \S+ [\d,.-]+$", first) else DELIMITERS:
        cells = first.split(None if delimiter == " " else delimiter)
        numeric = [at for at, cell in enumerate(cells) if _NUMBER.fullmatch(cell.strip())]
        if numeric and numeric[0] >= 2:
            columns = ["source", "target", *(f"column {at + 1}" for at in range(2, len(cells)))]
            columns[numeric[0]] = "score"
            return Heads(origin, columns, delimiter)
    return None


def _decimal_mark(rows: list[Row], delimiter: str) -> str:
    """That of most of the table's own numbers. With none, spreadsheets write semicolons where the mark is a comma."""
    marks = [found[1] for row in rows[:1000] for cell in row.cells if (found := _DECIMAL.fullmatch(cell))]
    if not marks:
        return "," if delimiter == ";" else "."
    return "," if marks.count(",") > marks.count(".") and delimiter != "," else "."
