"""Where documents come from: strings, files, folders and standard input."""

import mimetypes
import os
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

from distgraph_ingest.document import Document
from distgraph_ingest.errors import InputError, LimitError, excerpt, place
from distgraph_ingest.reading.files import (
    STANDARD_INPUT,
    check_encoding,
    extension,
    in_fragments,
    is_text,
    origin_of,
    read_fragments,
)
from distgraph_ingest.reading.passages import PASSAGE_FORMATS, split_passages
from distgraph_ingest.reading.records import Record, csv_records, jsonl_records
from distgraph_ingest.spool import spooled

MAX_ID = 1024  # characters

_ROW_READERS = {"jsonl": jsonl_records, "csv": csv_records}
FORMATS = (*PASSAGE_FORMATS, *_ROW_READERS)

_EXTENSIONS = {
    **dict.fromkeys([".txt", ".text", ".md", ".rst"], "prose"),
    **dict.fromkeys([".mrg", ".ptb", ".penn"], "penn"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    ".conllu": "conllu",
    ".trees": "trees",
}


class ReadOptions(NamedTuple):
    """How to read files. `format` follows the extension if None; `id` names standard input or one file."""

    format: str | None = None
    encoding: str = "utf-8"
    text_column: str | None = None
    id_column: str | None = None
    id: str | None = None


def text_document(text: str, id: str | None = None, format: str = "prose") -> Document:
    """A document from a string. With no id it gets a new one."""
    if format not in PASSAGE_FORMATS:
        raise InputError(f'one text cannot have the format "{format}"; choose {", ".join(PASSAGE_FORMATS)}')
    origin = "" if id is None else f'document "{excerpt(_checked_id(id))}"'
    passages = list(split_passages(in_fragments(_checked_text(text, origin)), format, origin))
    return Document(_checked_id(id), format, passages, origin)


def tree_document(trees: Iterable[str], id: str | None = None) -> Document:
    """A document from bracketed trees. The line of each is its place in `trees`."""
    listed = trees.splitlines() if isinstance(trees, str) else list(trees)
    try:
        text = "\n".join([tree.replace("\n", " ").replace("\r", " ") for tree in listed])
    except (AttributeError, TypeError) as error:
        raise InputError('each tree must be a string, such as "(chef (slice bread))"') from error
    return text_document(text, id, "trees")


def read_paths(
    paths: Iterable[str | os.PathLike[str]], options: ReadOptions, notify: Callable[[str], None]
) -> Iterable[Document]:
    """The documents in files, in folders and, for `-`, on standard input. Paths are checked at once."""
    if options.format not in (None, *FORMATS):
        raise InputError(f'the format "{options.format}" is not known; choose {", ".join(FORMATS)}')
    check_encoding(options.encoding)
    names = [os.fspath(path) for path in paths]
    for name in names:
        if name != STANDARD_INPUT and not os.path.exists(name):  # noqa: PTH110 (Path("") exists)
            raise InputError(f"there is no file or folder {name!r}")
    if options.id is not None:
        _checked_id(options.id)
        if len(names) != 1 or (names != [STANDARD_INPUT] and Path(names[0]).is_dir()):
            raise InputError("--id names one document, so it takes one file or standard input")
    return (
        document
        for name in names
        for path in _files(name, options, notify)
        for document in _file_documents(path, options)
    )


def _files(name: str, options: ReadOptions, notify: Callable[[str], None]) -> Iterator[str]:
    if name == STANDARD_INPUT or not Path(name).is_dir():
        yield name
        return

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error

    for folder, folders, files in os.walk(name, onerror=refuse):
        for entry in sorted(folders + files):
            path = Path(folder, entry)
            if reason := _reason_to_skip(path, options):
                notify(f"skipped {path}: {reason}")
            elif not path.is_dir():
                yield os.path.join(folder, entry)  # noqa: PTH118 (a file "./-" is not standard input)
        folders[:] = sorted(entry for entry in folders if not entry.startswith("."))


def _reason_to_skip(path: Path, options: ReadOptions) -> str | None:
    if path.name.startswith("."):
        return "it is hidden"
    if path.is_dir():
        return "it is a link to a folder" if path.is_symlink() else None
    if not path.is_file():
        return "it is not a regular file"
    if extension(path) in _EXTENSIONS:
        return None
    if extension(path) in _other_extensions() and not options.format:
        return "it is not plain text"
    try:
        with closing(read_fragments(path, options.encoding)) as fragments:
            return None if next(fragments, "") else "it is empty"
    except InputError as error:
        return f"it is not {options.encoding} text" if isinstance(error.__cause__, UnicodeError) else None


@cache
def _other_extensions() -> set[str]:
    """Pages, programs, images and so on, by Python's own table, which is the same on every machine."""
    return {*mimetypes.MimeTypes().types_map[True], ".rtf", ".ipynb", ".yaml", ".yml", ".toml"}


def _file_documents(path: str, options: ReadOptions) -> Iterator[Document]:
    format = options.format or _EXTENSIONS.get(extension(path), "prose")
    origin = origin_of(path)
    id = options.id
    if id is None and path != STANDARD_INPUT and Path(path).is_file():  # a pipe's path names no content
        id = os.fsencode(Path(path).resolve()).decode(errors="backslashreplace")
    id = _checked_id(id)
    fragments = read_fragments(path, options.encoding)
    if format not in _ROW_READERS:
        yield Document(id, format, split_passages(fragments, format, origin), origin)
        return
    records = _ROW_READERS[format](fragments, origin, options.text_column, options.id_column)
    with spooled(_identified(records, id, origin)) as checked:  # so a malformed file gives no row at all
        for line, row_id, text in checked:
            passages = split_passages(in_fragments(text), "prose", origin)
            yield Document(row_id, "prose", passages, f"{origin}, the row on line {line}")


def _identified(records: Iterable[Record], file_id: str, origin: str) -> Iterator[Record]:
    """Give each row its document's id. A row with no id of its own goes by its number."""
    lines: dict[str, int] = {}
    for number, (line, own_id, text) in enumerate(records, 1):
        where = place(origin, line)
        id = own_id or f"row-{number}"
        if own_id and lines.setdefault(id, line) != line:
            raise InputError(
                f'{where}: the id "{excerpt(id)}" is also on line {lines[id]}, and one row would replace '
                "the other. Make the ids distinct, or name another column with --id-column."
            )
        try:
            yield Record(line, _checked_id(f"{file_id}#{id}"), _checked_text(text, ""))
        except InputError as error:
            raise type(error)(f"{where}: {error}") from error


def _checked_id(id: str | None) -> str:
    if id is None:
        return uuid.uuid4().hex
    if not isinstance(id, str) or not id.strip() or not is_text(id):
        raise InputError(f"an id must be text that is not blank, and {excerpt(ascii(id))} is not")
    if len(id) > MAX_ID:
        raise LimitError(f"the id has {len(id):,} characters, and the limit is {MAX_ID:,}")
    return id


def _checked_text(text: str, origin: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"a text must be a string, not {type(text).__name__}")
    if not is_text(text):
        raise InputError(
            f"{origin or 'the text'} holds a NUL or a lone surrogate, so it was probably decoded with the "
            "wrong encoding"
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
