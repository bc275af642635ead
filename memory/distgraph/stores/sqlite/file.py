"""Share an SQLite file safely between threads, processes and users.

Every call opens its own connection. So threads and forks share nothing, and at rest there is no
write-ahead log: the file alone is the memory, and can be copied or replaced like any other.
"""

import os
import random
import sqlite3
import stat
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from distgraph.errors import DamagedError, StoreError
from distgraph.stores.base import dropped
from distgraph.stores.sqlite.database import Work, format_version, not_ours, translated

T = TypeVar("T")

PATIENCE = 600.0  # seconds to wait for another writer
READER_PATIENCE = 5.0  # and for a reader that holds up an erasure, or whose side files we may not write
# Seconds after which a new write is sure of a new time stamp: where stamps have fractions, and where they do not.
SETTLED, SETTLED_COARSE = 0.05, 2.5

_SMALLEST_PAGE = 512
_BRIEFLY = 20  # milliseconds: longer than a query's read


class SqliteFile:
    """A `Database` in a file. `address` is the path as the user gave it."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._file = os.path.realpath(Path(address).expanduser())
        self._folder = os.path.dirname(self._file)  # noqa: PTH120
        self.path: Path | None = Path(self._file)
        self._log, self._index = f"{self._file}-wal", f"{self._file}-shm"
        self._writing = threading.Lock()  # threads queue here, which is quicker than SQLite's sleeps
        self._visiting = threading.Lock()

    def exists(self) -> bool:
        return self._size(self._file) > 0

    def stamp(self) -> Hashable | None:
        status = self._status(self._file)
        # A commit shows only some time after its last write to the log, so a log's stamp proves nothing.
        if not status or self._size(self._log):
            return None
        age = time.time() - max(status.st_mtime, status.st_ctime)
        if age <= (SETTLED if status.st_mtime_ns % 10**9 else SETTLED_COARSE):
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def read(self, work: Work[T]) -> T:
        with self._in_use():
            if os.name == "posix" and not self._may_write():
                with self._visiting:
                    return _retried(lambda: self._read_as_guest(work), _may_pass, READER_PATIENCE)
            with self._connection("BEGIN", "PRAGMA schema_version") as db:
                return self._checked(db, work)

    def write(self, work: Work[T], create: bool = False) -> T:
        if not (folder := Path(self._file).parent).is_dir():
            raise StoreError(f"cannot create {self.address}: there is no folder {folder}")
        opening = ("PRAGMA secure_delete = ON", "BEGIN IMMEDIATE")
        with self._writing, self._in_use(create):
            if not self._may_write():  # SQLite would find out only after it had made its side files
                raise StoreError(f"cannot write {self.address}: this user may not write it, or its folder")
            if not create:
                with self._connection(*opening) as db:
                    if _is_prepared(db):
                        return self._committed(db, work)
            self._prepare()  # it is new, or of format 1, or another program has rewritten it
            with self._connection(*opening) as db:
                return self._committed(db, work)

    @contextmanager
    def _in_use(self, create: bool = False) -> Iterator[None]:
        """Keep the file from being deleted, and translate SQLite's errors."""
        with _locked(self._folder), translated(self.address):
            self._check_file()
            if not (create or self._status(self._file)):
                raise dropped(self.address)
            yield

    def _committed(self, db: sqlite3.Connection, work: Work[T]) -> T:
        result = self._checked(db, work)
        db.execute("COMMIT")
        with suppress(sqlite3.OperationalError):  # the commit stands, even if the disk is now full
            _emptied(db)
        return result

    def empty_log(self) -> bool:
        deadline = time.monotonic() + READER_PATIENCE
        while self._size(self._log):
            with (
                _locked(self._folder),
                suppress(sqlite3.OperationalError),
                closing(self._open("mode=rw")) as db,
            ):
                if _emptied(db):
                    break
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        return True

    def delete(self) -> None:
        """Wait until nobody has the file open: they would share their log with a new file of this name."""
        with _locked(self._folder, is_alone=True):
            for name in (self._log, self._index, self._file):
                Path(name).unlink(missing_ok=True)

    def close(self) -> None:
        """No connection outlives a call."""

    def _prepare(self) -> None:
        """Give a file the two settings that no transaction can: the log, and shrinking when pages are freed."""
        with closing(self._open("mode=rwc")) as db:
            db.execute("BEGIN")  # another writer may be creating the memory
            self._checked(db, lambda db: format_version(db, self.address))
            db.execute("COMMIT")
            db.execute("PRAGMA secure_delete = ON")
            if db.execute("PRAGMA auto_vacuum").fetchone()[0] != 1:
                db.execute("PRAGMA auto_vacuum = FULL")
                if not db.execute("PRAGMA auto_vacuum").fetchone()[0]:  # the file is not new
                    db.execute("VACUUM")
            # SQLite does not wait for this lock by itself, and several writers may be creating one file.
            _retried(
                lambda: db.execute("PRAGMA journal_mode = WAL"), {sqlite3.SQLITE_BUSY}.__contains__, PATIENCE
            )

    def _read_as_guest(self, work: Work[T]) -> T:
        """Read without making side files: we could not remove them, and the owner could not write them.

        With no log, the file alone is whole, and is read as if it never changed. If a writer starts meanwhile, we
        read again through its log, which it cannot delete while we hold a shared lock. SQLite takes that lock
        without touching the log only on its way to an exclusive one, which it cannot get on a file opened for reading.
        """
        with closing(self._open("mode=ro", patience=0)) as holder:
            holder.execute("PRAGMA locking_mode = EXCLUSIVE")
            try:
                holder.execute("PRAGMA schema_version")
            except sqlite3.OperationalError as error:
                if _primary(error) != sqlite3.SQLITE_IOERR:
                    raise
            if not self._has_log():
                try:
                    with closing(self._open("immutable=1")) as db:
                        result = self._checked(db, work)
                    if not self._has_log():
                        return result
                except Exception:  # a file that changes under a reader can make it fail in any way
                    if not self._has_log():
                        raise
            with closing(self._open("mode=ro")) as db:
                db.execute("BEGIN")
                return self._checked(db, work)

    def _checked(self, db: sqlite3.Connection, work: Work[T]) -> T:
        """SQLite notices that whole pages are missing, but fills a part of one with zeros."""
        pages, page = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size"))
        if pages > 1 and not self._size(self._log) and self._size(self._file) % page:
            raise DamagedError(self.address, "its end has been cut off")
        return work(db)

    @contextmanager
    def _connection(self, *opening: str) -> Iterator[sqlite3.Connection]:
        """One that has run some statements. Side files that another user made are soon gone, so those are awaited."""

        def attempt() -> sqlite3.Connection:
            db = self._open("mode=rw")
            try:
                for statement in opening:
                    db.execute(statement)
            except BaseException:
                db.close()
                self._mend_side_files()
                raise
            return db

        def is_denied(code: int) -> bool:
            return code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) and self.exists()

        try:
            db = _retried(attempt, is_denied, READER_PATIENCE)
        except sqlite3.OperationalError as error:
            if not (theirs := self._mend_side_files()):
                raise
            raise StoreError(
                f"cannot use {self.address}: another user owns {' and '.join(theirs)}. "
                "Make them writable, or have that user write to the memory once."
            ) from error
        with closing(db):
            yield db

    def _mend_side_files(self) -> list[str]:
        """Give ours the file's own permissions again, and name any that we still may not write."""
        denied = []
        for name in (self._log, self._index):
            if os.path.exists(name) and not os.access(name, os.W_OK):  # noqa: PTH110
                try:
                    Path(name).chmod(stat.S_IMODE(Path(self._file).stat().st_mode))
                except OSError:
                    denied.append(name)
        return denied

    def _open(self, options: str, patience: float = PATIENCE) -> sqlite3.Connection:
        return sqlite3.connect(
            f"{Path(self._file).as_uri()}?{options}", patience, isolation_level=None, uri=True
        )

    def _check_file(self) -> None:
        if not (status := self._status(self._file)):
            return
        if stat.S_ISDIR(status.st_mode):
            raise not_ours(self.address, "it is a folder")
        if 0 < status.st_size < _SMALLEST_PAGE:  # SQLite would take a one-byte file for an empty one
            raise not_ours(self.address, "it is not an SQLite file")
        if not os.access(self._file, os.R_OK):
            raise StoreError(f"cannot open {self.address}: this user may not read it")

    def _may_write(self) -> bool:
        return os.access(self._folder, os.W_OK) and (
            not self._status(self._file) or os.access(self._file, os.W_OK)
        )

    def _has_log(self) -> bool:
        log = self._status(self._log)
        return bool(log and (log.st_size or self._status(self._index)))

    def _size(self, name: str) -> int:
        return status.st_size if (status := self._status(name)) else 0

    def _status(self, name: str) -> os.stat_result | None:
        try:
            return os.stat(name)  # noqa: PTH116
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StoreError(f"cannot open {self.address}: {error.strerror}") from error


