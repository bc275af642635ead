"""Do the slow things once, in the background, so that no request has to."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from distgraph import DistgraphError, Memory, NotFoundError
from distgraph_service.running.log import log_fault

_TREES = ("(a (b c))", "(a (b d))")
_TEXT = "The chef sliced the bread."

_log = logging.getLogger("distgraph.service")


class Warming:
    """Compiles the kernels, and unless the memory is read-only, fetches and loads the parser.

    `first_query` loads whichever of the memory's arrays are likeliest to be needed.
    """

    def __init__(self, memory: Memory, first_query: Callable[[Memory], object]) -> None:
        self._memory, self._first_query = memory, first_query
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self.is_done = False

    def start(self) -> None:
        """Unless it is running or done. After a failure, this tries again."""
        with self._lock:
            if not self.is_done and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()

    def _run(self) -> None:
        try:
            self._compile()
            if not self._memory.read_only:
                self._memory.parse(_TEXT)
            with suppress(NotFoundError):
                self._first_query(self._memory)
            self.is_done = True
        except DistgraphError as error:  # no user's text has a part in this
            _log.warning("not ready: %s", error)
        except Exception as error:
            if threading.main_thread().is_alive():  # or else the process is ending
                log_fault("warming up", error)

    def _compile(self) -> None:
        with Memory(":memory:") as scratch:
            for tree in _TREES:
                scratch.add_trees([tree], title="Ann Lee")
                scratch.recall("b c")
            for tree in _TREES:
                scratch.add_trees([tree])
                scratch.relatedness("(b c)", "(a)")
            scratch.related("(a)")
            scratch.explain("(b c)", "(a)")
