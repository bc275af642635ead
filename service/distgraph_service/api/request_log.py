"""Log the requests that fail on our side, or are slow. A line has the route's pattern, and nothing of the address."""

import logging
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from distgraph_service.api.failures import CAUSE, failure
from distgraph_service.running.log import log_fault

SLOW = 2.0  # seconds

_log = logging.getLogger("distgraph.service")


class RequestLog:
    """ASGI middleware. It answers an unforeseen error itself, as the server would log its message."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, status = time.monotonic(), 0

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        except Exception as error:
            log_fault(_named(scope), error)
            if not status:
                await failure(500, "the service failed; its log says where")(scope, receive, send)
            return None
        seconds = time.monotonic() - start
        if (status >= 500 and CAUSE in scope) or status == 429 or seconds > SLOW:
            _log.warning("%s: %d in %.2f s %s", _named(scope), status, seconds, scope.get(CAUSE, ""))
        return None


def _named(scope: Scope) -> str:
    route = scope.get("route")
    return f"{scope['method']} {route.path}" if route else "a request"
