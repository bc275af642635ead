"""Read the files that hold a document in each row: JSON Lines and CSV."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from distgraph_ingest.errors import InputError, place
from distgraph_ingest.reading.files import MAX_RECORD, whole_lines
from distgraph_ingest.reading.tables import name_key, no_column, read_rows


class Record(NamedTuple):
    """A row. `id` is empty if it has none."""

    line: int
    id: str
    text: str


def csv_records(
    fragments: Iterable[str], origin: str, text_column: str | None, id_column: str | None
) -> Iterator[Record]:
    """The rows of a table. The id column may be absent unless it was named."""
    header, rows = read_rows(fragments, origin, [text_column or "text", id_column or "id"])
    text = header.require(text_column or "text", "--text-column")
    id = header.require(id_column, "--id-column") if id_column else header.column("id")
    for line, row in rows:
        yield Record(line, "" if id is None else row[id].strip(), row[text])


def jsonl_records(
    fragments: Iterable[str], origin: str, text_column: str | None, id_column: str | None
) -> Iterator[Record]:
    """The objects of a JSON Lines file. A text of null is an empty one."""
    for number, line in enumerate(whole_lines(fragments, origin, MAX_RECORD), 1):
        if not line.strip():
            continue
        where = place(origin, number)
        try:
            row = json.loads(line, parse_int=_Number, parse_float=_Number)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "nested too deeply")
            raise InputError(f"{where}: this is not JSON ({reason}); write one object a line") from error
        if not isinstance(row, dict):
            raise InputError(f'{where}: this is not a JSON object, such as {{"text": "…"}}')
        text = _field(row, text_column or "text", where, "--text-column")
        id = _field(row, id_column or "id", where, "--id-column" if id_column else None)
        if type(text) is not str:
            raise InputError(f"{where}: the text is not a string")
        if not isinstance(id, str):
            raise InputError(f"{where}: the id is neither a string nor a number")
        yield Record(number, str(id).strip(), text)


class _Number(str):
    """A JSON number as it was written, so that an id keeps its digits."""


def _field(row: dict[str, Any], name: str, where: str, required_by: str | None) -> Any:
    found = [name] if name in row else [key for key in row if name_key(key) == name_key(name)]
    if len(found) > 1:
        raise InputError(f'{where} has more than one "{name}" column; rename all but one')
    if not found and required_by:
        raise no_column(where, name, row, required_by)
    return "" if not found or row[found[0]] is None else row[found[0]]
