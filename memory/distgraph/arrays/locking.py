"""Keep a file of arrays from changing while a query reads its mapping.

Our own writers wait for a lock. Other programs know nothing of that, and one that cuts the file short, as `cp` does,
would end the reader with SIGBUS. On Linux, a reader who owns the file also takes a lease, which makes them wait.
"""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import portalocker

PATIENCE = 2.0  # seconds that an erasure waits for queries; a query waits twice as long for a writer

_PAUSE = 0.001


class Reading:
    """In a `with` block, `file` is open and does not change. It is None if there is none, or it is being written.

    Every query takes one, so this is a class, which is quicker than a generator.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self.file: IO[bytes] | None = None

    def __enter__(self) -> "Reading":
        deadline = time.monotonic() + 2 * PATIENCE
        while not self._take() and time.monotonic() < deadline:
            time.sleep(_PAUSE)
        return self

    def __exit__(self, *_: object) -> None:
        if self.file:
            _lease(self.file, False)
            _unlock(self.file)

    def _take(self) -> bool:
        """False if it is worth trying again."""
        try:
            file = open(self._path, "rb", buffering=0)  # noqa: PTH123, SIM115
        except OSError:
            return True
        with suppress(portalocker.LockException):  # where there are no locks, nothing is erased in place
            portalocker.lock(file, portalocker.LOCK_SH)
        if _lease(file, True):
            self.file = file
        else:
            _unlock(file)
        return bool(self.file)


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """The file, once no query reads it. Raises `OSError` if that cannot be had soon."""
    deadline = time.monotonic() + PATIENCE
    with ExitStack() as held:
        file = None
        while True:
            try:
                # Opening it ends the leases: no new one is given, so a busy server cannot keep us waiting.
                file = file or held.enter_context(open(path, "r+b", opener=_without_waiting))
                portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
                break
            except (BlockingIOError, portalocker.LockException) as error:
                if time.monotonic() > deadline:
                    raise TimeoutError(f"{path} is in use") from error
                time.sleep(_PAUSE)
        held.callback(portalocker.unlock, file)
        yield file


def _without_waiting(name: str, flags: int) -> int:
    return os.open(name, flags | getattr(os, "O_NONBLOCK", 0))


def _unlock(file: IO[bytes]) -> None:
    """Closing is not enough, as a mapping or a forked child may share the open file."""
    with file, suppress(portalocker.LockException, OSError):
        portalocker.unlock(file)


def _lease(file: IO[bytes], is_wanted: bool) -> bool:
    """Take or give up a lease. False if another program is writing to the file, or waits to."""
    if sys.platform == "linux":
        import fcntl

        try:
            if is_wanted:  # the holder gets a signal when someone waits; this one is ignored by default
                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK if is_wanted else fcntl.F_UNLCK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True
