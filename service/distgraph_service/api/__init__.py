"""The HTTP API. Each module of `routes` holds some endpoints, as `router`."""

import os
import pkgutil
from importlib import import_module
from importlib.metadata import version

from fastapi import FastAPI

from distgraph import Budget, InputError, Memory
from distgraph_service.api import failures, routes
from distgraph_service.api.guards import Access, Guard
from distgraph_service.api.scheduler import TIME_LIMIT, Scheduler


def create_app(memory: Memory, access: Access | None = None) -> FastAPI:
    """An ASGI application over a memory. It heeds the same environment variables as `distgraph serve`."""
    access = access or Access()
    app = FastAPI(
        title="distgraph",
        summary="Learn text, then ask how related two words or phrases are.",
        version=version("distgraph"),
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.scheduler = Scheduler(memory, _time_limit())
    for module in pkgutil.iter_modules(routes.__path__):
        # Routes are tried in order, and the commonest request is for a pair.
        at = 0 if module.name == "relatedness" else len(app.router.routes)
        app.router.routes[at:at] = import_module(f"{routes.__name__}.{module.name}").router.routes
    failures.install(app)
    app.add_middleware(Guard, access=access)
    if access.key:  # so that /docs asks for it
        schema = app.openapi()
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"key": []}]
    return app


def _time_limit() -> float:
    text = os.environ.get("DISTGRAPH_TIME_LIMIT") or TIME_LIMIT
    try:
        return Budget(float(text)).seconds
    except ValueError as error:
        raise InputError(f"DISTGRAPH_TIME_LIMIT must be a number of seconds above 0, not {text!r}") from error
