"""Run the library off the event loop, with a lane for each kind of work, so that none can starve another."""

from collections.abc import Callable
from typing import Literal, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Request

from distgraph import Memory

T = TypeVar("T")
Lane = Literal["quick", "heavy", "write"]

MAX_WAITING = 200  # in the heavy lane, or in the write lane
_QUICK_WORD_PAIRS = 100


class Lanes:
    """How many threads each lane may have."""

    def __init__(self) -> None:
        self.threads = {"quick": CapacityLimiter(8), "heavy": CapacityLimiter(2), "write": CapacityLimiter(8)}


async def run(request: Request, lane: Lane, work: Callable[[Memory], T]) -> T:
    """Call `work` with the memory, in a thread."""
    threads = request.app.state.lanes.threads[lane]
    if lane != "quick" and threads.statistics().tasks_waiting >= MAX_WAITING:
        raise HTTPException(
            429, f"{MAX_WAITING} such jobs are waiting, which is the limit", {"Retry-After": "5"}
        )
    return await to_thread.run_sync(work, request.app.state.memory, limiter=threads)


def word_pairs(source: str, target: str) -> int:
    """About how much work a pair is."""
    return len(source.replace("(", " ").split()) * len(target.replace("(", " ").split())


def lane_for(source: str, target: str, measure: str | None, extra_steps: int | None) -> Lane:
    """The lane for one pair."""
    is_quick = measure not in ("walk", "similarity") and extra_steps != 2
    return "quick" if is_quick and word_pairs(source, target) <= _QUICK_WORD_PAIRS else "heavy"
