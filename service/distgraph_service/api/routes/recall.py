"""The passages that answer a question."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import Field, TypeAdapter

from distgraph import Memory, Recalled
from distgraph_service.api.endpoints import new_router, run
from distgraph_service.api.requests import WHERE, Strict

router = new_router("recall")

_RESULTS = TypeAdapter(list[Recalled])


class RecallQuery(Strict):
    question: str = Field(examples=["Where does the owner of the mill live?"])
    limit: int = Field(10, description="How many passages.")
    where: list[str] = WHERE


@router.get("/recall", response_model=list[Recalled])
async def recall(request: Request, query: Annotated[RecallQuery, Query()]) -> Response:
    """The passages that bear on a question, best first, and how each was reached."""

    def answer(memory: Memory) -> Response:
        found = memory.recall(query.question, query.limit, where=query.where)
        return Response(_RESULTS.dump_json(found), media_type="application/json")

    return await run(request, answer)
