"""Complete a word, and see what a node is joined to."""

from typing import Annotated

from fastapi import Query, Request
from pydantic import Field

from distgraph import KnownWord, Neighbourhood
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.requests import Strict

router = new_router("browsing")


class WordsQuery(Strict):
    prefix: str = Field("", examples=["kn"])
    limit: int = 10


class NodeQuery(Strict):
    node: str = Field(description="A word, or a phrase that occurs.", examples=["knife"])
    limit: int = 25


@router.get("/words")
async def words(request: Request, query: Annotated[WordsQuery, Query()]) -> list[KnownWord]:
    """The commonest words that start with a prefix."""
    return await run(request, lambda memory: memory.words(query.prefix, query.limit))


@router.get("/neighbourhood")
async def neighbourhood(request: Request, query: Annotated[NodeQuery, Query()]) -> Neighbourhood:
    """A word or phrase and its heaviest edges."""
    return await run(request, lambda memory: memory.neighbourhood(query.node, query.limit))
