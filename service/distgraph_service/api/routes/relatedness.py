"""Score pairs, and rank targets."""

import io
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field, TypeAdapter

from distgraph import LimitError, Memory, Relatedness, RelatedWord
from distgraph.options import Role
from distgraph.query.table import table_pairs, write_scored
from distgraph_ingest.tables import pairs_from_text
from distgraph_service.api.lanes import lane_for, run, word_pairs
from distgraph_service.api.requests import (
    OptionsQuery,
    Source,
    Target,
    documented_body,
    documented_query,
    media_type,
    read_json,
    read_query,
    read_text,
)

MAX_PAIRS = 100_000
MAX_WORD_PAIRS = 1_000_000
MAX_SLOW_WORD_PAIRS = 20_000  # for `walk`, `similarity` and two extra steps

router = APIRouter(tags=["relatedness"])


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
_RESULT, _RESULTS = TypeAdapter(Relatedness), TypeAdapter(list[Relatedness])
_BODY = documented_body(json={"type": "array", "items": Pair.model_json_schema()}, csv={"type": "string"})


@router.get("/relatedness", response_model=Relatedness, openapi_extra=documented_query(PairQuery))
async def relatedness(request: Request) -> Response:
    """How related a target is to a source."""
    query = read_query(request, PairQuery)
    source, target, options = query.source, query.target, query.options()
    lane, state = lane_for(source, target, query.measure, query.extra_steps), request.app.state
    if lane == "quick" and word_pairs(source, target) == 1 and not state.memory.pull:
        result = await state.pool.score(source, target, options)
    else:
        result = await run(request, lane, lambda memory: memory.relatedness(source, target, **options))
    return Response(_RESULT.dump_json(result), media_type="application/json")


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

    return await run(request, "heavy", answer)


@router.get("/related")
async def related(request: Request, query: Annotated[RelatedQuery, Query()]) -> list[RelatedWord]:
    """The best targets for a source."""
    is_quick = (
        query.measure in (None, "association")
        and query.limit <= 100
        and word_pairs(query.source, "word") <= 5
    )
    return await run(
        request,
        "quick" if is_quick else "heavy",
        lambda memory: memory.related(
            query.source, query.limit, pos=query.pos, min_count=query.min_count, **query.options()
        ),
    )


def _score(memory: Memory, pairs: Sequence[tuple[str, str, Any]], query: OptionsQuery) -> list[Relatedness]:
    is_quick = lane_for("", "", query.measure, query.extra_steps) == "quick"
    work = sum(word_pairs(source, target) for source, target, _ in pairs)
    for size, limit, unit in (
        (len(pairs), MAX_PAIRS, "pairs"),
        (work, MAX_WORD_PAIRS if is_quick else MAX_SLOW_WORD_PAIRS, "pairs of words"),
    ):
        if size > limit:
            raise LimitError(f"the batch has {size:,} {unit}, and the limit is {limit:,}; send it in parts")
    return memory.score(pairs, **query.options())
