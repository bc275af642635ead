"""Score pairs, and rank targets."""

import json
from typing import Annotated, Any

from fastapi import HTTPException, Query, Request, Response
from pydantic import BaseModel, Field, TypeAdapter

from distgraph import LimitError, Memory, Relatedness, RelatedWord, Upload
from distgraph.options import Role
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.requests import (
    OptionsQuery,
    Source,
    Target,
    charset,
    component,
    documented_body,
    media_type,
    read_json,
)
from distgraph_service.running import scheduler

MAX_PAIRS = 100_000

_TABLES = ("text/csv", "text/tab-separated-values")

router = new_router("relatedness")


class PairQuery(OptionsQuery):
    source: Source
    target: Target


class RelatedQuery(OptionsQuery):
    source: Source
    limit: int = 10
    pos: str | None = Field(
        None, description="Only words that are mostly a noun, propn, verb, adj, adv or adp."
    )

    min_count: int | None = Field(
        None, description="Only words seen this often; by default, by the corpus's size."
    )


class Pair(BaseModel):
    """Other keys, such as a rating, are passed over."""

    source: Source
    target: Target
    role: Role | None = None


_PAIRS = TypeAdapter(Annotated[list[Pair], Field(max_length=MAX_PAIRS, fail_fast=True)])
_BEST = TypeAdapter(list[RelatedWord])
_NOTES: dict[int | str, dict[str, Any]] = {
    200: {
        "headers": {
            "X-Notes": {
                "description": "Any notes on the source, as a JSON list.",
                "schema": {"type": "string"},
            }
        }
    }
}
_RESULTS = TypeAdapter(list[Relatedness])
_BODY = documented_body(json={"type": "array", "items": component("Pair", Pair.model_json_schema())})


@router.get("/relatedness")
async def relatedness(request: Request, query: Annotated[PairQuery, Query()]) -> Relatedness:
    """How related a target is to a source."""
    return await run(request, scheduler.Pair(query.source, query.target, query.options()))


@router.post(
    "/relatedness",
    response_model=list[Relatedness],
    openapi_extra=_BODY,
    responses={200: {"content": {"text/csv": {}}}},
)
async def score(request: Request, query: Annotated[OptionsQuery, Query()]) -> Response:
    """One result for each pair, in order. A CSV or TSV body comes back with the results as further columns."""
    if media_type(request) not in ("application/json", *_TABLES):
        raise HTTPException(
            415, "send the body with `Content-Type: application/json`, or `text/csv` for a table"
        )
    body = await request.body()

    def answer(memory: Memory) -> Response:
        if media_type(request) in _TABLES:
            if max(body.count(b"\n"), body.count(b"\r")) > MAX_PAIRS + 1:
                raise LimitError(
                    f"the table has over {MAX_PAIRS:,} rows, which is the limit; send it in parts"
                )
            table = memory.score_file(Upload("the table", body), encoding=charset(request), **query.options())
            return Response(table.to_bytes(), media_type=f"text/csv; charset={table.encoding}")
        pairs = [(pair.source, pair.target, pair.role) for pair in read_json(request, body, _PAIRS)]
        return Response(
            _RESULTS.dump_json(memory.score(pairs, **query.options())), media_type="application/json"
        )

    return await run(request, answer, "heavy")


@router.get("/related", response_model=list[RelatedWord], responses=_NOTES)
async def related(request: Request, query: Annotated[RelatedQuery, Query()]) -> Response:
    """The best targets for a source."""

    def answer(memory: Memory) -> Response:
        best = memory.related(
            query.source, query.limit, pos=query.pos, min_count=query.min_count, **query.options()
        )
        headers = (
            {"X-Notes": json.dumps(best.notes[:3])} if best.notes else None
        )  # which escapes all but ASCII
        return Response(_BEST.dump_json(best), headers=headers, media_type="application/json")

    return await run(request, answer)
