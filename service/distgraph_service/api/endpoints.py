"""How every endpoint is called: its address is checked strictly, and its result becomes JSON."""

import re
from collections.abc import Callable, Coroutine
from typing import Any, get_origin, get_type_hints
from urllib.parse import parse_qsl, unquote_to_bytes

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import TypeAdapter, ValidationError
from starlette.routing import request_response

from distgraph import InputError
from distgraph_service.api.failures import RESPONSES
from distgraph_service.api.requests import Strict


class Endpoint(APIRoute):
    """A function of the request, the path's parameters and, if it takes any others, a `Strict` model named `query`.

    FastAPI documents it from that signature, but does not call it: its own way passes over unknown parameters, merges
    those that are not UTF-8, and takes longer than scoring a pair does.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.path_regex = re.compile(self.path_regex.pattern, re.DOTALL)  # an id may hold a line break
        self.app = request_response(self.get_route_handler())  # without FastAPI's scopes for dependencies

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        hints = get_type_hints(self.endpoint)
        shape: type[Strict] = hints.get("query", Strict)
        lists = {name for name, field in shape.model_fields.items() if get_origin(field.annotation) is list}
        result_type = TypeAdapter(self.response_model or Any)

        async def handle(request: Request) -> Response:
            try:
                query = shape.model_validate(_parameters(request, lists))
            except ValidationError as error:
                raise RequestValidationError(error.errors(include_input=False)) from error
            arguments = request.path_params | ({"query": query} if "query" in hints else {})
            result = await self.endpoint(request, **arguments)
            if isinstance(result, Response):
                return result
            return Response(result_type.dump_json(result), media_type="application/json")

        return handle


def new_router(tag: str) -> APIRouter:
    """For a group of endpoints."""
    return APIRouter(tags=[tag], route_class=Endpoint, responses=RESPONSES)


def _parameters(request: Request, lists: set[str]) -> dict[str, Any]:
    try:
        unquote_to_bytes(request.scope.get("raw_path") or b"").decode()
        given = parse_qsl(request.scope["query_string"].decode(), keep_blank_values=True, errors="strict")
    except UnicodeError as error:
        raise InputError("the address is not UTF-8; write é, for one, as %C3%A9") from error
    parameters: dict[str, Any] = {}
    for name, value in given:
        if name in lists:
            parameters.setdefault(name, []).append(value)
        elif parameters.setdefault(name, value) != value:
            raise InputError(f"the parameter {name} is given twice, with different values")
    return parameters
