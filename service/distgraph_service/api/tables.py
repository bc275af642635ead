"""Answer with a table, as JSON or as CSV. What a list cannot hold goes into headers."""

import json
from collections.abc import Callable
from typing import Any

from fastapi import Request, Response
from pydantic import TypeAdapter

from distgraph import Memory, to_csv
from distgraph_ingest.errors import excerpt
from distgraph_service.api.endpoints import run
from distgraph_service.api.requests import TableQuery
from distgraph_service.running.scheduler import LaneName

_HEADERS = {
    "X-Notes": {"description": "Any notes on the query, as a JSON list.", "schema": {"type": "string"}},
    "X-Reading": {"description": "How the query was read, as a JSON string.", "schema": {"type": "string"}},
    "X-Total-Count": {"description": "For a page: how many there are in all.", "schema": {"type": "integer"}},
}
TABLE: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}, "headers": _HEADERS}}

_ANY: TypeAdapter[Any] = TypeAdapter(Any)


async def table(
    request: Request, query: TableQuery, work: Callable[[Memory], Any], lane: LaneName = "quick"
) -> Response:
    """A large table is slow to write out, so that is done in the same thread as the work."""

    def answer(memory: Memory) -> Response:
        result, headers = work(memory), {}
        if isinstance(result, list) and (notes := getattr(result, "notes", None)):
            headers["X-Notes"] = json.dumps(notes[:3])  # which escapes all but ASCII
        if reading := getattr(result, "source_reading", None):
            headers["X-Reading"] = json.dumps(excerpt(reading, 500))
        if hasattr(result, "total"):
            headers["X-Total-Count"] = str(result.total)
        if query.format == "csv":
            return Response(to_csv(result), headers=headers, media_type="text/csv")
        return Response(_ANY.dump_json(result), headers=headers, media_type="application/json")

    return await run(request, answer, lane)
