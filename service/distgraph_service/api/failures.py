"""Every refusal, whoever makes it, in one shape."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from distgraph import (
    CutShortError,
    DistgraphError,
    InputError,
    NotFoundError,
    Outcome,
    ReadOnlyError,
    UnknownWordError,
)

CAUSE = "distgraph.cause"  # the key of a request's scope that has the kind of its error, for the log

_STATUSES = (
    (CutShortError, 503),
    (InputError, 422),
    (NotFoundError, 404),
    (ReadOnlyError, 403),
    (DistgraphError, 503),
)
_NAMES = {413: "too_large", 422: "invalid_input"}  # Python's own names for these differ between versions


class Failure(BaseModel):
    """`error` is for programs, and `detail` names the cause for people."""

    error: str
    detail: str
    unknown: list[str] | None = None
    suggestions: dict[str, list[str]] | None = None
    stored: list[Outcome] | None = None  # what a failed ingest did finish


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": description}
    for status, description in {
        400: "The body is cut off, or is no multipart form.",
        401: "The API key is missing or wrong.",
        403: "The memory is read-only, or the request came from another site.",
        404: "No such memory, document or word.",
        413: "The body is past the limit.",
        415: "The body is of another type.",
        422: "The input cannot be used, or is past a limit.",
        429: "Too many jobs are waiting.",
        503: "The store or the parser is out of reach, or the query was cut short.",
    }.items()
}


def failure(status: int, detail: str, headers: Any = None, **more: Any) -> Response:
    printable = detail.encode(errors="backslashreplace").decode()
    body = Failure(error=_NAMES.get(status) or HTTPStatus(status).name.lower(), detail=printable, **more)
    return Response(body.model_dump_json(exclude_none=True), status, headers, "application/json")


def install(app: FastAPI) -> None:
    @app.exception_handler(DistgraphError)
    async def ours(request: Request, error: DistgraphError) -> Response:
        request.scope[CAUSE] = type(error).__name__
        if isinstance(error, UnknownWordError):
            return failure(404, str(error), unknown=error.unknown, suggestions=error.suggestions)
        status = next(status for kind, status in _STATUSES if isinstance(error, kind))
        return failure(status, str(error), stored=error.stored or None)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        faults = [
            f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}" for fault in error.errors()[:3]
        ]
        return failure(422, "; ".join(faults))

    @app.exception_handler(ClientDisconnect)
    async def left(*_: object) -> Response:
        return failure(400, "the body was cut off")

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        if error.__cause__:
            request.scope[CAUSE] = type(error.__cause__).__name__
        return failure(error.status_code, error.detail, error.headers)
