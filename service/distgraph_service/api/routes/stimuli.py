"""Make stimuli: complete a frame, find control words, and score words against words."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import Field, TypeAdapter

from distgraph import Completion, Control, Matrix, Memory
from distgraph.options import Role
from distgraph_service.api.endpoints import new_router
from distgraph_service.api.requests import (
    OptionsQuery,
    Source,
    Strict,
    TableQuery,
    Target,
    component,
    documented_body,
    read_json,
)
from distgraph_service.api.tables import TABLE, table

MAX_SIDE = 2000  # of a matrix

router = new_router("stimuli")


class CompleteQuery(TableQuery):
    frame: str = Field(
        description="A phrase with a ? for each open slot.", examples=["The chef slices the ?"]
    )
    limit: int = 10


class ControlsQuery(TableQuery):
    source: Source
    target: Target
    limit: int = 10
    percentile: float = Field(0, description="How related to the source they should be, from 0 to 100.")
    role: Role | None = None


class MatrixQuery(OptionsQuery, TableQuery):
    pass


class MatrixWords(Strict):
    """By default the targets are the sources again."""

    sources: list[str] = Field(max_length=MAX_SIDE, examples=[["knife", "bread"]])
    targets: list[str] | None = Field(None, max_length=MAX_SIDE)


_WORDS = TypeAdapter(MatrixWords)
_BODY = documented_body(json=component("MatrixWords", MatrixWords.model_json_schema()))


@router.get("/complete", response_model=list[Completion], responses=TABLE)
async def complete(request: Request, query: Annotated[CompleteQuery, Query()]) -> Response:
    """The best ways to fill the open slots of a frame."""
    return await table(request, query, lambda memory: query.of(memory).complete(query.frame, query.limit))


@router.get("/controls", response_model=list[Control], responses=TABLE)
async def controls(request: Request, query: Annotated[ControlsQuery, Query()]) -> Response:
    """Words like the target in frequency and part of speech, but unrelated to the source, or at a percentile."""
    chosen = query.model_dump(exclude={"format", "where"})
    return await table(request, query, lambda memory: query.of(memory).controls(**chosen))


@router.post("/matrix", response_model=Matrix, responses=TABLE, openapi_extra=_BODY)
async def matrix(request: Request, query: Annotated[MatrixQuery, Query()]) -> Response:
    """The score of every source with every target. As CSV, it has a row for each pair."""
    body = await request.body()

    def work(memory: Memory) -> Matrix:
        words = read_json(request, body, _WORDS)
        return query.of(memory).matrix(words.sources, words.targets, **query.options())

    return await table(request, query, work, "heavy")
