"""Say whether the service is running, and whether it can answer. These need no key, and so give no details."""

from contextlib import suppress

from fastapi import HTTPException, Request

from distgraph import DistgraphError, NotFoundError
from distgraph_service.api.endpoints import new_router, run

router = new_router("service", takes_a_name=False)

_OK = {"status": "ok"}


@router.get("/live")
async def live(request: Request) -> dict[str, str]:
    """200 while the process answers at all."""
    return _OK


@router.get("/health")
async def health(request: Request) -> dict[str, str]:
    """200 while the store is in reach, and 503 while it is not."""
    try:
        with suppress(NotFoundError):
            await run(request, lambda memory: memory.documents(limit=0))
    except DistgraphError as error:
        raise HTTPException(503, "the store is out of reach") from error
    return _OK


@router.get("/ready")
async def ready(request: Request) -> dict[str, str]:
    """As /health, but also 503 until the kernels are compiled and the parser is loaded."""
    request.app.state.warming.start()
    if not request.app.state.warming.is_done:
        raise HTTPException(503, "the service is still starting", {"Retry-After": "2"})
    return await health(request)
