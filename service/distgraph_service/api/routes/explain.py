"""Say why a pair scores as it does."""

from typing import Annotated

from fastapi import Query, Request
from pydantic import Field

from distgraph import Explanation
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.routes.relatedness import PairQuery

router = new_router("relatedness")


class ExplainQuery(PairQuery):
    limit: int = Field(10, description="How many parts.")


@router.get("/explain")
async def explain(request: Request, query: Annotated[ExplainQuery, Query()]) -> Explanation:
    """A pair's result, its largest parts, and the sentences behind them."""
    return await run(
        request,
        lambda memory: query.of(memory).explain(query.source, query.target, query.limit, **query.options()),
    )
