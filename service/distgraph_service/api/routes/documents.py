"""List, read and forget documents."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Query, Request, Response
from pydantic import BaseModel, Field, TypeAdapter

from distgraph import Forgotten, LimitError, Memory, ParsedSentence, Stats, StoredDocument, StoredPassage
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.requests import WHERE, Strict, SubsetQuery

MAX_PARSED = 10_000  # characters

router = new_router("documents")


class PageQuery(Strict):
    offset: int = Field(0, ge=0, le=2**53)
    limit: int = Field(100, ge=0, le=10_000, description="How many passages.")


class DocumentsQuery(Strict):
    offset: int = Field(0, ge=0, le=2**53)
    limit: int | None = Field(None, ge=0, le=2**53)
    where: list[str] = WHERE
    search: str | None = Field(None, description="Words that must all be in the id, title, metadata or text.")


class ForgetQuery(Strict):
    dry_run: bool = Field(False, description="Only say what would be forgotten.")


class ForgetManyQuery(ForgetQuery):
    where: list[str] = WHERE


class ParseQuery(Strict):
    text: str


@dataclass(frozen=True)
class DocumentWithText(StoredDocument):
    """A document, and a page of its passages."""

    passages: list[StoredPassage] = field(default_factory=list)


class Removal(BaseModel):
    """`warning` is there only if the text could not yet be erased from the file."""

    forgotten: list[str]
    warning: str | None = None


_DOCUMENTS, _DOCUMENT = TypeAdapter(list[StoredDocument]), TypeAdapter(DocumentWithText)
_TOTAL: dict[int | str, dict[str, Any]] = {
    200: {
        "headers": {
            "X-Total-Count": {
                "description": "How many there are on all pages.",
                "schema": {"type": "integer"},
            }
        }
    }
}


@router.get("/documents", response_model=list[StoredDocument], responses=_TOTAL)
async def documents(request: Request, query: Annotated[DocumentsQuery, Query()]) -> Response:
    """The documents, in order of id."""

    def answer(memory: Memory) -> Response:
        page = memory.documents(query.offset, query.limit, where=query.where, search=query.search)
        return _paged(_DOCUMENTS.dump_json(page), page.total)

    return await run(request, answer)


@router.get("/documents/{id:path}", response_model=DocumentWithText, responses=_TOTAL)
async def document(request: Request, id: str, query: Annotated[PageQuery, Query()]) -> Response:
    """One document, and a page of its passages."""

    def answer(memory: Memory) -> Response:
        about, page = memory.document(id), memory.passages(id, query.offset, query.limit)
        return _paged(_DOCUMENT.dump_json(DocumentWithText(**vars(about), passages=page)), page.total)

    return await run(request, answer)


@router.delete("/documents", response_model=Removal)
async def forget_many(request: Request, query: Annotated[ForgetManyQuery, Query()]) -> Response:
    """Forget every document that meets a filter, which must not be empty."""
    return _removal(
        await run(request, lambda memory: memory.forget(where=query.where, dry_run=query.dry_run), "write")
    )


@router.delete("/documents/{id:path}", response_model=Removal)
async def forget(request: Request, id: str, query: Annotated[ForgetQuery, Query()]) -> Response:
    """Forget a document, exactly as if it had never been learned."""
    return _removal(await run(request, lambda memory: memory.forget(id, dry_run=query.dry_run), "write"))


@router.get("/stats")
async def stats(request: Request, query: Annotated[SubsetQuery, Query()]) -> Stats:
    """The memory's size, settings and fingerprint."""
    return await run(request, lambda memory: query.of(memory).stats())


@router.get("/parse")
async def parse(request: Request, query: Annotated[ParseQuery, Query()]) -> list[ParsedSentence]:
    """The trees that a text would give. Nothing is stored."""
    if len(query.text) > MAX_PARSED:
        raise LimitError(f"the text has {len(query.text):,} characters, and the limit is {MAX_PARSED:,}")
    return await run(request, lambda memory: memory.parse(query.text))


def _paged(body: bytes, total: int) -> Response:
    return Response(body, headers={"X-Total-Count": str(total)}, media_type="application/json")


def _removal(ids: Forgotten) -> Response:
    body = Removal(forgotten=ids, warning=ids.warning).model_dump_json(exclude_none=True)
    return Response(body, media_type="application/json")
