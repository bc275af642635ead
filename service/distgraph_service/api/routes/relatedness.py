"""Score pairs, and rank targets."""

import io
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Query, Request, Response
from pydantic import BaseModel, Field, TypeAdapter

from distgraph import LimitError, Memory, Relatedness, RelatedWord
from distgraph.options import Role
from distgraph.tabular.scoring import table_pairs, write_scored
from distgraph_ingest.reading.tables import pairs_from_text
from distgraph_service.api import scheduler
from distgraph_service.api.endpoints import new_router
from distgraph_service.api.requests import (
    OptionsQuery,
    Source,
    Target,
    documented_body,
    media_type,
    read_json,
    read_text,
)
from distgraph_service.api.scheduler import run

MAX_PAIRS = 100_000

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
_RESULTS = TypeAdapter(list[Relatedness])
_BODY = documented_body(json={"type": "array", "items": Pair.model_json_schema()}, csv={"type": "string"})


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
    body = await request.body()

    def answer(memory: Memory) -> Response:
        if media_type(request) not in ("text/csv", "text/tab-separated-values"):
            pairs = [(pair.source, pair.target, pair.role) for pair in read_json(request, body, _PAIRS)]
            return Response(_RESULTS.dump_json(_score(memory, pairs, query)), media_type="application/json")
        table, scored = pairs_from_text(read_text(request, body)), io.StringIO()
        write_scored(scored, table, _score(memory, table_pairs(table), query))
        return Response(scored.getvalue(), media_type="text/csv")

    return await run(request, answer, "heavy")


@router.get("/related")
async def related(request: Request, query: Annotated[RelatedQuery, Query()]) -> list[RelatedWord]:
    """The best targets for a source."""
    return await run(
        request,
        lambda memory: memory.related(
            query.source, query.limit, pos=query.pos, min_count=query.min_count, **query.options()
        ),
    )


def _score(memory: Memory, pairs: Sequence[tuple[str, str, Any]], query: OptionsQuery) -> list[Relatedness]:
    if len(pairs) > MAX_PAIRS:
        raise LimitError(
            f"the batch has {len(pairs):,} pairs, and the limit is {MAX_PAIRS:,}; send it in parts"
        )
    return memory.score(pairs, **query.options())
