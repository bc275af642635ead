"""Where documents come from: files, folders, uploads and standard input."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from distgraph_ingest.document import Document, Header
from distgraph_ingest.errors import InputError, NotProseError
from distgraph_ingest.grammar.languages import language_code
from distgraph_ingest.reading.detection import detect, page_encoding
from distgraph_ingest.reading.documents import (
    BINARY_FORMATS,
    TEXT_FORMATS,
    binary_content,
    naming,
    new_document,
    text_content,
)
from distgraph_ingest.reading.files import (
    STANDARD_INPUT,
    File,
    Upload,
    check_encoding,
    decoded,
    extension,
    origin_of,
    read_chunks,
)
from distgraph_ingest.reading.metadata import Metadata, checked_id, checked_title, encoded_metadata
from distgraph_ingest.reading.records import ROW_FORMATS, Columns, row_documents

FORMATS = (*TEXT_FORMATS, *BINARY_FORMATS, *ROW_FORMATS)


@dataclass(frozen=True)
class ReadOptions:
    """How to read files. `id` and `title` are for a single file; `metadata` and `language` go on every document."""

    format: str | None = None
    encoding: str = "utf-8"
    text_column: str | None = None
    id_column: str | None = None
    metadata_columns: Sequence[str] | str = ()
    id: str | None = None
    title: str | None = None
    metadata: Metadata | None = None
    language: str | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise InputError(f'the format "{self.format}" is not known; choose {", ".join(FORMATS)}')
        check_encoding(self.encoding)
        checked_id(self.id)
        checked_title(self.title)
        encoded_metadata(self.metadata)
        if self.language is not None:
            if not language_code(str(self.language)):
                raise InputError(f'the language "{self.language}" is not known; choose en, fr, de or es')
            object.__setattr__(self, "metadata", {**(self.metadata or {}), "language": self.language})

    @property
    def columns(self) -> Columns:
        given = self.metadata_columns or ()
        names = (given if isinstance(given, str) else ",".join(given)).split(",")
        return Columns(self.text_column, self.id_column, [name.strip() for name in names if name.strip()])


@dataclass
class Reading:
    """One pass over some files and folders. Once `documents` has been read to its end, the rest says what was found.

    A faulty file does not stop the others: its error goes into `refused`.
    """

    files: Sequence[File]
    options: ReadOptions
    notify: Callable[[str], None]
    refused: list[InputError] = field(default_factory=list)
    tables: dict[str, set[str]] = field(default_factory=dict)  # each table's id, and its rows' ids
    folders: list[str] = field(default_factory=list)  # resolved; those that gave no document are left out

    def __post_init__(self) -> None:
        for file in self.files:
            if isinstance(file, str) and file != STANDARD_INPUT and not os.path.exists(file):  # noqa: PTH110
                raise InputError(f"there is no file or folder {file!r}")
        for option in ("id", "title"):
            if getattr(self.options, option) is not None and (
                len(self.files) != 1 or _is_folder(self.files[0])
            ):
                raise InputError(f"--{option} names one document, so it takes one file or standard input")

    def documents(self) -> Iterator[Document]:
        for named in self.files:
            has_text = False
            for file in self._walk(named) if isinstance(named, str) and _is_folder(named) else [named]:
                try:
                    for document in self._read(file, in_folder=file is not named):
                        has_text = has_text or not isinstance(file, str) or _size(file) > 0
                        yield document._replace(refuse=self.refused.append)
                except InputError as error:
                    if isinstance(error, NotProseError) and file is not named:
                        self.notify(f"skipped {error}")
                    else:
                        self.refused.append(error)
            if isinstance(named, str) and _is_folder(named) and has_text:
                self.folders.append(resolved(named))

    def _walk(self, top: str) -> Iterator[str]:
        def refuse(error: OSError) -> None:
            self.refused.append(InputError(f"cannot read {error.filename}: {error.strerror}"))

        for folder, folders, files in os.walk(top, onerror=refuse):
            for entry in sorted(folders + files):
                path = Path(folder, entry)
                if reason := _reason_to_skip(path):
                    self.notify(f"skipped {path}: {reason}")
                elif not os.path.isdir(path):  # noqa: PTH112
                    yield os.path.join(folder, entry)  # noqa: PTH118 (a file "./-" is not standard input)
            folders[:] = sorted(entry for entry in folders if not entry.startswith("."))

    def _read(self, file: File, in_folder: bool) -> Iterator[Document]:
        options, origin = self.options, origin_of(file)
        # A pipe's path names no content.
        is_followed = (
            options.id is None and isinstance(file, str) and file != STANDARD_INPUT and Path(file).is_file()
        )
        path = resolved(origin) if is_followed else None
        id = checked_id(options.id or path or (file.name or None if isinstance(file, Upload) else None))
        chunks = read_chunks(file)
        start = next(chunks, b"")
        with naming(origin):
            format = detect(extension(file), start, options.encoding, options.format)
            if in_folder and not start and format == "prose" and extension(file) not in (".txt", ".text"):
                raise NotProseError("it is empty")
        header, chunks = Header(id, format, path=path), chain([start] if start else [], chunks)
        encoding = page_encoding(start, options.encoding) if format == "html" else options.encoding
        fragments = decoded(chunks, encoding, origin)
        if format in ROW_FORMATS:
            ids = set()
            for document in row_documents(
                header, fragments, origin, options.columns, options.metadata, self.notify
            ):
                ids.add(document.id)
                yield document
            self.tables[id] = self.tables.get(id, set()) | ids
            return
        if format in BINARY_FORMATS:
            content = binary_content(chunks, format, origin, self.notify)
        else:
            content = text_content(fragments, format, origin)
        with naming(origin):
            document = new_document(header, content, origin, options.title, options.metadata)
        yield document


def resolved(path: str | os.PathLike[str]) -> str:
    """The one name that a file has in a memory, by whichever path it is reached."""
    return os.fsencode(Path(path).resolve()).decode(errors="backslashreplace")


def as_files(given: Iterable[str | os.PathLike[str] | Upload]) -> list[File]:
    """Paths as strings."""
    return [each if isinstance(each, Upload) else os.fspath(each) for each in given]


def _is_folder(file: File) -> bool:
    return isinstance(file, str) and file != STANDARD_INPUT and Path(file).is_dir()


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0  # noqa: PTH202, PTH113


def _reason_to_skip(path: Path) -> str | None:
    if path.name.startswith((".", "~$")):  # the second is Word's, while a document is open
        return "it is hidden"
    if os.path.isdir(path):  # noqa: PTH112 (Path's raises where permission is lacking)
        return "it is a link to a folder" if path.is_symlink() else None
    return None if os.path.isfile(path) else "it is not a regular file"  # noqa: PTH113
