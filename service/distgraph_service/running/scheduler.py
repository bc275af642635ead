"""Run the library off the event loop, in three lanes, so that no kind of work can starve another.

A query starts in the quick lane, on a small budget. If the library finds that it would cost more, it starts again
in the heavy lane. Pairs that wait together in the quick lane are scored as one batch, which costs little more
than one of them alone.
"""

import asyncio
import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from distgraph import Budget, InputError, LimitError, Memory, Relatedness
from distgraph.options import OptionValues
from distgraph_service.running.memories import Memories

T = TypeVar("T")
LaneName = Literal["quick", "heavy", "write"]

TIME_LIMIT = 30.0  # seconds that one query may run
QUICK_WORK, MAX_WORK = 48, 1_000_000  # in pairs of words
MAX_WAITING: dict[LaneName, int] = {"quick": 2000, "heavy": 200, "write": 200}

_BATCH = 8  # pairs: larger batches save little more, and leave a core with nothing to do
# Seconds before we listen for a client's leaving, which costs as much as a quick query does.
_UNWATCHED = 0.05


@dataclass(slots=True)
class Pair:
    """The work of scoring one pair, which can be done together with others."""

    source: str
    target: str
    options: OptionValues

    def __call__(self, memory: Memory) -> Relatedness:
        return memory.relatedness(self.source, self.target, **self.options)


@dataclass(eq=False)
class _Job:
    work: Callable[[Memory], Any]
    name: str | None  # of its memory
    answer: asyncio.Future[Any]
    budget: Budget | None = None  # once it runs alone
    stopped: str | None = None  # and why

    def stop(self, reason: str) -> None:
        self.stopped = reason
        if self.budget:
            self.budget.stop(reason)

    def joins(self, other: "_Job") -> bool:
        """Whether the two can be scored in one batch."""
        if not (isinstance(self.work, Pair) and isinstance(other.work, Pair)):
            return False
        is_alike = self.work.options == other.work.options and self.name == other.name
        return is_alike and self.answer.get_loop() is other.answer.get_loop()


@dataclass
class _Lane:
    name: LaneName
    size: int
    waiting: deque[_Job] = field(default_factory=deque)
    working: int = 0  # threads

    def __post_init__(self) -> None:
        self.threads = ThreadPoolExecutor(self.size, self.name)


class Scheduler:
    """The lanes, which a memory and those beside it share."""

    def __init__(self, memory: Memory) -> None:
        self.memories, self._time_limit = Memories(memory), _time_limit()
        # A quick query keeps a core busy, so more threads would only add scratch space. Pulling mostly waits.
        quick = 16 if memory.pull else (os.cpu_count() or 1) + 1
        self._lanes = {
            lane.name: lane for lane in (_Lane("quick", quick), _Lane("heavy", 2), _Lane("write", 8))
        }
        self._batch = 1 if memory.pull else _BATCH
        self._lock = threading.Lock()  # over `waiting` and `working`
        self._queries: set[_Job] = set()

    async def run(
        self, work: Callable[[Memory], T], lane: LaneName, name: str | None, request: Request | None = None
    ) -> T:
        """Call `work` in a thread, with the memory of a name. A query stops if the `request`'s client leaves."""
        loop = asyncio.get_running_loop()
        job = _Job(work, name, loop.create_future())
        self._submit(job, self._lanes[lane])
        if lane == "write":
            return await job.answer  # type: ignore[no-any-return]
        watchers: list[asyncio.Task[None]] = []
        timer = loop.call_later(_UNWATCHED, lambda: watchers.append(loop.create_task(_watch(request, job))))
        self._queries.add(job)
        try:
            return await job.answer  # type: ignore[no-any-return]
        finally:
            job.stop("the request has ended")
            self._queries.discard(job)
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()

    @property
    def is_writing(self) -> bool:
        return self._lanes["write"].working > 0

    def stop_queries(self) -> None:
        """Cut short every query that is waiting or running."""
        for job in list(self._queries):
            job.stop("the service is shutting down")

    def _submit(self, job: _Job, lane: _Lane) -> None:
        with self._lock:
            if len(lane.waiting) >= (most := MAX_WAITING[lane.name]):
                raise HTTPException(
                    429, f"{most:,} such jobs are waiting, which is the limit", {"Retry-After": "5"}
                )
            lane.waiting.append(job)
            if lane.working < lane.size:
                lane.threads.submit(self._work, lane)
                lane.working += 1

    def _work(self, lane: _Lane) -> None:
        while jobs := self._next(lane):
            if len(jobs) > 1 and (results := self._together(jobs)):
                _deliver(jobs, results)
                continue
            for job in jobs:
                try:
                    self._alone(job, lane)
                except Exception as error:
                    _deliver([job], [error])

    def _next(self, lane: _Lane) -> list[_Job]:
        """The oldest job, and those after it that can join it. With none, the calling thread stops working."""
        with self._lock:
            if not lane.waiting:
                lane.working -= 1
                return []
            jobs = [lane.waiting.popleft()]
            room = self._batch if lane.name == "quick" else 1
            while lane.waiting and len(jobs) < room and lane.waiting[0].joins(jobs[0]):
                jobs.append(lane.waiting.popleft())
            return jobs

    def _together(self, jobs: list[_Job]) -> list[Any] | None:
        """None if some pair is faulty or costly, since that must not touch the others."""
        pairs = [job.work for job in jobs if isinstance(job.work, Pair)]
        try:
            with self.memories.using(jobs[0].name) as memory, Budget(self._time_limit, QUICK_WORK):
                return memory.score([(pair.source, pair.target) for pair in pairs], **pairs[0].options)
        except InputError:
            return None
        except Exception as error:
            return [error] * len(jobs)

    def _done(self, job: _Job) -> Any:
        with self.memories.using(job.name) as memory:
            return job.work(memory)

    def _alone(self, job: _Job, lane: _Lane) -> None:
        if lane.name == "write":
            return _deliver([job], [self._done(job)])
        job.budget = budget = Budget(self._time_limit, QUICK_WORK if lane.name == "quick" else MAX_WORK)
        if job.stopped:
            raise HTTPException(503, job.stopped)
        try:
            with budget:
                return _deliver([job], [self._done(job)])
        except LimitError:
            if lane.name == "heavy" or budget.spent <= budget.work:
                raise
        return self._submit(job, self._lanes["heavy"])


def _time_limit() -> float:
    text = os.environ.get("DISTGRAPH_TIME_LIMIT") or TIME_LIMIT
    try:
        return Budget(float(text)).seconds
    except ValueError as error:
        raise InputError(f"DISTGRAPH_TIME_LIMIT must be a number of seconds above 0, not {text!r}") from error


async def _watch(request: Request | None, job: _Job) -> None:
    if request is None:
        return
    with suppress(HTTPException):  # a body that nobody asked for has passed the limit
        while (await request.receive())["type"] != "http.disconnect":
            pass
    job.stop("the client has gone")


def _deliver(jobs: list[_Job], results: list[Any]) -> None:
    """From a lane's thread, hand results or exceptions to the requests, in one visit to their event loop."""

    def settle() -> None:
        for job, result in zip(jobs, results, strict=True):
            if not job.answer.cancelled():
                (job.answer.set_exception if isinstance(result, Exception) else job.answer.set_result)(result)

    with suppress(RuntimeError):  # the loop has closed, and nobody waits
        jobs[0].answer.get_loop().call_soon_threadsafe(settle)
