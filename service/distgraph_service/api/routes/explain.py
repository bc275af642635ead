"""Say why a pair scores as it does."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, TypeAdapter

from distgraph.explaining import Explanation
from distgraph_service.api.lanes import lane_for, run
from distgraph_service.api.routes.relatedness import PairQuery

router = APIRouter(tags=["relatedness"])

_QUICK_PARTS = 50
_RESULT = TypeAdapter(Explanation)


class ExplainQuery(PairQuery):
    limit: int = Field(10, description="How many parts.")


@router.get("/explain", response_model=Explanation)
async def explain(request: Request, query: Annotated[ExplainQuery, Query()]) -> Response:
    """A pair's result, its largest parts, and the sentences behind them."""
    lane = lane_for(query.source, query.target, query.measure, query.extra_steps)
    result = await run(
        request,
        lane if query.limit <= _QUICK_PARTS else "heavy",
        lambda memory: _RESULT.dump_json(
            memory.explain(query.source, query.target, query.limit, **query.options())
        ),
    )
    return Response(result, media_type="application/json")
