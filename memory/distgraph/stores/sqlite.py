"""The embedded store: one SQLite file.

Every call opens its own connection. So threads and forks share nothing, and at rest there is no
write-ahead log: the file alone is the memory, and can be copied or replaced like any other.
"""

import json
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from distgraph.errors import StoreError
from distgraph.stores.base import (
    FORMAT_VERSION,
    LOG_LENGTH,
    Block,
    Changes,
    Head,
    Outcome,
    Quote,
    StoredDocument,
    check_format,
    missing,
    status,
)
from distgraph_ingest.document import Analysed, Sentence
from distgraph_ingest.spool import spooled

_APPLICATION_ID = 0x44475246  # "DGRF"
_PATIENCE = 600.0  # seconds to wait for another writer
# Seconds after which a new write is sure of a new time stamp: where stamps have fractions, and where they do not.
_SETTLED, _SETTLED_COARSE = 0.05, 2.5
_SMALLEST_PAGE = 512
_ROWS = 5000

_SCHEMA = (
    "CREATE TABLE memory (identity TEXT NOT NULL, settings TEXT NOT NULL)",
    """CREATE TABLE documents (
        key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
        sentences INTEGER NOT NULL, parser TEXT NOT NULL, digest TEXT NOT NULL)""",
    """CREATE TABLE sentences (
        document INTEGER NOT NULL, position INTEGER NOT NULL, line INTEGER NOT NULL,
        text TEXT NOT NULL, tree TEXT NOT NULL, UNIQUE (document, position))""",
    # Keys only grow, so the newest key at a commit says which documents came after it.
    """CREATE TABLE log (
        version INTEGER PRIMARY KEY, token TEXT NOT NULL, newest INTEGER NOT NULL, removed TEXT NOT NULL)""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_DOCUMENTS = "SELECT id, sentences, parser, digest FROM documents"


class SqliteStore:
    """A `Store` in a file."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.address = os.fspath(path)
        self._path = Path(os.path.realpath(Path(path).expanduser()))
        self._files = (str(self._path), f"{self._path}-wal")
        self._seen: tuple[list[tuple[int, ...]], Head | None] | None = None
        self._writing = threading.Lock()  # threads queue here, which is quicker than SQLite's sleeps

    def head(self) -> Head | None:
        stamps = self._stamps()
        if not stamps:
            return None
        if (seen := self._seen) and seen[0] == stamps:
            return seen[1]
        # A commit shows only some time after its last write to the log, so a log's stamp proves nothing.
        *_, modified, changed = stamps[0]
        age = time.time() - max(modified, changed) / 1e9
        settled = len(stamps) == 1 and age > (_SETTLED if modified % 10**9 else _SETTLED_COARSE)
        with self._transaction() as db:
            head = _head(db) if self._is_memory(db) else None
        self._seen = (stamps, head) if settled else None
        return head

    def create(self, settings: Mapping[str, Any]) -> Head:
        if head := self.head():
            return head
        if not self._path.parent.is_dir():
            raise StoreError(f"cannot create {self.address}: there is no folder {self._path.parent}")
        with self._write(create=True) as db:
            if not self._is_memory(db):
                for statement in _SCHEMA:
                    db.execute(statement)
                db.execute("INSERT INTO memory VALUES (?, ?)", (secrets.token_hex(16), json.dumps(settings)))
                _log(db, [])
            return _head(db)

    def put(self, documents: Sequence[Analysed]) -> list[Outcome]:
        with ExitStack() as stack:
            # Parsing ends before the write lock is taken.
            ready = [
                document
                if isinstance(document.parts, list)
                else document._replace(parts=stack.enter_context(spooled(document.parts)))
                for document in documents
            ]
            with self._write() as db:
                removed: list[int] = []
                outcomes = [_put(db, document, removed) for document in ready]
                if db.total_changes:
                    _log(db, removed)
        if removed:
            self._scrub()
        return outcomes

    def forget(self, ids: Sequence[str]) -> None:
        with self._write() as db:
            keys = {id: db.execute("SELECT key FROM documents WHERE id = ?", (id,)).fetchone() for id in ids}
            if absent := [id for id, row in keys.items() if row is None]:
                raise missing(absent)
            _log(db, [_remove(db, key) for (key,) in keys.values()])
        self._scrub()

    def changes(self, since: Head | None) -> Changes:
        with self._transaction() as db:
            start = None
            removed: list[int] = []
            if since:
                query = "SELECT newest FROM log WHERE version = ? AND token = ?"
                if start := db.execute(query, (since.version, since.token)).fetchone():
                    later = db.execute("SELECT removed FROM log WHERE version > ?", (since.version,))
                    removed = [key for (keys,) in later for key in json.loads(keys)]
            rows = db.execute(
                "SELECT document, line, tree FROM sentences WHERE document > ? ORDER BY document, position",
                start or (0,),
            )
            columns = (zip(*batch, strict=True) for batch in _batches(rows))
            added = [Block(keys, lines, "\n".join(trees)) for keys, lines, trees in columns]
            return Changes(_head(db), start is None, removed, added)

    def documents(self, offset: int = 0, limit: int | None = None) -> list[StoredDocument]:
        with self._transaction() as db:
            page = (-1 if limit is None else limit, offset)
            rows = db.execute(f"{_DOCUMENTS} ORDER BY id LIMIT ? OFFSET ?", page)
            return [StoredDocument(*row) for row in rows]

    def find(self, ids: Sequence[str]) -> dict[str, StoredDocument]:
        with self._transaction() as db:
            rows = (db.execute(f"{_DOCUMENTS} WHERE id = ?", (id,)).fetchone() for id in ids)
            return {row[0]: StoredDocument(*row) for row in rows if row}

    def sentences(self, id: str) -> Iterator[list[Sentence]]:
        with self._transaction() as db:
            if not (key := db.execute("SELECT key FROM documents WHERE id = ?", (id,)).fetchone()):
                raise missing([id])
            rows = db.execute(
                "SELECT line, text, tree FROM sentences WHERE document = ? ORDER BY position", key
            )
            for batch in _batches(rows):
                yield [Sentence(*row) for row in batch]

    def quotes(self, places: Sequence[tuple[int, int]]) -> list[Quote | None]:
        query = """SELECT id, position, line, text FROM sentences JOIN documents ON key = document
                   WHERE document = ? AND position = ?"""
        with self._transaction() as db:
            rows = (db.execute(query, place).fetchone() for place in places)
            return [Quote(*row) if row else None for row in rows]

    def cache_path(self, head: Head) -> Path:
        return Path(f"{self._path}-arrays")

    def close(self) -> None:
        """No connection outlives a call."""

    def _stamps(self) -> list[tuple[int, ...]]:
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

    def _is_memory(self, db: sqlite3.Connection) -> bool:
        """True for a memory and False for a database with nothing in it. Anything else is refused."""
        if db.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID:
            check_format(self.address, db.execute("PRAGMA user_version").fetchone()[0])
            return True
        if db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise self._not_ours("it is another program's SQLite database")
        return False

    def _not_ours(self, reason: str) -> StoreError:
        return StoreError(f"{self.address} is not a distgraph memory: {reason}. It was left untouched.")

    @contextmanager
    def _connection(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        if self._path.is_dir():
            raise self._not_ours("it is a folder")
        stamps = self._stamps()
        if stamps and stamps[0][1] < _SMALLEST_PAGE:  # SQLite would take a one-byte file for an empty one
            raise self._not_ours("it is not an SQLite file")
        options = "mode=rwc" if create else "mode=rw"
        if not os.access(self._path.parent, os.W_OK) and len(stamps) == 1:
            options = "immutable=1"  # otherwise SQLite insists on making files beside this one
        try:
            uri = f"{self._path.as_uri()}?{options}"
            with closing(sqlite3.connect(uri, _PATIENCE, isolation_level=None, uri=True)) as db:
                yield db
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._not_ours("it is not an SQLite file") from error
            raise StoreError(f"cannot use {self.address}: {error}") from error

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def _write(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        with self._writing, self._connection(create) as db:
            if create:
                _use_write_ahead_log(db)
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            self._is_memory(db)
            yield db
            db.execute("COMMIT")

    def _scrub(self) -> None:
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


def _head(db: sqlite3.Connection) -> Head:
    identity, settings = db.execute("SELECT identity, settings FROM memory").fetchone()
    version, token = db.execute("SELECT version, token FROM log ORDER BY version DESC LIMIT 1").fetchone()
    return Head(identity, version, token, json.loads(settings))


def _log(db: sqlite3.Connection, removed: list[int]) -> None:
    (version,) = db.execute(
        """INSERT INTO log (token, newest, removed)
           VALUES (?, (SELECT coalesce(max(key), 0) FROM documents), ?) RETURNING version""",
        (secrets.token_hex(16), json.dumps(removed)),
    ).fetchone()
    db.execute("DELETE FROM log WHERE version < ?", (version - LOG_LENGTH,))


def _put(db: sqlite3.Connection, document: Analysed, removed: list[int]) -> Outcome:
    query = "SELECT key, digest, sentences FROM documents WHERE id = ?"
    old_key, old_digest, count = db.execute(query, (document.id,)).fetchone() or (None, None, 0)
    if old_digest != document.digest:
        if old_key is not None:
            removed.append(_remove(db, old_key))
        count = _insert(db, document)
    return Outcome(document.id, status(old_digest, document.digest, count), count)


def _insert(db: sqlite3.Connection, document: Analysed) -> int:
    key, count = None, 0
    for part in filter(None, document.parts):
        key = (
            key
            or db.execute(
                "INSERT INTO documents (id, sentences, parser, digest) VALUES (?, 0, ?, ?)",
                (document.id, document.parser, document.digest),
            ).lastrowid
        )
        rows = [(key, position, *sentence) for position, sentence in enumerate(part, count + 1)]
        db.executemany("INSERT INTO sentences VALUES (?, ?, ?, ?, ?)", rows)
        count += len(part)
    db.execute("UPDATE documents SET sentences = ? WHERE key = ?", (count, key))
    return count


def _remove(db: sqlite3.Connection, key: int) -> int:
    db.execute("DELETE FROM sentences WHERE document = ?", (key,))
    db.execute("DELETE FROM documents WHERE key = ?", (key,))
    return key


def _batches(rows: sqlite3.Cursor) -> Iterable[list[Any]]:
    return iter(lambda: rows.fetchmany(_ROWS), [])
