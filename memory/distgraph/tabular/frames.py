"""Make documents of the rows of a pandas DataFrame."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from distgraph.errors import InputError
from distgraph_ingest.document import Document
from distgraph_ingest.reading.documents import naming, text_document

_MEANINGFUL = ("speaker", "time", "thread")


def column_of(frame: Any, name: str, option: str | None = None) -> Any:
    """The label of a column, in either case; or None. With the `option` that names another, it must be there."""
    found = [column for column in frame.columns if str(column) == name] or [
        column for column in frame.columns if str(column).strip().lower() == name.strip().lower()
    ]
    if len(found) > 1:
        raise InputError(f'the DataFrame has more than one "{name}" column; rename all but one')
    if option and not found:
        columns = ", ".join(map(str, frame.columns))
        raise InputError(
            f'the DataFrame has no "{name}" column; it has {columns}. Name another with {option}=.'
        )
    return found[0] if found else None


def frame_documents(
    frame: Any, text_column: str, id_column: str | None, metadata_columns: Sequence[str] | str
) -> tuple[list[Document], list[str]]:
    """A document for each row, as for a table in a file; and the columns that were left out."""
    text = column_of(frame, text_column, "text_column")
    id, title = column_of(frame, id_column or "id", id_column and "id_column"), column_of(frame, "title")
    named = metadata_columns.split(",") if isinstance(metadata_columns, str) else metadata_columns
    kept = {name: column for name in _MEANINGFUL if (column := column_of(frame, name)) is not None}
    kept |= {name.strip(): column_of(frame, name, "metadata_columns") for name in named}
    if id is not None and (repeated := frame[id].dropna().duplicated()).any():
        raise InputError(
            f'the id "{frame[id].dropna()[repeated].iloc[0]}" is in two rows; make the ids distinct'
        )

    def documents() -> Iterator[Document]:
        for number, row in enumerate(frame.astype(object).where(frame.notna(), None).to_dict("records"), 1):
            with naming(f"row {number}"):
                metadata = {
                    name: _plain(row[column]) for name, column in kept.items() if row[column] is not None
                }
                own, heading = (
                    None if row.get(each) is None else str(_plain(row[each])) for each in (id, title)
                )
                yield text_document(
                    row[text] or "", own, title=None if title == text else heading, metadata=metadata
                )

    return list(documents()), [
        str(each) for each in frame.columns if each not in (text, id, title, *kept.values())
    ]


def _plain(value: Any) -> Any:
    """pandas makes floats of the whole numbers in a column that has a gap."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value.isoformat() if isinstance(value, date) else value
