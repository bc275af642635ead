"""Serve the explorer and the API reference: static files that use the same API as any other client."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

router = APIRouter(include_in_schema=False)

_FILES = StaticFiles(directory=Path(__file__).parents[2] / "explorer")
_FOR_SWAGGER = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
)
_HEADERS = {
    # No inline code and no other host. Trusted Types makes the browser refuse to read any string as markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # the address holds the query
    "Cache-Control": "no-cache",
}


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return await static(request, "index.html")


@router.api_route("/docs", methods=["GET", "HEAD"])
async def reference(request: Request) -> Response:
    response = await static(request, "reference.html")
    response.headers["Content-Security-Policy"] = _FOR_SWAGGER
    return response


@router.api_route("/static/{path:path}", methods=["GET", "HEAD"])
async def static(request: Request, path: str) -> Response:
    response = await _FILES.get_response(path, request.scope)
    response.headers.update(_HEADERS)
    if path.endswith(".js"):  # Windows may list these as plain text, which a browser will not run
        response.headers["Content-Type"] = "text/javascript; charset=utf-8"
    return response
