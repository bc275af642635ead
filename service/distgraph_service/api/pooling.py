"""Score the pairs of waiting requests together. Much of what one pair costs is paid once for a whole batch."""

import asyncio
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from distgraph import InputError, Memory, Relatedness
from distgraph.options import OptionValues
from distgraph_service.api.lanes import QUICK_THREADS

_LARGEST = 8  # pairs: larger batches save little more, and leave a core with nothing to do


class _Request(NamedTuple):
    pair: tuple[str, str]
    options: OptionValues
    loop: asyncio.AbstractEventLoop
    answer: asyncio.Future[Relatedness]


class Pool:
    """A lane for pairs of words. A request waits only while every thread has a batch."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._threads = ThreadPoolExecutor(QUICK_THREADS, "pairs")
        self._lock = threading.Lock()
        self._waiting: deque[_Request] = deque()
        self._working = 0

    def score(self, source: str, target: str, options: OptionValues) -> asyncio.Future[Relatedness]:
        """The pair's result, from a state of the memory that is no older than this call."""
        loop = asyncio.get_running_loop()
        request = _Request((source, target), options, loop, loop.create_future())
        with self._lock:
            self._waiting.append(request)
            if self._working < QUICK_THREADS:
                self._threads.submit(self._work)
                self._working += 1
        return request.answer

    def _work(self) -> None:
        while batch := self._next_batch():
            results = self._results(batch)
            with suppress(RuntimeError):  # the loop has closed, and nobody waits
                batch[0].loop.call_soon_threadsafe(_deliver, batch, results)

    def _next_batch(self) -> list[_Request]:
        """The oldest request and those like it that follow. With none, the calling thread stops working."""
        with self._lock:
            if not self._waiting:
                self._working -= 1
                return []
            batch = [first := self._waiting.popleft()]
            while self._waiting and len(batch) < _LARGEST:
                if self._waiting[0].options != first.options or self._waiting[0].loop is not first.loop:
                    break
                batch.append(self._waiting.popleft())
            return batch

    def _results(self, batch: list[_Request]) -> list[Relatedness | Exception]:
        """A pair that cannot be used fails its own request, and no other."""
        try:
            return list(self._memory.score([request.pair for request in batch], **batch[0].options))
        except Exception as error:
            if len(batch) == 1 or not isinstance(error, InputError):
                return [error] * len(batch)
        return [result for request in batch for result in self._results([request])]


def _deliver(batch: list[_Request], results: list[Relatedness | Exception]) -> None:
    for request, result in zip(batch, results, strict=True):
        if request.answer.cancelled():
            continue
        if isinstance(result, Exception):
            request.answer.set_exception(result)
        else:
            request.answer.set_result(result)
