"""Show activation spreading."""

from typing import Annotated

from fastapi import Query, Request
from pydantic import Field

from distgraph import Activated
from distgraph.options import Weights
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.requests import SubsetQuery

router = new_router("relatedness")


class SpreadQuery(SubsetQuery):
    cue: list[str] = Field(
        description="A word or a phrase. Repeat it for several cues.", examples=[["bread"]]
    )
    steps: int = 3
    limit: int = Field(10, description="How many nodes at each step.")
    weights: Weights | None = None
    decay: float = Field(1, description="The share of activation that survives each step.")


@router.get("/spread")
async def spread(request: Request, query: Annotated[SpreadQuery, Query()]) -> list[Activated]:
    """The most active nodes at each step, as activation spreads from one or more cues."""
    return await run(
        request,
        lambda memory: query.of(memory).spread(
            query.cue, query.steps, query.limit, weights=query.weights, decay=query.decay
        ),
    )
