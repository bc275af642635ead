"""The named memories beside a file. Each has its own in one folder, called by a hash so that no name is a path."""

import os
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from distgraph.errors import StoreError
from distgraph.stores.base import addressed
from distgraph.stores.sqlite.database import T, Work
from distgraph.stores.sqlite.file import SqliteFile

_LABEL = ".name"  # of the file that holds a memory's name


class NamedFile(SqliteFile):
    """A `Database` for one name."""

    def __init__(self, db: str, name: str) -> None:
        super().__init__(str(_folder(db) / f"{_hashed(name)}.db"))
        self.address, self._db, self._name = addressed(db, name), db, name
        self._label = _folder(db) / f"{_hashed(name)}{_LABEL}"

    def write(self, work: Work[T], create: bool = False) -> T:
        """The label comes first, so that every memory is listed."""
        if create:
            main = Path(self._db).expanduser()
            try:
                is_private = main.exists() and not main.stat().st_mode & 0o044
                self._label.parent.mkdir(0o700 if is_private else 0o777, exist_ok=True)
                with os.fdopen(os.open(self._label, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as label:
                    label.write(
                        self._name.encode()
                    )  # never cut short, as another writer may be doing the same
                    label.flush()
                    os.fsync(label.fileno())
            except OSError as error:
                raise StoreError(f"cannot create {self.address}: {error.strerror}") from error
        return super().write(work, create)

    def delete(self) -> None:
        super().delete()
        self._label.unlink(missing_ok=True)


def names(db: str) -> list[str]:
    """Those that have been written to, and not dropped."""
    found = []
    for label in _folder(db).glob(f"*{_LABEL}"):
        with suppress(OSError):  # it has just been dropped
            if _hashed(name := label.read_bytes().decode(errors="replace")) == label.stem:
                found.append(name)
    return found


def _folder(db: str) -> Path:
    return Path(f"{os.path.realpath(Path(db).expanduser())}-memories")


def _hashed(name: str) -> str:
    return blake2b(name.encode(), digest_size=16).hexdigest()
