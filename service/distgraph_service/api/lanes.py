"""Run the library off the event loop, with a lane for each kind of work, so that none can starve another."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar

from fastapi import HTTPException, Request

from distgraph import Memory

T = TypeVar("T")
Lane = Literal["quick", "heavy", "write"]

# Quick queries keep a core busy, so more threads would only add scratch space.
QUICK_THREADS = (os.cpu_count() or 1) + 1
MAX_WAITING = 200  # in the heavy lane, or in the write lane
_QUICK_WORD_PAIRS = 100


class Lanes:
    """The threads of each lane, and how many jobs each has in hand."""

    def __init__(self, memory: Memory) -> None:
        quick = 16 if memory.pull else QUICK_THREADS  # pulling mostly waits
        sizes: dict[Lane, int] = {"quick": quick, "heavy": 2, "write": 8}
        self.threads = {lane: ThreadPoolExecutor(size, lane) for lane, size in sizes.items()}
        self.jobs: Counter[Lane] = Counter()


async def run(request: Request, lane: Lane, work: Callable[[Memory], T]) -> T:
    """Call `work` with the memory, in a thread."""
    state = request.app.state
    lanes: Lanes = state.lanes
    if lane != "quick" and lanes.jobs[lane] >= MAX_WAITING:
        raise HTTPException(
            429, f"{MAX_WAITING} such jobs are waiting, which is the limit", {"Retry-After": "5"}
        )
    lanes.jobs[lane] += 1
    try:
        return await asyncio.get_running_loop().run_in_executor(lanes.threads[lane], work, state.memory)
    finally:
        lanes.jobs[lane] -= 1


def word_pairs(source: str, target: str) -> int:
    """About how much work a pair is."""
    return len(source.replace("(", " ").split()) * len(target.replace("(", " ").split())


def lane_for(source: str, target: str, measure: str | None, extra_steps: int | None) -> Lane:
    """The lane for one pair."""
    is_quick = measure not in ("walk", "similarity") and extra_steps != 2
    return "quick" if is_quick and word_pairs(source, target) <= _QUICK_WORD_PAIRS else "heavy"
