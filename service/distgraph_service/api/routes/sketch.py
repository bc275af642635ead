"""A word's profile."""

from typing import Annotated

from fastapi import Query, Request
from pydantic import Field

from distgraph import Sketch
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.requests import Strict

router = new_router("relatedness")


class SketchQuery(Strict):
    word: str = Field(examples=["slice"])
    versus: str | None = Field(None, description="A second word, to compare with.")
    limit: int = Field(10, description="How many partners of each kind.")


@router.get("/sketch")
async def sketch(request: Request, query: Annotated[SketchQuery, Query()]) -> Sketch:
    """A word's typical subjects, objects, modifiers and prepositional partners, and the words most like it."""
    return await run(
        request,
        lambda memory: memory.sketch(query.word, query.limit, versus=query.versus),
    )
