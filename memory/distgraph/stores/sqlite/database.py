"""What the SQLite store needs of a database, and the one that has no file."""

import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol, TypeVar

from distgraph.errors import DamagedError, StoreError
from distgraph.stores.base import check_format

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

APPLICATION_ID = 0x44475246  # "DGRF"


class Database(Protocol):
    """Runs work in a transaction. SQLite's errors come out as ours."""

    address: str
    path: Path | None

    def read(self, work: Work[T]) -> T:
        """What `work` makes of one state. It may be called more than once."""

    def write(self, work: Work[T], create: bool = False) -> T:
        """Commit what `work` does, with deleted pages overwritten."""

    def exists(self) -> bool:
        """Whether there is anything to read."""

    def stamp(self) -> Hashable | None:
        """Something that the next commit is sure to change, or None if there is no such thing just now."""

    def empty_log(self) -> bool:
        """Wait a while for the write-ahead log to be emptied, and say whether it was."""

    def delete(self) -> None:
        """Remove whatever holds it."""

    def close(self) -> None: ...


class Transient:
    """A `Database` in this process's own memory. No crash can leave it behind, and a forked child has its own."""

    address = ":memory:"
    path: Path | None = None

    def __init__(self) -> None:
        self._db: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self._commits = 0

    def read(self, work: Work[T]) -> T:
        with self._lock, translated(self.address):
            if not self._db:
                self._db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                for pragma in ("auto_vacuum = FULL", "secure_delete = ON", "temp_store = MEMORY"):
                    self._db.execute(f"PRAGMA {pragma}")
            return work(self._db)

    def write(self, work: Work[T], create: bool = False) -> T:
        def in_transaction(db: sqlite3.Connection) -> T:
            self._commits += 1
            with db:
                db.execute("BEGIN")
                return work(db)

        return self.read(in_transaction)

    def exists(self) -> bool:
        return self._db is not None

    def stamp(self) -> Hashable | None:
        with self._lock:
            return self._commits

    def empty_log(self) -> bool:
        return True

    def delete(self) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None


class Snapshot(Transient):
    """A transaction that another `Database` has open, to be read as a database of its own."""

    def __init__(self, db: sqlite3.Connection, address: str) -> None:
        super().__init__()
        self._db, self.address = db, address


def format_version(db: sqlite3.Connection, address: str) -> int:
    """That of a memory, or 0 for a database with nothing in it. Anything else is refused."""
    if db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
        check_format(address, version := db.execute("PRAGMA user_version").fetchone()[0])
        return int(version)
    if db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise not_ours(address, "it is another program's SQLite database")
    return 0


def not_ours(address: str, reason: str) -> StoreError:
    return StoreError(f"{address} is not a distgraph memory: {reason}. It was left untouched.")


class BadRow(Exception):
    """A row is not what was written."""


@contextmanager
def translated(address: str) -> Iterator[None]:
    """SQLite's errors as ours."""
    try:
        yield
    except BadRow as error:
        raise DamagedError(address, str(error)) from error
    except UnicodeDecodeError as error:  # SQLite's own message quotes the damage
        raise DamagedError(address, "its schema is not UTF-8") from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_NOTADB:
            raise not_ours(address, "it is not an SQLite file") from error
        if str(error).startswith("Could not decode"):  # the message would quote the text
            raise DamagedError(address, "a text in it is not UTF-8") from None
        if code and code & 0xFF == sqlite3.SQLITE_CORRUPT:
            raise DamagedError(address, str(error)) from error
        raise StoreError(f"cannot use {address}: {error}") from error
