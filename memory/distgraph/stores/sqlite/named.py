"""The named memories beside a file. Each has a file of its own, called by a hash so that no name is a path."""

import os
import sqlite3
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from distgraph.errors import NotFoundError, StoreError
from distgraph.stores.base import addressed
from distgraph.stores.sqlite.database import T, Work
from distgraph.stores.sqlite.file import SqliteFile


class NamedFile(SqliteFile):
    """A `Database` for one name, which it holds in the table `label`."""

    def __init__(self, db: str, name: str) -> None:
        # A drop waits for all who use a folder, so the files are spread over many.
        hashed = blake2b(name.encode(), digest_size=16).hexdigest()
        super().__init__(str(_folder(db) / hashed[:2] / f"{hashed[2:]}.db"))
        self._main, self._name = Path(db).expanduser(), name
        self.address = addressed(db, name)

    def write(self, work: Work[T], create: bool = False) -> T:
        """The label shares the first transaction, so that every memory is listed."""

        def labelled(db: sqlite3.Connection) -> T:
            result = work(db)
            db.execute("CREATE TABLE IF NOT EXISTS label (name TEXT PRIMARY KEY) WITHOUT ROWID")
            db.execute("INSERT OR IGNORE INTO label VALUES (?)", [self._name])
            return result

        if not create:
            return super().write(work)
        try:
            is_private = self._main.exists() and not self._main.stat().st_mode & 0o044
            Path(self._folder).parent.mkdir(0o700 if is_private else 0o777, exist_ok=True)
            Path(self._folder).mkdir(exist_ok=True)
        except OSError as error:
            raise StoreError(f"cannot create {self.address}: {error.strerror}") from error
        return super().write(labelled, create)


def names(db: str) -> list[str]:
    """Those that have been written to, and not dropped."""
    found = []
    for path in _folder(db).glob("*/*.db"):
        with suppress(NotFoundError):  # it has just been dropped
            found += SqliteFile(str(path)).read(_label)
    return found


def _label(db: sqlite3.Connection) -> list[str]:
    """A file that is just being created has none."""
    is_there = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'label'").fetchone()
    return [name for (name,) in db.execute("SELECT name FROM label")] if is_there else []


def _folder(db: str) -> Path:
    return Path(f"{os.path.realpath(Path(db).expanduser())}-memories")
