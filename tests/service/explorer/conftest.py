"""Drive the page in a real browser, against a real server."""

import threading
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
import uvicorn
from playwright.sync_api import expect

from distgraph_service.api import create_app
from distgraph_service.api.guards import Access
from distgraph_service.api.server import listen
from tests.support import A, B

expect.set_options(timeout=60_000)  # the first request may load the parser, or compile


@pytest.fixture
def serve(page):
    """Serves a memory, and gives a function that opens a query. The page may raise nothing and break no policy."""
    faults = []
    page.set_default_timeout(60_000)
    page.on("dialog", lambda dialog: dialog.accept())
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on(
        "console", lambda message: "Failed to load resource" in message.text or faults.append(message.text)
    )

    def start(memory, key=None, around=lambda app: app, through=lambda port: port):
        socket = servers.enter_context(listen("127.0.0.1", 0))
        server = uvicorn.Server(
            uvicorn.Config(around(create_app(memory, Access(key))), log_config=None, ws="none")
        )
        thread = threading.Thread(target=server.run, args=([socket],))
        address = f"http://127.0.0.1:{through(socket.getsockname()[1])}/"
        thread.start()
        servers.callback(thread.join)
        servers.callback(setattr, server, "should_exit", True)
        return lambda **query: page.goto(f"{address}?{urlencode(query)}")

    with ExitStack() as servers:
        yield start
        page.close()
    assert (faults, page.refused) == ([], [])


@pytest.fixture
def visit(serve, memory):
    memory.add(f"{A} {B}", id="notes")
    return serve(memory)