@contextmanager
def _locked(folder: str, is_alone: bool = False) -> Iterator[None]:
    """Lock a folder, as a lock on the file would undo SQLite's own. Windows deletes no open file, and needs none."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # some file systems have no such locks
                held.callback(os.close, handle := os.open(folder, os.O_RDONLY))
                fcntl.flock(handle, fcntl.LOCK_EX if is_alone else fcntl.LOCK_SH)
                held.callback(fcntl.flock, handle, fcntl.LOCK_UN)  # a forked child may have a copy
        yield


def _is_prepared(db: sqlite3.Connection) -> bool:
    return [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "auto_vacuum")] == [
        "wal",
        1,
    ]


def _emptied(db: sqlite3.Connection) -> bool:
    """Move the log into the file and cut it to nothing, unless someone still reads an earlier state."""
    db.execute(f"PRAGMA busy_timeout = {_BRIEFLY}")
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _retried(attempt: Callable[[], T], may_pass: Callable[[int], bool], patience: float) -> T:
    deadline = time.monotonic() + patience
    while True:
        try:
            return attempt()
        except sqlite3.OperationalError as error:
            if not may_pass(_primary(error)) or time.monotonic() > deadline:
                raise
            time.sleep(random.SystemRandom().uniform(0.001, 0.005))


def _may_pass(code: int) -> bool:
    """What a guest meets while a writer is opening or closing the log."""
    return code in (
        sqlite3.SQLITE_BUSY,
        sqlite3.SQLITE_READONLY,
        sqlite3.SQLITE_CANTOPEN,
        sqlite3.SQLITE_PROTOCOL,
    )


def _primary(error: sqlite3.Error) -> int:
    """The kind of an error, without its detail."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
