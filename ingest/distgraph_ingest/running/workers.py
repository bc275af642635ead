"""Where tasks run: in this process, in local worker processes, or on a Dask cluster."""

import atexit
import gc
import math
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Protocol, TypeVar

from distgraph_ingest.errors import InputError, ParserError

T = TypeVar("T")

_IDLE_SECONDS = 120  # a server keeps its workers, and their models, between requests
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60  # that a cluster may be without a worker
_ATTEMPTS = 3
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)

_lock = threading.Lock()
_pools: dict[tuple[int, int], Any] = {}  # by size and owner, since a forked process cannot use its parent's
atexit.register(_pools.clear)  # a pool that is collected later than this prints a traceback


class Runner(Protocol):
    """Runs tasks. `ahead` is how many should be under way for it to stay busy."""

    @property
    def ahead(self) -> int: ...

    def start(self, task: Callable[[], T]) -> Callable[[], T]:
        """Begin a task, and return the function that waits for its result."""

    def close(self) -> None:
        """Drop the tasks whose results were never asked for."""


class InProcess:
    """Runs each task when its result is asked for."""

    ahead = 0

    def start(self, task: Callable[[], T]) -> Callable[[], T]:
        return task

    def close(self) -> None:
        pass


class LocalWorkers:
    """loky's processes, which never import the user's script. Runs that ask for as many share them."""

    def __init__(self, count: int | None) -> None:
        from loky import cpu_count

        self._count: int = count or cpu_count()
        self._running: set[Future[Any]] = set()
        self.ahead = 4 * self._count

    def start(self, task: Callable[[], T]) -> Callable[[], T]:
        return partial(self._result, task, self._submit(task))

    def close(self) -> None:
        for future in self._running:
            future.cancel()

    def _result(self, task: Callable[[], T], future: "Future[T]", attempt: int = 1) -> T:
        try:
            return future.result()
        except BrokenExecutor as error:
            if attempt == _ATTEMPTS:
                raise ParserError(
                    f"a worker died {_ATTEMPTS} times, perhaps for lack of memory; try fewer --workers"
                ) from error
            return self._result(task, self._submit(task), attempt + 1)
        finally:
            self._running.discard(future)

    def _submit(self, task: Callable[[], T]) -> "Future[T]":
        from loky import ProcessPoolExecutor

        key = self._count, os.getpid()
        with _lock:
            while True:
                if key not in _pools:
                    _pools[key] = ProcessPoolExecutor(
                        self._count,
                        timeout=_IDLE_SECONDS,
                        initializer=_follow,
                        initargs=(os.getpid(),),
                        env=_ONE_THREAD,
                    )
                try:
                    with _interrupts_held():
                        future: Future[T] = _pools[key].submit(task)
                except BrokenExecutor:
                    del _pools[key]
                else:
                    self._running.add(future)
                    return future


class Cluster:
    """A Dask cluster, whose scheduler runs a lost worker's tasks again elsewhere."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise ParserError('--scheduler needs Dask: install distgraph with its "dask" extra') from error
        try:
            connect: Any = Client
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        self._address = address
        self._counted = 0.0
        self._threads = 0
        self._wait_for_a_worker()

    @property
    def ahead(self) -> int:
        if time.monotonic() > self._counted + 5:  # workers come and go
            self._counted = time.monotonic()
            with self._failures():
                self._threads = sum(self._client.nthreads().values())
        return 4 * max(self._threads, 1)

    def start(self, task: Callable[[], T]) -> Callable[[], T]:
        with self._failures():
            future = self._client.submit(task, pure=False)

        def result() -> T:
            while True:
                with self._failures(), suppress(TimeoutError):
                    value: T = future.result(_CONNECT_SECONDS)
                    return value
                self._wait_for_a_worker()  # with none left, the scheduler would hold the task for ever

        return result

    def close(self) -> None:
        self._client.close()

    def _wait_for_a_worker(self) -> None:
        with self._failures():
            try:
                self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            except TimeoutError as error:
                self.close()
                raise ParserError(
                    f"the Dask scheduler at {self._address} has had no workers for {_WORKER_SECONDS} seconds"
                ) from error

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except ParserError:
            raise
        except Exception as error:
            raise ParserError(
                f"the Dask cluster at {self._address} failed to parse: {error!r}. "
                "Its workers need the same version of distgraph, and the same model."
            ) from error


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started in here inherits the block, so Ctrl-C cannot reach it even while it starts up."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow(parent: int) -> None:
    """Set up a worker: Ctrl-C is the parent's to handle, and the worker ends when the parent does."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    from loky import process_executor

    # loky would take the parser's bounded caches for a leak, and collect garbage every second.
    process_executor._MEMORY_LEAK_CHECK_DELAY = math.inf
    gc.set_threshold(50_000)  # parsing makes many objects and little garbage
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        os.nice(10)  # the one thread that writes, a Neo4j server and queries all come before parsing ahead
        threading.Thread(target=watch, daemon=True).start()
