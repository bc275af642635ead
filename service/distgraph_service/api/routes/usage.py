"""How words are used: a word's profile, its sentences, and the words that set some documents apart."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import Field

from distgraph import InputError, Keyword, Line, Memory, Sketch
from distgraph_service.api.endpoints import new_router
from distgraph_service.api.requests import POS, VERSUS_WHERE, TableQuery
from distgraph_service.api.tables import TABLE, table

router = new_router("usage")


class SketchQuery(TableQuery):
    word: str = Field(description="A word, or a term that occurs.", examples=["slice"])
    versus: str | None = Field(None, description="A second word, to compare with.")
    versus_where: list[str] = VERSUS_WHERE
    limit: int = Field(10, description="How many partners of each kind.")


class ConcordanceQuery(TableQuery):
    query: str = Field(description="A word, or a phrase that occurs.", examples=["slice"])
    partner: str | None = Field(None, description="Only its links with this word.")
    slot: str | None = Field(None, description="Only its links in this slot of its sketch.")
    limit: int = Field(20, le=10_000)
    offset: int = 0


class KeywordsQuery(TableQuery):
    versus_where: list[str] = VERSUS_WHERE
    limit: int = Field(10, description="How many words for each side.")
    pos: str | None = POS


@router.get("/sketch", response_model=Sketch, responses=TABLE)
async def sketch(request: Request, query: Annotated[SketchQuery, Query()]) -> Response:
    """A word's typical subjects, objects, modifiers and prepositional partners, and the words most like it."""
    if query.versus is not None and query.versus_where:
        raise InputError("compare with one thing: versus, or versus_where")

    def work(memory: Memory) -> Sketch:
        versus = memory.subset(query.versus_where) if query.versus_where else query.versus
        return query.of(memory).sketch(query.word, query.limit, versus=versus)

    return await table(request, query, work)


@router.get("/concordance", response_model=list[Line], responses=TABLE)
async def concordance(request: Request, query: Annotated[ConcordanceQuery, Query()]) -> Response:
    """A line for each use of a word, a phrase or a link."""
    return await table(
        request, query, lambda memory: memory.concordance(**query.model_dump(exclude={"format"}))
    )


@router.get("/keywords", response_model=list[Keyword], responses=TABLE)
async def keywords(request: Request, query: Annotated[KeywordsQuery, Query()]) -> Response:
    """The words most typical of the documents that meet `where`, and then those of the rest, or of some others."""
    if not query.where:
        raise InputError("say which documents, as in where=year>=1990")

    def work(memory: Memory) -> list[Keyword]:
        versus = memory.subset(query.versus_where) if query.versus_where else None
        return query.of(memory).keywords(versus, query.limit, pos=query.pos)

    return await table(request, query, work)
