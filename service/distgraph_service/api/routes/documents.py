"""Learn, list and forget documents."""

from typing import Annotated, Self

from fastapi import HTTPException, Query, Request
from pydantic import Field, TypeAdapter, model_validator

from distgraph import (
    Document,
    InputError,
    LimitError,
    Memory,
    Outcome,
    ParsedSentence,
    Stats,
    StoredDocument,
    text_document,
    tree_document,
)
from distgraph_service.api.endpoints import new_router
from distgraph_service.api.requests import Strict, documented_body, media_type, read_json, read_text
from distgraph_service.api.scheduler import run

MAX_DOCUMENTS = 100_000
MAX_PARSED = 10_000  # characters


router = new_router("documents")

_FORMAT = Field(
    None, description="What a text holds: prose (the default), lines, trees, tokens, penn or conllu."
)


class NewDocument(Strict):
    """Either `text` or `trees`."""

    text: str | None = Field(None, examples=["The chef sliced the bread with a knife."])
    trees: list[str] | None = Field(None, examples=[None])
    id: str | None = None
    format: str | None = _FORMAT

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if (self.text is None) == (self.trees is None):
            raise ValueError('a document has either "text" or "trees"')
        return self


class IngestQuery(Strict):
    id: str | None = Field(None, description="The document's id. The same id again replaces it.")
    format: str | None = _FORMAT


class PageQuery(Strict):
    offset: int = Field(0, ge=0, le=2**53)
    limit: int | None = Field(None, ge=0, le=2**53)


class ParseQuery(Strict):
    text: str


_ONE, _MANY = (
    TypeAdapter(NewDocument),
    TypeAdapter(Annotated[list[NewDocument], Field(max_length=MAX_DOCUMENTS, fail_fast=True)]),
)
_SCHEMA = NewDocument.model_json_schema()
_BODY = documented_body(
    plain={"type": "string"}, json={"anyOf": [_SCHEMA, {"type": "array", "items": _SCHEMA}]}
)


@router.post("/ingest", openapi_extra=_BODY)
async def ingest(request: Request, query: Annotated[IngestQuery, Query()]) -> Outcome | list[Outcome]:
    """Learn plain text, a JSON document, or a list of them. If one is malformed, none is learned."""
    if media_type(request) not in ("text/plain", "application/json"):
        raise HTTPException(
            415, "send the body with the header `Content-Type: text/plain`, or application/json"
        )
    body = await request.body()

    def learn(memory: Memory) -> Outcome | list[Outcome]:
        if media_type(request) == "text/plain":
            return memory.add(read_text(request, body), query.id, format=query.format or "prose")
        if not body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
            return memory.add_documents([_document(read_json(request, body, _ONE), query)])[0]
        if query.id is not None:
            raise InputError("?id= names one document; give each in the list its own")
        return memory.add_documents([_document(new, query) for new in read_json(request, body, _MANY)])

    return await run(request, learn, "write")


@router.get("/documents")
async def documents(request: Request, query: Annotated[PageQuery, Query()]) -> list[StoredDocument]:
    """The documents, in order of id."""
    return await run(request, lambda memory: memory.documents(query.offset, query.limit))


@router.get("/documents/{id:path}")
async def document(request: Request, id: str) -> StoredDocument:
    """One document."""
    return await run(request, lambda memory: memory.document(id))


@router.delete("/documents/{id:path}")
async def forget(request: Request, id: str) -> dict[str, list[str]]:
    """Forget a document, exactly as if it had never been learned."""
    await run(request, lambda memory: memory.forget(id), "write")
    return {"forgotten": [id]}


@router.get("/stats")
async def stats(request: Request) -> Stats:
    """The memory's size, settings and fingerprint."""
    return await run(request, Memory.stats)


@router.get("/parse")
async def parse(request: Request, query: Annotated[ParseQuery, Query()]) -> list[ParsedSentence]:
    """The trees that a text would give. Nothing is stored."""
    if len(query.text) > MAX_PARSED:
        raise LimitError(f"the text has {len(query.text):,} characters, and the limit is {MAX_PARSED:,}")
    return await run(request, lambda memory: memory.parse(query.text))


def _document(new: NewDocument, query: IngestQuery) -> Document:
    if None not in (new.id, query.id) and new.id != query.id:
        raise InputError("the body and ?id= give different ids")
    id = query.id if new.id is None else new.id
    if new.trees is not None:
        return tree_document(new.trees, id)
    return text_document(new.text or "", id, new.format or query.format or "prose")
