"""Read tables as spreadsheets save them: any of three delimiters, a title above the header, blank rows."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from typing import Any, NamedTuple

from distgraph_ingest.errors import InputError, NotProseError, excerpt
from distgraph_ingest.formats.lines import whole_lines
from distgraph_ingest.reading.files import MAX_RECORD

DELIMITERS = "\t;,"

_QUOTING = 'A cell that starts with " must end with one, and write any inside it twice.'
_HEADER_WITHIN = 50  # lines
_HEADER_HEIGHT = 10  # lines that a header's cells may span


def _own_csv() -> Any:
    """A second instance of Python's CSV parser. A cell may be a whole novel, and the limit is the module's own."""
    spec = find_spec("_csv")
    assert spec and spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    module.field_size_limit(MAX_RECORD)
    return module


_CSV = _own_csv()


@dataclass(frozen=True)
class Heads:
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


class Row(NamedTuple):
    """A cell for each column. A row that cannot be read has a `fault`, and whatever cells could be made of it."""

    line: int
    cells: list[str]
    fault: str = ""

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))


def read_rows(fragments: Iterable[str], origin: str, wanted: Sequence[str]) -> tuple[Heads, Iterator[Row]]:
    """The header, which is the first row to name the `wanted` columns, and each later row."""
    lines = whole_lines(fragments, origin, MAX_RECORD)
    top = list(islice(lines, _HEADER_WITHIN))
    keys = set(map(name_key, wanted))
    readings = [
        (index, delimiter, *_first_row(top[index : index + _HEADER_HEIGHT], delimiter))
        for index, line in enumerate(top)
        if line.strip()
        for delimiter in DELIMITERS
    ]
    if not readings:
        raise InputError(f"{origin} is empty; it needs a header row that names {' and '.join(wanted)}")

    def fit(reading: tuple[int, str, list[str], int]) -> tuple[int, bool, int, int]:
        """The more wanted names the better. With none, a line of one cell is likelier a title than a header."""
        index, _, cells, _ = reading
        named = len(keys.intersection(map(name_key, cells)))
        may_be_header = named > 0 or sum(map(bool, cells)) > 1
        # Ties go to the earlier line, and then to the delimiter that splits most.
        return named, may_be_header, -index, len(cells)

    index, delimiter, columns, height = max(readings, key=fit)
    heads = Heads(origin, [column.strip() for column in columns], delimiter)
    return heads, body(chain(top[index + height :], lines), heads, index + height + 1)


def body(lines: Iterable[str], heads: Heads, line: int) -> Iterator[Row]:
    """The rows of some lines, the first of which has this number."""
    width = len(heads.columns)
    remaining, waiting = iter(lines), deque[str]()
    taken: list[str] = []

    def take() -> Iterator[str]:  # the reader takes only the lines of one row
        while (text := waiting.popleft() if waiting else next(remaining, None)) is not None:
            taken.append(text)
            yield text + "\n"

    while True:
        taken.clear()
        fault = ""
        try:
            cells = next(
                _CSV.reader(take(), delimiter=heads.delimiter, skipinitialspace=True, strict=True), None
            )
        except _CSV.Error as error:
            cells = None
            if heads.delimiter != "\t":  # plain TSV has no quoting: there the marks belong to the text
                fault = f"the row is malformed ({error}). {_QUOTING}"
        if not taken:
            return
        if cells is None or _are_plain_rows(taken, heads):
            waiting.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].split(heads.delimiter)
        if any(map(str.strip, cells[width:])):
            advice = f"Put double quotes around a cell that holds {heads.delimiter!r}."
            fault = fault or f"the row has {len(cells)} cells and the header {width}. {advice}"
            cells[width - 1] = heads.delimiter.join(cells[width - 1 :])
        yield Row(line, cells[:width] + [""] * (width - len(cells)), fault)
        line += len(taken)


def _are_plain_rows(lines: list[str], heads: Heads) -> bool:
    """Whether what reads as one quoted cell is several full rows of TSV, in which a quotation opens and closes."""
    tabs = len(heads.columns) - 1
    is_possible = heads.delimiter == "\t" and tabs > 0 and len(lines) > 1
    return is_possible and all(line.count("\t") == tabs for line in lines if line)


def _first_row(lines: list[str], delimiter: str) -> tuple[list[str], int]:
    """Its cells, and how many lines they span."""
    options = {"delimiter": delimiter, "skipinitialspace": True}
    reader = _CSV.reader((line + "\n" for line in lines), strict=True, **options)
    try:
        return next(reader), reader.line_num
    except _CSV.Error:
        return next(_CSV.reader(lines[:1], **options)), 1


def name_key(name: str) -> str:
    """Column names match whatever their letter case and padding."""
    return " ".join(name.split()).casefold()


def no_column(origin: str, name: str, columns: Iterable[str], option: str) -> InputError:
    """The error for a column that is not there."""
    found = ", ".join(f'"{excerpt(column)}"' for column in islice(filter(None, columns), 20)) or "none"
    return NotProseError(
        f'{origin} has no "{name}" column; it has {found}. Rename one, or pass {option} NAME.'
    )
