"""Run the API under uvicorn."""

import asyncio
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import cast

import uvicorn
from fastapi import FastAPI

from distgraph import InputError, Memory, memories
from distgraph.options import DEFAULT_NAME
from distgraph_service.api import create_app
from distgraph_service.api.guards import Access
from distgraph_service.running.log import start_logging

_GRACE = 3.0  # seconds that a client has to finish, once no write is running


def listen(host: str, port: int) -> socket.socket:
    """Take a port. Requests wait there until `serve` is called."""
    try:
        bound = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host} port {port}: {error.strerror}; try another --port"
        ) from error
    # asyncio sets TCP_NODELAY only where the protocol is named. Without it, a kept-alive request takes 40 ms.
    return socket.socket(bound.family, bound.type, socket.IPPROTO_TCP, bound.detach())


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Writes are finished, but queries are not waited for, nor for long is a client that stalls."""
        scheduler = cast(FastAPI, self.config.app).state.scheduler
        scheduler.stop_queries()
        closing, was_writing = asyncio.ensure_future(super().shutdown(sockets)), True
        while not closing.done() and (was_writing or scheduler.is_writing):
            was_writing = scheduler.is_writing
            await asyncio.wait([closing], timeout=_GRACE)
        closing.cancel()


def serve(memory: Memory, access: Access, listening: socket.socket, say: Callable[[str], None]) -> None:
    """Answer requests until interrupted."""
    if memory.read_only:
        if memory.name != DEFAULT_NAME or not memories(memory.db):
            memory.documents(limit=0)  # which says that there is nothing to serve
    else:
        memory.create()
    host, port = listening.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    # Access logs would hold users' queries, and keep them after the text was forgotten.
    config = uvicorn.Config(
        app := create_app(memory, access), log_level="warning", access_log=False, server_header=False
    )
    say(f"Serving {memory.address} at {url} (API reference: {url}/docs)")
    if link := memory.browser_link():
        say(f"Neo4j Browser: {link}")
    sys.setswitchinterval(0.001)  # so that a thread that is busy in Python holds up the others for less long
    start_logging(memory)
    app.state.warming.start()
    with suppress(KeyboardInterrupt):
        _Server(config).run([listening])
