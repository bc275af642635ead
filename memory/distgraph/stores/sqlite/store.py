"""The embedded store: a memory's tables in one SQLite file."""

import json
import os
import secrets
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from distgraph.changes import Block, Changes, Head
from distgraph.errors import StoreError
from distgraph.results.documents import Outcome, StoredDocument
from distgraph.stores.base import FORMAT_VERSION, LOG_LENGTH, Quote, missing, status
from distgraph.stores.sqlite.file import APPLICATION_ID, SqliteFile
from distgraph_ingest.document import Analysed, Sentence
from distgraph_ingest.spool import spooled

# Seconds after which a new write is sure of a new time stamp: where stamps have fractions, and where they do not.
_SETTLED, _SETTLED_COARSE = 0.05, 2.5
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
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_DOCUMENTS = "SELECT id, sentences, parser, digest FROM documents"


class SqliteStore:
    """A `Store` in a file."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.address = os.fspath(path)
        self._file = SqliteFile(self.address)
        self._seen: tuple[list[tuple[int, ...]], Head | None] | None = None

    def head(self) -> Head | None:
        stamps = self._file.stamps()
        if not stamps:
            return None
        if (seen := self._seen) and seen[0] == stamps:
            return seen[1]
        # A commit shows only some time after its last write to the log, so a log's stamp proves nothing.
        *_, modified, changed = stamps[0]
        age = time.time() - max(modified, changed) / 1e9
        settled = len(stamps) == 1 and age > (_SETTLED if modified % 10**9 else _SETTLED_COARSE)
        with self._file.transaction() as db:
            head = _head(db) if self._file.is_memory(db) else None
        self._seen = (stamps, head) if settled else None
        return head

    def create(self, settings: Mapping[str, Any]) -> Head:
        if head := self.head():
            return head
        if not self._file.path.parent.is_dir():
            raise StoreError(f"cannot create {self.address}: there is no folder {self._file.path.parent}")
        with self._file.write(create=True) as db:
            if not self._file.is_memory(db):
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
            with self._file.write() as db:
                removed: list[int] = []
                outcomes = [_put(db, document, removed) for document in ready]
                if db.total_changes:
                    _log(db, removed)
        if removed:
            self._file.scrub()
        return outcomes

    def forget(self, ids: Sequence[str]) -> None:
        with self._file.write() as db:
            keys = {id: db.execute("SELECT key FROM documents WHERE id = ?", (id,)).fetchone() for id in ids}
            if absent := [id for id, row in keys.items() if row is None]:
                raise missing(absent)
            _log(db, [_remove(db, key) for (key,) in keys.values()])
        self._file.scrub()

    def changes(self, since: Head | None) -> Changes:
        with self._file.transaction() as db:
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
        with self._file.transaction() as db:
            page = (-1 if limit is None else limit, offset)
            rows = db.execute(f"{_DOCUMENTS} ORDER BY id LIMIT ? OFFSET ?", page)
            return [StoredDocument(*row) for row in rows]

    def find(self, ids: Sequence[str]) -> dict[str, StoredDocument]:
        with self._file.transaction() as db:
            rows = (db.execute(f"{_DOCUMENTS} WHERE id = ?", (id,)).fetchone() for id in ids)
            return {row[0]: StoredDocument(*row) for row in rows if row}

    def sentences(self, id: str) -> Iterator[list[Sentence]]:
        with self._file.transaction() as db:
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
        with self._file.transaction() as db:
            rows = (db.execute(query, place).fetchone() for place in places)
            return [Quote(*row) if row else None for row in rows]

    def cache_path(self, head: Head) -> Path:
        return Path(f"{self._file.path}-arrays")

    def close(self) -> None:
        """No connection outlives a call."""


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
