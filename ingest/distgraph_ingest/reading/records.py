"""Read the files that hold a document in each row: tables, JSON and transcripts."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from distgraph_ingest.document import Document, Header
from distgraph_ingest.errors import InputError, excerpt, place
from distgraph_ingest.formats.elements import Content
from distgraph_ingest.formats.prose import paragraphs
from distgraph_ingest.reading.documents import checked_text, naming, new_document
from distgraph_ingest.reading.files import MAX_RECORD, whole
from distgraph_ingest.reading.json_rows import Number, json_rows
from distgraph_ingest.reading.metadata import Metadata, checked_id
from distgraph_ingest.reading.tables import name_key, no_column, read_rows
from distgraph_ingest.spool import spooled

ROW_FORMATS = ("csv", "jsonl", "json", "childes")
NUMBERED_ROW = re.compile(r"#row-\d+")  # how the id of a row that has none of its own ends

_MEANINGFUL = ("speaker", "time", "thread")

_Row = tuple[int, Mapping[str, Any]]  # a line, and the cells by column


class Columns(NamedTuple):
    """The columns that the user has named."""

    text: str | None
    id: str | None
    metadata: Sequence[str]


def row_documents(
    table: Header,
    fragments: Iterable[str],
    origin: str,
    columns: Columns,
    metadata: Metadata | None,
    notify: Callable[[str], None],
) -> Iterator[Document]:
    """A document for each row, with `metadata` under its own. A malformed file gives no row at all."""
    if table.format == "childes":
        rows, columns = _utterances(fragments, origin), Columns(None, None, ["role", "child_months"])
    elif table.format == "csv":
        rows = _cells(fragments, origin, columns)
    else:
        rows = json_rows(fragments, origin, columns.text or "text")
    picker = _Picker(table, origin, columns, metadata)
    with spooled(picker.document(number, *row) for number, row in enumerate(rows, 1)) as documents:
        absent = [name for name in columns.metadata if name_key(name) not in picker.found]
        if absent and documents.left and table.format != "childes":
            raise InputError(str(no_column(origin, absent[0], picker.found.values(), "--metadata-columns")))
        if left_out := [name for key, name in picker.found.items() if key and key not in picker.taken]:
            names = ",".join(excerpt(name, 30) for name in left_out[:20])
            notify(f"{origin}: left out the columns {names}; name any to keep with --metadata-columns")
        yield from documents


def _cells(fragments: Iterable[str], origin: str, columns: Columns) -> Iterator[_Row]:
    fragments = iter(fragments)
    if not (start := next(fragments, "")).strip():
        return
    header, rows = read_rows(chain([start], fragments), origin, [columns.text or "text", columns.id or "id"])
    header.require(columns.text or "text", "--text-column")
    for name in (columns.id or "id", "title", *_MEANINGFUL, *columns.metadata):
        header.column(name)  # which refuses two of one name
    for row in rows:
        if row.fault:
            raise InputError(f"{place(origin, row.line)}: {row.fault}")
        if not row.is_blank:
            yield row.line, dict(zip(header.columns, row.cells, strict=True))


def _utterances(fragments: Iterable[str], origin: str) -> Iterator[_Row]:
    text = "".join(whole(fragments, origin, MAX_RECORD, "split it"))
    lines = (number for number, line in enumerate(text.split("\n"), 1) if line.startswith("*"))
    with naming(origin):
        from distgraph_ingest.formats.childes import read_utterances

        utterances = list(read_utterances(text)) if text.strip() else []
    return ((next(lines, 1), {"text": said, **metadata}) for said, metadata in utterances)


class _Picker:
    """Takes a document's id, text, title and metadata from a row, and notes which columns there were."""

    def __init__(self, table: Header, origin: str, columns: Columns, metadata: Metadata | None) -> None:
        self._table, self._origin, self._columns, self._metadata = table, origin, columns, metadata or {}
        self._text, self._id = columns.text or "text", columns.id or "id"
        self._kept = [*_MEANINGFUL, *(name for name in columns.metadata if name_key(name) not in _MEANINGFUL)]
        self._lines: dict[str, int] = {}  # of each id
        self.taken = set(map(name_key, [self._text, self._id, "title", *self._kept]))
        self.found: dict[str, str] = {}  # each column's name, by its `name_key`

    def document(self, number: int, line: int, row: Mapping[str, Any]) -> Document:
        where = place(self._origin, line) + (f", object {number:,}" if line < number else "")
        keys = {name: name_key(name) for name in row}
        self.found.update((key, name) for name, key in keys.items() if key not in self.found)

        def cell(name: str, required_by: str | None = None) -> Any:
            found = [name] if name in row else [own for own, key in keys.items() if key == name_key(name)]
            if len(found) > 1:
                raise InputError(f'{where} has more than one "{name}" column; rename all but one')
            if not found and required_by:
                # Only a file whose first row lacks the text is no corpus at all.
                error = no_column(
                    self._origin if self._table.format == "csv" else where, name, row, required_by
                )
                raise error if number == 1 and name == self._text else InputError(str(error))
            return "" if not found or row[found[0]] is None else row[found[0]]

        text, own_id = cell(self._text, "--text-column"), cell(self._id, self._columns.id and "--id-column")
        metadata = dict(self._metadata)
        for name in self._kept:
            metadata |= _metadata(name, cell(name))
        title = cell("title") if name_key(self._text) != "title" else ""
        with naming(where):
            if type(text) is not str:
                raise InputError("the text is not a string")
            header = self._table._replace(
                id=self._document_id(own_id, number, line),
                format="prose",
                row=number if "thread" in metadata else 0,
            )
            content = Content(paragraphs([checked_text(text, "")]))
            document = new_document(
                header, content, f"{self._origin}, the row on line {line}", title, metadata
            )
        return document._replace(passages=list(document.passages))

    def _document_id(self, own: Any, number: int, line: int) -> str:
        """A row with no id of its own goes by its number."""
        if not isinstance(own, str):
            raise InputError("the id is neither a string nor a number")
        id = own.strip() or f"row-{number}"
        if id in self._lines:
            raise InputError(
                f'the id "{excerpt(id)}" is also on line {self._lines[id]}, and one row would replace '
                "the other. Make the ids distinct, or name another column with --id-column."
            )
        self._lines[id] = line
        return checked_id(f"{self._table.id}#{id}")


def _metadata(name: str, value: Any) -> dict[str, Any]:
    """An empty cell is no value, and a JSON object gives each of its own."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    value = _plain(value)
    return {} if value == "" else {name: value}


def _plain(value: Any) -> Any:
    if isinstance(value, Number):
        return json.loads(value) if len(value) < 100 else str(value)
    if isinstance(value, list):
        return [str(item) if isinstance(item, Number) else item for item in value]
    return value.strip() if isinstance(value, str) else value
