"""Open an SQLite file safely: refuse one that is not ours, and translate SQLite's errors.

Every call opens its own connection. So threads and forks share nothing, and at rest there is no
write-ahead log: the file alone is the memory, and can be copied or replaced like any other.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from distgraph.errors import StoreError
from distgraph.stores.base import check_format

APPLICATION_ID = 0x44475246  # "DGRF"

_PATIENCE = 600.0  # seconds to wait for another writer
_SMALLEST_PAGE = 512


class SqliteFile:
    """Lends connections, each inside a transaction. `address` is the path as the user gave it."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.path = Path(os.path.realpath(Path(address).expanduser()))
        self._files = (str(self.path), f"{self.path}-wal")
        self._writing = threading.Lock()  # threads queue here, which is quicker than SQLite's sleeps

    def stamps(self) -> list[tuple[int, ...]]:
        """What the file system says of the file and its log. A commit changes one of them."""
        stamps: list[tuple[int, ...]] = []
        for name in self._files:
            try:
                stat = os.stat(name)  # noqa: PTH116 (every query passes here, and Path is slower)
            except FileNotFoundError:
                break
            except OSError as error:
                raise StoreError(f"cannot open {self.address}: {error.strerror}") from error
            if stat.st_size:
                stamps.append((stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
        return stamps

    def is_memory(self, db: sqlite3.Connection) -> bool:
        """True for a memory and False for a database with nothing in it. Anything else is refused."""
        if db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
            check_format(self.address, db.execute("PRAGMA user_version").fetchone()[0])
            return True
        if db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise self._not_ours("it is another program's SQLite database")
        return False

    def _not_ours(self, reason: str) -> StoreError:
        return StoreError(f"{self.address} is not a distgraph memory: {reason}. It was left untouched.")

    @contextmanager
    def _connection(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        if self.path.is_dir():
            raise self._not_ours("it is a folder")
        stamps = self.stamps()
        if stamps and stamps[0][1] < _SMALLEST_PAGE:  # SQLite would take a one-byte file for an empty one
            raise self._not_ours("it is not an SQLite file")
        options = "mode=rwc" if create else "mode=rw"
        if not os.access(self.path.parent, os.W_OK) and len(stamps) == 1:
            options = "immutable=1"  # otherwise SQLite insists on making files beside this one
        try:
            uri = f"{self.path.as_uri()}?{options}"
            with closing(sqlite3.connect(uri, _PATIENCE, isolation_level=None, uri=True)) as db:
                yield db
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._not_ours("it is not an SQLite file") from error
            raise StoreError(f"cannot use {self.address}: {error}") from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        with self._writing, self._connection(create) as db:
            if create:
                _use_write_ahead_log(db)
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            self.is_memory(db)
            yield db
            db.execute("COMMIT")

    def scrub(self) -> None:
        """Empty the write-ahead log, where removed text would stay for as long as a reader is connected."""
        with self._connection() as db:
            db.execute("PRAGMA busy_timeout = 5000")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    # SQLite does not wait for this lock by itself, and several writers may be creating one file.
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.005)
