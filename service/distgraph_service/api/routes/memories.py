"""List and drop named memories, and say what may be done with them."""

from fastapi import Request
from pydantic import BaseModel

from distgraph import Memory, memories
from distgraph_service.api.endpoints import new_router, run

router = new_router("memories", takes_a_name=False)


class Dropped(BaseModel):
    dropped: str


class About(BaseModel):
    read_only: bool
    pull: bool


@router.get("/about")
async def about(request: Request) -> About:
    """What this service was started to allow."""
    main = request.app.state.scheduler.memories.main
    return About(read_only=main.read_only, pull=main.pull)


@router.get("/memories")
async def list_memories(request: Request) -> list[str]:
    """The names of the memories, in order."""
    is_bound = request.app.state.scheduler.memories.is_bound
    return await run(
        request, lambda main: [name for name in memories(main.db) if not is_bound or name == main.name]
    )


@router.delete("/memories/{name:path}")
async def drop(request: Request, name: str) -> Dropped:
    """Erase a whole memory, its name included."""
    await request.app.state.scheduler.run(Memory.drop, "write", name)
    return Dropped(dropped=name)
