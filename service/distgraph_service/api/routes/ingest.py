"""Learn texts and files."""

import json
from typing import Annotated, Any, Self

from fastapi import HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import Field, StrictBool, StrictFloat, StrictInt, TypeAdapter, ValidationError, model_validator

from distgraph import Document, InputError, Memory, Outcome, Upload, text_document, tree_document
from distgraph_ingest.reading.detection import check_is_prose
from distgraph_ingest.reading.records import ROW_FORMATS
from distgraph_ingest.reading.sources import FORMATS
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.requests import (
    Strict,
    charset,
    component,
    documented_body,
    media_type,
    read_json,
    read_text,
)

MAX_DOCUMENTS = 100_000
MAX_FILES = 1000

router = new_router("documents")

_FORMAT = Field(None, description=f"What the content is: {', '.join(FORMATS)}. A file's goes by its name.")
# The types of a body that is one text or file.
_FORMATS = {
    "text/plain": None,
    "text/markdown": "markdown",
    "text/html": "html",
    "text/x-rst": "rst",
    "text/vtt": "subtitles",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "application/x-ndjson": "jsonl",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "word",
}


class NewDocument(Strict):
    """Either `text` or `trees`."""

    text: str | None = Field(None, examples=["The chef sliced the bread with a knife."])
    trees: list[str] | None = Field(None, examples=[None])
    id: str | None = None
    format: str | None = _FORMAT
    title: str | None = None
    metadata: dict[str, StrictBool | StrictInt | StrictFloat | str | list[str] | None] | None = None

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if (self.text is None) == (self.trees is None):
            raise ValueError('a document has either "text" or "trees"')
        return self


class IngestQuery(Strict):
    """With an upload, these may also be fields of the form."""

    id: str | None = Field(None, description="The document's id. The same id again replaces it.")
    format: str | None = _FORMAT
    title: str | None = None
    metadata: str | None = Field(
        None, description='A JSON object, such as {"year": 1990}, for every document.'
    )
    encoding: str | None = Field(None, description="How the files are encoded, if not in UTF-8.")
    text_column: str | None = Field(None, description="Where a table's row has its text.")
    id_column: str | None = Field(None, description="Where it has its id.")
    metadata_columns: str | None = Field(None, description="Its other columns to keep, as A,B.")
    language: str | None = Field(None, description="That of a treebank, if not its own: en, fr, de or es.")

    def reading(self) -> dict[str, Any]:
        """Keywords for `Memory.ingest`."""
        given = self.model_dump(exclude_none=True)
        try:
            metadata = json.loads(given.pop("metadata", "{}"))
        except (ValueError, RecursionError):
            metadata = None
        if not isinstance(metadata, dict):
            raise InputError('metadata must be a JSON object, such as {"year": 1990}')
        return given | {"metadata": metadata}


class UploadQuery(IngestQuery):
    dry_run: bool | None = Field(None, description="Only say what would happen.")


_ONE = TypeAdapter(NewDocument)
_MANY = TypeAdapter(Annotated[list[NewDocument], Field(max_length=MAX_DOCUMENTS, fail_fast=True)])
_SCHEMA = component("NewDocument", NewDocument.model_json_schema())
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_BODY = documented_body(json={"anyOf": [_SCHEMA, {"type": "array", "items": _SCHEMA}]})
_FORM = documented_body(
    form=component("Files", {"type": "object", "properties": {"file": _FILES}, "required": ["file"]})
)


@router.post("/ingest", openapi_extra=_BODY)
async def ingest(request: Request, query: Annotated[IngestQuery, Query()]) -> Outcome | list[Outcome]:
    """Learn a JSON document, or a list of them. If one of a list is malformed, none is learned.

    The body may also be one text or file as it stands, with its type: text/plain, text/markdown, text/csv and so on.
    A form is taken as /upload takes it.
    """
    if media_type(request) == "multipart/form-data":
        return await upload(request, UploadQuery(**query.model_dump(exclude_none=True)))
    if media_type(request) not in ("application/json", *_FORMATS):
        raise HTTPException(
            415, "send text/plain or application/json, or upload files as multipart/form-data"
        )
    body = await request.body()
    learn = _learn_json if media_type(request) == "application/json" else _learn_body
    return await run(request, lambda memory: learn(memory, request, body, query), "write")


@router.post("/upload", openapi_extra=_FORM)
async def upload(request: Request, query: Annotated[UploadQuery, Query()]) -> list[Outcome]:
    """Learn the files of a form. If one is malformed, the others are learned, and the error lists them."""
    files, query = await _uploaded(request, query)
    return await run(request, lambda memory: memory.ingest(*files, **query.reading()), "write")


async def _uploaded(request: Request, query: UploadQuery) -> tuple[list[Upload], UploadQuery]:
    files, fields = [], query.model_dump(exclude_none=True)
    async with request.form(max_files=MAX_FILES) as form:
        for name, value in form.multi_items():
            if not isinstance(value, str):
                files.append(Upload(value.filename or "", await value.read()))
            elif fields.setdefault(name, value) != value:
                raise InputError(f"{name} is given twice, with different values")
    if not files:
        raise InputError("the form holds no file; send one as in curl -F file=@notes.pdf")
    if len({file.name for file in files}) < len(files):
        raise InputError("two of the files have one name, and one would replace the other")
    try:
        return files, UploadQuery.model_validate(fields)
    except ValidationError as error:
        raise RequestValidationError(error.errors(include_input=False)) from error


def _learn_body(memory: Memory, request: Request, body: bytes, query: IngestQuery) -> Outcome | list[Outcome]:
    """A body is a file with no name."""
    reading: dict[str, Any] = {
        "encoding": charset(request),
        "format": _FORMATS[media_type(request)],
        **query.reading(),
    }
    if reading["format"] in (None, "prose"):
        text = read_text(body, reading["encoding"])
        if not reading["format"]:
            check_is_prose(text)
        if query.language:
            raise InputError("language is for treebanks; prose has that of the service's model")
        return memory.add(text, query.id, title=query.title, metadata=reading["metadata"])
    outcomes = memory.ingest(Upload("", body), **reading)
    return outcomes if reading["format"] in ROW_FORMATS else outcomes[0]


def _learn_json(memory: Memory, request: Request, body: bytes, query: IngestQuery) -> Outcome | list[Outcome]:
    if unused := query.model_fields_set - {"id", "format", "title", "metadata"}:
        raise InputError(f"{min(unused)} is for files; upload this one as multipart/form-data")
    if not body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
        return memory.add_documents([_document(read_json(request, body, _ONE), query)])[0]
    if query.id is not None:
        raise InputError("?id= names one document; give each in the list its own")
    return memory.add_documents([_document(new, query) for new in read_json(request, body, _MANY)])


def _document(new: NewDocument, query: IngestQuery) -> Document:
    if None not in (new.id, query.id) and new.id != query.id:
        raise InputError("the body and ?id= give different ids")
    id, title = query.id if new.id is None else new.id, new.title or query.title
    metadata: dict[str, Any] = (query.reading()["metadata"] if query.metadata else {}) | (new.metadata or {})
    if new.trees is not None:
        return tree_document(new.trees, id, title=title, metadata=metadata)
    return text_document(
        new.text or "", id, new.format or query.format or "prose", title=title, metadata=metadata
    )
