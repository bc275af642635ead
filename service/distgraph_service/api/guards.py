"""Decide who may reach the memory, and how much they may send."""

import ipaddress
import os
import re
import secrets
from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from distgraph import InputError
from distgraph_service.api.failures import failure

MAX_BODY = 32 << 20

_STATIC = ("/", "/docs", "/openapi.json", "/favicon.ico", "/health", "/live", "/ready")
_TOO_LARGE = (
    f"the body is past the limit of {MAX_BODY >> 20} MiB; send it in parts, or use `distgraph ingest`"
)


def _key() -> str | None:
    return os.environ.get("DISTGRAPH_API_KEY", "").strip() or None


def _hosts() -> tuple[str, ...]:
    return tuple(os.environ.get("DISTGRAPH_ALLOWED_HOSTS", "").lower().replace(",", " ").split())


def _origins() -> tuple[str, ...]:
    origins = os.environ.get("DISTGRAPH_ALLOWED_ORIGINS", "").lower().replace(",", " ").split()
    for origin in origins:
        if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*]+/?", origin):
            raise InputError(
                f'DISTGRAPH_ALLOWED_ORIGINS has "{origin}"; name each in full, as in https://example.org'
            )
    return tuple(
        re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", each.removesuffix("/")) for each in origins
    )


@dataclass(frozen=True)
class Access:
    """With a key, requests must bear it. With none, they must name us as `localhost`, an address or one of `hosts`.

    Pages from `origins` may use the memory too. What is not given is read from the environment.
    """

    key: str | None = field(default_factory=_key, repr=False)
    hosts: tuple[str, ...] = field(default_factory=_hosts)
    origins: tuple[str, ...] = field(default_factory=_origins)

    @classmethod
    def from_environment(cls, host: str) -> "Access":
        """The rules for listening on `host`."""
        address = _address(host)
        is_loopback = address.is_loopback if address else host == "localhost"
        if not (_key() or is_loopback or os.environ.get("DISTGRAPH_NO_API_KEY") == "1"):
            raise InputError(
                f"listening on {host or 'every address'} would open the memory to other machines. "
                "Set DISTGRAPH_API_KEY, or DISTGRAPH_NO_API_KEY=1 if something else keeps them out."
            )
        return cls()

    def refusal(self, headers: Headers) -> Response | None:
        """The answer to a request that may not go on."""
        if self.key:
            scheme, _, key = headers.get("authorization", "").partition(" ")
            if scheme.lower() == "bearer" and secrets.compare_digest(
                key.strip().encode("latin-1"), self.key.encode()
            ):
                return None
            return failure(
                401, "send the API key as `Authorization: Bearer KEY`", {"WWW-Authenticate": "Bearer"}
            )
        host = headers.get("host", "").lower()
        name = host.partition("]")[0][1:] if host.startswith("[") else host.partition(":")[0]
        # A page can point its own domain at this machine, and so be of our origin. An address cannot be pointed.
        if name != "localhost" and name not in self.hosts and not _address(name):
            return failure(
                403, "this host name is not allowed; set DISTGRAPH_API_KEY, or DISTGRAPH_ALLOWED_HOSTS"
            )
        if headers.get("origin") in self.origins:
            return None
        origin = headers.get("origin", f"//{host}").lower().partition("//")[2]
        is_embedded = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if origin != host or (is_embedded and headers.get("sec-fetch-dest") != "document"):
            return failure(
                403,
                "a page from another origin may not use this memory, unless DISTGRAPH_ALLOWED_ORIGINS names it",
            )
        return None


class Guard:
    """ASGI middleware that applies `Access` and `MAX_BODY`."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            return await refusal(scope, receive, send)
        received = 0

        async def counting() -> Message:  # a chunked body does not announce its length
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > MAX_BODY:
                raise HTTPException(413, _TOO_LARGE)
            return message

        return await self._app(scope, counting, send)

    def _refusal(self, scope: Scope) -> Response | None:
        path, prefix = scope["path"], scope.get("root_path", "")  # the prefix is where we are mounted
        path = path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path
        if scope["method"] in ("GET", "HEAD") and (path in _STATIC or path.startswith("/static/")):
            return None
        headers = Headers(scope=scope)
        if refusal := self._access.refusal(headers):
            return refusal
        return failure(413, _TOO_LARGE) if int(headers.get("content-length", 0)) > MAX_BODY else None


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
