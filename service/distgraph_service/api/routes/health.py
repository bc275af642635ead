"""Say whether the service can answer."""

from fastapi import HTTPException, Request

from distgraph import DistgraphError
from distgraph_service.api.endpoints import new_router
from distgraph_service.api.scheduler import run

router = new_router("service")


@router.get("/health")
async def health(request: Request) -> dict[str, str]:
    """200 while the store is in reach, and 503 while it is not. It needs no key, and so gives no details."""
    try:
        await run(request, lambda memory: memory.documents(limit=0))
    except DistgraphError as error:
        raise HTTPException(503, "the store is out of reach") from error
    return {"status": "ok"}
