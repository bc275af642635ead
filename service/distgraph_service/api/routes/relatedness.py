"""Score pairs, and rank targets."""

from typing import Annotated

from fastapi import HTTPException, Query, Request, Response
from pydantic import BaseModel, Field, TypeAdapter

from distgraph import LimitError, Memory, Relatedness, RelatedWord, Upload
from distgraph.options import Role
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.requests import (
    POS,
    OptionsQuery,
    Source,
    TableQuery,
    Target,
    charset,
    component,
    documented_body,
    media_type,
    read_json,
)
from distgraph_service.api.tables import TABLE, table
from distgraph_service.running import scheduler

MAX_PAIRS = 100_000

_TABLES = ("text/csv", "text/tab-separated-values")

router = new_router("relatedness")


class PairQuery(OptionsQuery):
    source: Source
    target: Target


class ScoreQuery(OptionsQuery):
    source_column: str | None = Field(None, description="For a table: the column of sources.")
    target_column: str | None = Field(None, description="And that of targets.")
    encoding: str | None = Field(None, description="How it is encoded, in place of the body's charset.")


class RelatedQuery(OptionsQuery, TableQuery):
    source: str = Field(
        description="A word or a phrase; or several, as in king - man + woman.", examples=["slice bread"]
    )
    negative: list[str] = Field([], description="A cue to subtract. Repeat it for more.")
    limit: int = 10
    terms: bool = Field(False, description="Also list terms, such as (white house).")
    pos: str | None = POS
    min_count: int | None = Field(
        None, description="Only words seen this often; by default, by the corpus's size."
    )


class Pair(BaseModel):
    """Other keys, such as a rating, are passed over."""

    source: Source
    target: Target
    role: Role | None = None


_PAIRS = TypeAdapter(Annotated[list[Pair], Field(max_length=MAX_PAIRS, fail_fast=True)])
_RESULTS = TypeAdapter(list[Relatedness])
_BODY = documented_body(json={"type": "array", "items": component("Pair", Pair.model_json_schema())})


@router.get("/relatedness")
async def relatedness(request: Request, query: Annotated[PairQuery, Query()]) -> Relatedness:
    """How related a target is to a source."""
    pair = scheduler.Pair(query.source, query.target, query.options())
    return await run(request, (lambda memory: pair(query.of(memory))) if query.where else pair)


@router.post(
    "/relatedness",
    response_model=list[Relatedness],
    openapi_extra=_BODY,
    responses={200: {"content": {"text/csv": {}}}},
)
async def score(request: Request, query: Annotated[ScoreQuery, Query()]) -> Response:
    """One result for each pair, in order. A CSV or TSV body comes back with the results as further columns."""
    if media_type(request) not in ("application/json", *_TABLES):
        raise HTTPException(
            415, "send the body with `Content-Type: application/json`, or `text/csv` for a table"
        )
    body = await request.body()

    def answer(whole: Memory) -> Response:
        memory = query.of(whole)
        if media_type(request) in _TABLES:
            if max(body.count(b"\n"), body.count(b"\r")) > MAX_PAIRS + 1:
                raise LimitError(
                    f"the table has over {MAX_PAIRS:,} rows, which is the limit; send it in parts"
                )
            scored = memory.score_file(
                Upload("the table", body),
                encoding=query.encoding or charset(request),
                source_column=query.source_column,
                target_column=query.target_column,
                **query.options(),
            )
            return Response(scored.to_bytes(), media_type=f"text/csv; charset={scored.encoding}")
        pairs = [(pair.source, pair.target, pair.role) for pair in read_json(request, body, _PAIRS)]
        return Response(
            _RESULTS.dump_json(memory.score(pairs, **query.options())), media_type="application/json"
        )

    return await run(request, answer, "heavy")


@router.get("/related", response_model=list[RelatedWord], responses=TABLE)
async def related(request: Request, query: Annotated[RelatedQuery, Query()]) -> Response:
    """The best targets for a source."""
    chosen = query.model_dump(include={"limit", "negative", "terms", "pos", "min_count"})
    return await table(
        request, query, lambda memory: query.of(memory).related(query.source, **chosen, **query.options())
    )
