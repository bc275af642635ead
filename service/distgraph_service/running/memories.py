"""Keep the named memories that are in use open, and close the others."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from starlette.exceptions import HTTPException

from distgraph import Memory
from distgraph.options import DEFAULT_NAME

NAME_KEY = "distgraph.name"  # in an HTTP request's scope: which memory its address names
MOST_OPEN = 100
IDLE = 300.0  # seconds


@dataclass
class _Open:
    memory: Memory
    users: int = 0
    used: float = 0.0


class Memories:
    """The `main` memory and those beside it. If `main` was chosen by name, it is the only one that may be used."""

    def __init__(self, main: Memory) -> None:
        self.main = main
        self.is_bound = main.name != DEFAULT_NAME
        self._open: OrderedDict[str, _Open] = OrderedDict()  # the one that was used longest ago is first
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    @contextmanager
    def using(self, name: str | None) -> Iterator[Memory]:
        """Opening a memory creates nothing."""
        if name is None or name == self.main.name:
            yield self.main
            return
        if self.is_bound:
            raise HTTPException(403, "this service was started for one memory, and serves no other")
        with self._lock:
            own = self._open[name] = self._open.get(name) or _Open(self.main.named(name))
            self._open.move_to_end(name)
            own.users += 1
        try:
            yield own.memory
        finally:
            with self._lock:
                own.users, own.used = own.users - 1, time.monotonic()
            self._sweep()

    def _sweep(self, is_timed: bool = False) -> None:
        """Close those past the limit; or when the timer calls, those that are idle."""
        with self._lock:
            unused = (name for name, own in self._open.items() if not own.users)
            if is_timed:
                spare = [name for name in unused if self._open[name].used < time.monotonic() - IDLE]
            else:
                spare = list(islice(unused, max(len(self._open) - MOST_OPEN, 0)))
            closing = [self._open.pop(name).memory for name in spare]
            self._timer = None if is_timed else self._timer
            if self._open and not self._timer:
                self._timer = threading.Timer(IDLE / 4, self._sweep, [True])
                self._timer.daemon = True
                self._timer.start()
        for memory in closing:
            memory.close()
