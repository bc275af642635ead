"""The HTTP API. Each module of `routes` holds some endpoints, as `router`."""

import pkgutil
from importlib import import_module
from importlib.metadata import version

from fastapi import FastAPI
from starlette.routing import Route

from distgraph import Memory
from distgraph_service.api import failures, routes
from distgraph_service.api.guards import Access, Guard
from distgraph_service.api.lanes import Lanes
from distgraph_service.api.pooling import Pool
from distgraph_service.api.routes.relatedness import relatedness


def create_app(memory: Memory, access: Access | None = None) -> FastAPI:
    """An ASGI application over a memory. With no `access`, it answers loopback names and asks for no key."""
    access = access or Access()
    app = FastAPI(
        title="distgraph",
        summary="Learn text, then ask how related two words or phrases are.",
        version=version("distgraph"),
        redoc_url=None,
        redirect_slashes=False,
        responses=failures.RESPONSES,
    )
    app.state.memory, app.state.lanes, app.state.pool = memory, Lanes(memory), Pool(memory)
    # Before the routers, which also list it for /docs: FastAPI's own routing costs half of what a pair does.
    app.router.routes.append(Route("/relatedness", relatedness, include_in_schema=False))
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(import_module(f"{routes.__name__}.{module.name}").router)
    failures.install(app)
    app.add_middleware(Guard, access=access)
    if access.key:  # so that /docs asks for it
        schema = app.openapi()
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"key": []}]
    return app
