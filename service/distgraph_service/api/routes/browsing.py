"""Complete a word, and see what a node is joined to."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import Field

from distgraph import KnownWord, Neighbourhood
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.requests import SubsetQuery, TableQuery
from distgraph_service.api.tables import TABLE, table

router = new_router("browsing")


class WordsQuery(TableQuery):
    prefix: str = Field("", examples=["kn"])
    limit: int = Field(10, description="It may be as large as the vocabulary.")


class NodeQuery(SubsetQuery):
    node: str = Field(description="A word, or a phrase that occurs.", examples=["knife"])
    limit: int = 25


@router.get("/words", response_model=list[KnownWord], responses=TABLE)
async def words(request: Request, query: Annotated[WordsQuery, Query()]) -> Response:
    """The commonest words that start with a prefix."""
    return await table(request, query, lambda memory: query.of(memory).words(query.prefix, query.limit))


@router.get("/neighbourhood")
async def neighbourhood(request: Request, query: Annotated[NodeQuery, Query()]) -> Neighbourhood:
    """A word or phrase and its heaviest edges."""
    return await run(request, lambda memory: query.of(memory).neighbourhood(query.node, query.limit))
