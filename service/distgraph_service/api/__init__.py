"""The HTTP API. Each module of `routes` holds some endpoints, as `router`."""

import pkgutil
from importlib import import_module
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware

from distgraph import Memory
from distgraph_service.api import failures, routes
from distgraph_service.api.guards import Access, Guard
from distgraph_service.api.request_log import RequestLog
from distgraph_service.api.requests import BODIES
from distgraph_service.running.scheduler import Scheduler
from distgraph_service.running.warming import Warming


def create_app(memory: Memory, access: Access | None = None) -> FastAPI:
    """An ASGI application over a memory and those beside it. It heeds the variables that `distgraph serve` does."""
    access = access or Access()
    app = FastAPI(
        title="distgraph",
        summary="Learn text; then recall what answers a question, or ask how related two phrases are.",
        version=version("distgraph"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.scheduler = Scheduler(memory)
    app.state.warming = Warming(memory, lambda own: own.pull or own.words(limit=1))
    for module in pkgutil.iter_modules(routes.__path__):
        # Routes are tried in order, and the commonest request is for a pair.
        at = 0 if module.name == "relatedness" else len(app.router.routes)
        app.router.routes[at:at] = import_module(f"{routes.__name__}.{module.name}").router.routes
    failures.install(app)
    app.add_middleware(RequestLog)
    app.add_middleware(Guard, access=access)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=("GET", "POST", "DELETE"),
            allow_headers=("*",),
            expose_headers=("X-Notes", "X-Reading", "X-Total-Count", "Retry-After"),
        )
    describe = app.openapi

    def openapi() -> dict[str, Any]:
        schema = describe()
        schema["components"]["schemas"] |= BODIES
        if access.key:  # so that /docs asks for it
            schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
            schema["security"] = [{"key": []}]
        return schema

    app.openapi = openapi  # type: ignore[method-assign]
    return app
