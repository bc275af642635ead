"""How every endpoint is called: its address is checked strictly, and its result becomes JSON."""

import re
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, get_origin, get_type_hints
from urllib.parse import parse_qsl, unquote_to_bytes

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import TypeAdapter, ValidationError
from starlette.routing import request_response

from distgraph import InputError, Memory
from distgraph_service.api.failures import RESPONSES
from distgraph_service.api.requests import Strict
from distgraph_service.running.memories import NAME_KEY
from distgraph_service.running.scheduler import LaneName, Scheduler

T = TypeVar("T")

_NAME_PARAMETER = {
    "name": "name",
    "in": "query",
    "required": False,
    "description": "Which memory. Learning anything creates it.",
    "schema": {"type": "string", "minLength": 1, "maxLength": 100},
}


class Endpoint(APIRoute):
    """A function of the request, the path's parameters and, if it takes any others, a `Strict` model named `query`.

    FastAPI documents it from that signature, but does not call it: its own way passes over unknown parameters, merges
    those that are not UTF-8, and takes longer than scoring a pair does.
    """

    takes_a_name = True  # of a memory

    def __init__(self, *arguments: Any, **options: Any) -> None:
        if self.takes_a_name:
            options["openapi_extra"] = {
                **(options.get("openapi_extra") or {}),
                "parameters": [_NAME_PARAMETER],
            }
        super().__init__(*arguments, **options | {"operation_id": options["endpoint"].__name__})
        self.path_regex = re.compile(self.path_regex.pattern, re.DOTALL)  # an id may hold a line break
        self.app = request_response(self.get_route_handler())  # without FastAPI's scopes for dependencies

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        hints = get_type_hints(self.endpoint)
        shape: type[Strict] = hints.get("query", Strict)
        lists = {name for name, field in shape.model_fields.items() if get_origin(field.annotation) is list}
        result_type = TypeAdapter(self.response_model or Any)

        async def handle(request: Request) -> Response:
            given = parameters(request, lists)
            if self.takes_a_name:
                request.scope[NAME_KEY] = given.pop("name", None)
            try:
                query = shape.model_validate(given)
            except ValidationError as error:
                raise RequestValidationError(error.errors(include_input=False)) from error
            arguments = request.path_params | ({"query": query} if "query" in hints else {})
            result = await self.endpoint(request, **arguments)
            if isinstance(result, Response):
                return result
            return Response(result_type.dump_json(result), media_type="application/json")

        return handle


class _Nameless(Endpoint):
    takes_a_name = False


def new_router(tag: str, takes_a_name: bool = True) -> APIRouter:
    """For a group of endpoints."""
    return APIRouter(tags=[tag], route_class=Endpoint if takes_a_name else _Nameless, responses=RESPONSES)


async def run(request: Request, work: Callable[[Memory], T], lane: LaneName = "quick") -> T:
    """Call `work` in a thread, with the memory that a request names."""
    scheduler: Scheduler = request.app.state.scheduler
    return await scheduler.run(work, lane, request.scope.get(NAME_KEY), request)


def parameters(request: Request, lists: set[str]) -> dict[str, Any]:
    """Those of the address. Only `lists` may be repeated."""
    try:
        unquote_to_bytes(request.scope.get("raw_path") or b"").decode()
        given = parse_qsl(request.scope["query_string"].decode(), keep_blank_values=True, errors="strict")
    except UnicodeError as error:
        raise InputError("the address is not UTF-8; write é, for one, as %C3%A9") from error
    found: dict[str, Any] = {}
    for name, value in given:
        if name in lists:
            found.setdefault(name, []).append(value)
        elif found.setdefault(name, value) != value:
            raise InputError(f"the parameter {name} is given twice, with different values")
    return found
