"""A `Store` in SQLite."""

import os
import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from distgraph.changes import Block, Changes, Head
from distgraph.errors import DamagedError, NotFoundError, StoreError
from distgraph.results.documents import Outcome
from distgraph.settings import check_settings
from distgraph.stores import base
from distgraph.stores.base import (
    FORMAT_VERSION,
    USUAL_PERMISSIONS,
    Announce,
    GoneError,
    Located,
    Move,
    Record,
    Store,
    unannounced,
)
from distgraph.stores.packing import Packed
from distgraph.stores.sqlite import erasing, log, tables, tables1
from distgraph.stores.sqlite.database import APPLICATION_ID, BadRow, Database, Snapshot, Work, format_version
from distgraph_ingest.document import Analysed, Passage, Streamed
from distgraph_ingest.spool import spooled

T = TypeVar("T")

_LAYOUTS = {1: tables1, 2: tables}


class SqliteStore:
    """Each write is one transaction."""

    def __init__(self, database: Database) -> None:
        self.address = database.address
        self._database = database
        self._seen: tuple[Hashable, Head | None] | None = None

    def head(self) -> Head | None:
        stamp = self._database.stamp()
        if (seen := self._seen) and seen[0] == stamp:
            return seen[1]
        if not self._database.exists():
            return None
        head = self._database.read(lambda db: log.head(db) if self._version(db) else None)
        self._seen = None if stamp is None else (stamp, head)
        return head

    def create(self, settings: Mapping[str, Any]) -> Head:
        return self.head() or self._write(log.head, settings)

    def put(self, documents: Sequence[Analysed], announce: Announce = unannounced) -> list[Outcome]:
        return self._write(partial(_put, [_packed(document.streamed()) for document in documents], announce))

    def put_streamed(self, document: Streamed, announce: Announce = unannounced) -> Outcome:
        with spooled(_packed(document)[1]) as parts:  # parsing ends before the write lock is taken
            return self._write(partial(_put, [(document, parts)], announce))[0]

    def fill(self, settings: Mapping[str, Any], documents: Iterable[Streamed], mode: int) -> list[Outcome]:
        def work(db: sqlite3.Connection) -> list[Outcome]:
            if tables.count(db):
                raise base.not_empty(self.address)
            check_settings(settings, log.head(db).settings)
            return _put(map(_packed, documents), unannounced, db)

        if self.head() and self.count():  # before a write could migrate it
            raise base.not_empty(self.address)
        path = self._database.path
        is_new = path is not None and not path.exists()
        try:
            if path and is_new:
                with suppress(OSError):  # the write says why
                    path.touch(mode)
            return self._write(work, settings)
        except BaseException:
            with suppress(OSError, StoreError):
                if path and is_new and not self.head():
                    path.unlink()
            raise

    def move(self, moves: Sequence[Move], announce: Announce = unannounced) -> list[Move]:
        def work(db: sqlite3.Connection) -> list[Move]:
            made = []
            for move in moves:
                now = tables.find(db, move.record.header.id)
                if now and now.key == move.record.key and not tables.find(db, move.id):
                    erasing.erase_header(db, now.key)
                    tables.enter(db, now._replace(header=move.header))
                    made.append(move)
            _finish(db, [-move.record.key for move in made], announce)
            return made

        return self._write(work)

    def forget(self, ids: Sequence[str], announce: Announce = unannounced) -> None:
        def work(db: sqlite3.Connection) -> None:
            found = {id: tables.key_of(db, id) for id in ids}
            if absent := [id for id, key in found.items() if not key]:
                raise base.missing(absent)
            keys = list(filter(None, found.values()))
            for key in keys:
                erasing.remove(db, key)
            _finish(db, keys, announce)

        self._write(work)

    def drop(self) -> bool:
        was_there = self._database.exists()
        with suppress(DamagedError, NotFoundError):
            if was_there:
                self._database.read(self._version)  # which refuses another program's file
        try:
            self._database.delete()
            if path := self._arrays_path():
                base.delete_beside(path)
        except OSError as error:
            raise StoreError(f"cannot delete {self.address}: {error.strerror}") from error
        return was_there

    def erase(self) -> str | None:
        if self._database.empty_log():
            return None
        return (
            f"the forgotten text no longer counts, but is still in {self.address}, because another connection is "
            "using the file. The next write after that ends will erase it."
        )

    def changes(self, since: Head | None) -> Changes:
        def work(db: sqlite3.Connection, layout: ModuleType) -> Changes:
            start = log.since(db, since)
            newest, removed = start or (0, [])
            return Changes.logged(log.head(db), start is None, removed, layout.sizes(db, newest))

        return self._read(work)

    def trees(self, changes: Changes) -> Iterator[Block]:
        def next_block(db: sqlite3.Connection, layout: ModuleType) -> Block | None:
            if not log.holds(db, changes.head):  # another file has taken this one's place
                return None
            block: Block | None = layout.block(db, key, position, last_key)
            return block

        key, position, last_key = min(changes.added, default=1), 1, max(changes.added, default=0)
        while key <= last_key and (block := self._read(next_block)):
            yield block
            position = block.documents.count(block.documents[-1]) + (
                position if block.documents[-1] == key else 1
            )
            key = block.documents[-1]
            if position > changes.added.get(key, 0):
                key, position = key + 1, 1

    def records(self, offset: int = 0, limit: int | None = None) -> list[Record]:
        if limit == 0:
            return []
        return self._read(lambda db, layout: list(layout.records(db, offset, -1 if limit is None else limit)))

    def count(self) -> int:
        return self._read(lambda db, layout: int(layout.count(db)))

    def find(self, ids: Sequence[str]) -> dict[str, Record]:
        return self._read(lambda db, layout: {id: record for id in ids if (record := layout.find(db, id))})

    def by_key(self, keys: Sequence[int]) -> dict[int, Record]:
        return self._read(
            lambda db, layout: {key: record for key in keys if (record := layout.by_key(db, key))}
        )

    def openings(self, keys: Sequence[int]) -> dict[int, list[Passage]]:
        return self._read(
            lambda db, layout: {key: found[1] for key in keys if (found := layout.passages(db, key, 1, 0))}
        )

    def passages(self, record: Record, after: int = 0) -> Iterator[list[Passage]]:
        first, last_position = 1, 0

        def next_part(db: sqlite3.Connection, layout: ModuleType) -> tuple[int, list[Passage]] | None:
            if layout is tables1:
                return tables1.passages(db, record.key, first, last_position)
            return tables.passages(db, record.key, first, after if first == 1 else 0)

        while first <= record.sentences:
            if not (found := self._read(next_part)):
                raise GoneError(record.header.id)
            start, part = found
            if not part and after:
                return
            if not part:
                raise DamagedError(self.address, "some of its sentences are missing")
            first, last_position = start + sum(passage.size for passage in part), part[-1].position
            yield part

    def locate(self, places: Sequence[tuple[int, int]]) -> list[Located | None]:
        return self._read(lambda db, layout: [layout.locate(db, *place) for place in places])

    def texts(self, keys: Sequence[int]) -> Iterator[tuple[int, str]]:
        def next_rows(after: int, db: sqlite3.Connection, layout: ModuleType) -> list[tuple[int, int, str]]:
            return list(layout.texts(db, after))

        wanted, after = set(keys), min(keys, default=0) * tables.SPAN
        while wanted and (rows := self._read(partial(next_rows, after))):
            yield from ((key, text) for _, key, text in rows if key in wanted)
            after = rows[-1][0]

    def holding_still(self, work: Callable[[Store], T]) -> T:
        return self._database.read(lambda db: work(SqliteStore(Snapshot(db, self.address))))

    def faults(self) -> list[str]:
        rows = self._database.read(lambda db: db.execute("PRAGMA integrity_check(5)").fetchall())
        return [" ".join(fault.split()) for (fault,) in rows if fault != "ok"]

    def permissions(self) -> int:
        return (
            self._database.path.stat().st_mode & 0o666 | 0o600 if self._database.path else USUAL_PERMISSIONS
        )

    def ownership(self) -> os.stat_result | None:
        return self._database.path.stat() if self._database.path else None

    def cache_path(self, head: Head) -> Path | None:
        return self._arrays_path()

    def _arrays_path(self) -> Path | None:
        return self._database.path and Path(f"{self._database.path}-arrays")

    def close(self) -> None:
        self._database.close()
        self._seen = None

    def _version(self, db: sqlite3.Connection) -> int:
        return format_version(db, self.address)

    def _read(self, work: Callable[[sqlite3.Connection, ModuleType], T]) -> T:
        """`work` also gets the module that reads this file's format."""

        def in_its_format(db: sqlite3.Connection) -> T:
            if not (layout := _LAYOUTS.get(self._version(db))):
                raise base.dropped(self.address)
            try:
                return work(db, layout)
            except (TypeError, AttributeError) as error:  # SQLite lets any column hold any type
                raise BadRow("a row is malformed") from error

        return self._database.read(in_its_format)

    def _write(self, work: Work[T], settings: Mapping[str, Any] | None = None) -> T:
        """In the same transaction, migrate the memory, or with `settings` start one if there is none."""

        def prepared(db: sqlite3.Connection) -> T:
            version = self._version(db)
            if version == 1:
                tables1.migrate(db)
            elif not version and settings is not None:
                tables.install(db)
                log.install(db, settings)
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            elif not version:
                raise base.dropped(self.address)
            if version != FORMAT_VERSION:
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            return work(db)

        return self._database.write(prepared, create=settings is not None)


def _packed(document: Streamed) -> tuple[Streamed, Iterator[Packed]]:
    return document, tables.packed_parts(chain.from_iterable(document.parts))


def _put(
    documents: Iterable[tuple[Streamed, Iterator[Packed]]], announce: Announce, db: sqlite3.Connection
) -> list[Outcome]:
    outcomes, removed = [], []
    for document, parts in documents:
        old = tables.find(db, id := document.header.id)
        if base.is_needless(old, document):
            outcomes.append(base.unchanged(id, old))
            continue
        if old:
            erasing.remove(db, old.key)
            removed.append(old.key)
        sentences = tables.insert(db, document.header, parts)
        outcomes.append(Outcome(id, base.status(old, sentences), sentences))
    if any(outcome.status in ("added", "replaced") for outcome in outcomes):
        _finish(db, removed, announce)
    return outcomes


def _finish(db: sqlite3.Connection, removed: list[int], announce: Announce) -> None:
    erasing.compact_if_due(db)
    log.append(db, removed, announce)
