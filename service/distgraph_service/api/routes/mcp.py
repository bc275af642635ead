"""MCP over HTTP. The address names the memory, so no tool can choose another."""

from importlib.util import find_spec

from fastapi import APIRouter, HTTPException, Request
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from distgraph import InputError
from distgraph_service.api.endpoints import parameters
from distgraph_service.running.memories import NAME_KEY

router = APIRouter(include_in_schema=False)


class _Mcp:
    """An ASGI application. The protocol's library is slow to import, and so waits for the first request."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        state, given = scope["app"].state, parameters(Request(scope), set())
        if not (hasattr(state, "mcp") or find_spec("mcp")):
            raise HTTPException(404, 'install distgraph with its "mcp" extra to serve this')
        from distgraph_service.mcp import server

        name = given.pop("name", None)
        if given:
            raise InputError(f"{min(given)} is not a parameter; only name is")
        with state.scheduler.memories.using(name):  # so that a bad name fails on connecting
            state.mcp = getattr(state, "mcp", None) or server.create_server(state.scheduler)
        scope[NAME_KEY] = name
        await server.over_http(state.mcp, scope, receive, send)


router.routes.append(Route("/mcp", _Mcp(), methods=["POST"]))
