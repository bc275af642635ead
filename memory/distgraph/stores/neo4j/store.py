"""A `Store` in Neo4j."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from distgraph.changes import Block, Changes, Head
from distgraph.results.documents import Outcome
from distgraph.settings import check_settings
from distgraph.stores import base
from distgraph.stores.base import Announce, Located, Move, Record, Store, unannounced
from distgraph.stores.neo4j import (
    dropping,
    filling,
    importing,
    log,
    migration,
    reading,
    records,
    schema,
    writing,
)
from distgraph.stores.neo4j.connection import STATE, Connection
from distgraph_ingest.document import Analysed, Passage, Streamed

T = TypeVar("T")

_CREATE = f"""
MERGE (m:DistgraphMemory {{memory: $memory}}) ON CREATE SET m += $state
WITH m WHERE m.identity = $state.identity {log.FIRST_ENTRY}"""


class Neo4jStore:
    """The memory of one name on a server."""

    def __init__(self, uri: str, name: str) -> None:
        self.connection = Connection(uri, name)
        self.address = self.connection.address

    def head(self) -> Head | None:
        if not (rows := self.connection.run(STATE)):
            return None
        if "imported" in (state := self.connection.state(rows)):
            importing.finish(self.connection)
        return log.head_of(state)

    def create(self, settings: Mapping[str, Any]) -> Head:
        while not (head := self.head()):
            self._create(settings, None)
        return head

    def put(self, documents: Sequence[Analysed], announce: Announce = unannounced) -> list[Outcome]:
        self._migrate()
        known = self.find([document.header.id for document in documents])
        needless = {each.header.id for each in documents if base.is_needless(known.get(each.header.id), each)}
        new = [each.streamed() for each in documents if each.header.id not in needless]
        written = iter(writing.put(self.connection, new, announce, len(new)))
        ids = (document.header.id for document in documents)
        return [base.unchanged(id, known.get(id)) if id in needless else next(written) for id in ids]

    def put_streamed(self, document: Streamed, announce: Announce = unannounced) -> Outcome:
        self._migrate()
        return writing.put(self.connection, [document], announce, 1)[0]

    def fill(self, settings: Mapping[str, Any], documents: Iterable[Streamed], mode: int) -> list[Outcome]:
        mark = secrets.token_hex(16)
        with closing(Connection(self.connection.uri, self.connection.memory, mark)) as connection:
            if is_new := not connection.run(STATE):
                self._create(settings, mark)
            state = connection.state(connection.run(STATE), any_copy=True)
            if "unfinished" not in state:
                if self.count():
                    raise base.not_empty(self.address)
                self._migrate()
            check_settings(settings, log.head_of(state).settings)
            return filling.fill(connection, documents, is_new)

    def move(self, moves: Sequence[Move], announce: Announce = unannounced) -> list[Move]:
        self._migrate()
        return writing.move(self.connection, moves, announce)

    def forget(self, ids: Sequence[str], announce: Announce = unannounced) -> None:
        self._migrate()
        writing.forget(self.connection, ids, announce)

    def drop(self) -> bool:
        if rows := self.connection.run(STATE):
            dropping.drop(self.connection)
            base.delete_beside(self.cache_path(log.head_of(rows[0][0])))
        return bool(rows)

    def names(self) -> list[str]:
        """Those of all the memories in this one's database."""
        return [name for (name,) in self.connection.run("MATCH (m:DistgraphMemory) RETURN m.memory")]

    def erase(self) -> str | None:
        """The server's logs and free space are beyond our reach."""
        return None

    def changes(self, since: Head | None) -> Changes:
        return log.changes(self.connection, since)

    def trees(self, changes: Changes) -> Iterator[Block]:
        return log.trees(self.connection, changes)

    def records(self, offset: int = 0, limit: int | None = None) -> list[Record]:
        if limit is not None:
            return records.page(self.connection.run, offset, limit) if limit else []
        # Neo4j has no snapshots. If a commit came in between, the listing is made again while writers wait.
        before, found = self.connection.look(), records.page(self.connection.run, 0, None)
        is_whole = log.checksum({record.key: record.sentences for record in found}) == before["checksum"]
        if not is_whole or self.connection.look()["token"] != before["token"]:
            found = self.connection.locked(lambda run, _: records.page(run, 0, None))
        return found[offset:]

    def count(self) -> int:
        return records.count(self.connection.run)

    def find(self, ids: Sequence[str]) -> dict[str, Record]:
        return records.find(self.connection.run, self.connection.memory, ids)

    def by_key(self, keys: Sequence[int]) -> dict[int, Record]:
        return records.by_key(self.connection.run, keys)

    def openings(self, keys: Sequence[int]) -> dict[int, list[Passage]]:
        return reading.openings(self.connection, keys)

    def passages(self, record: Record, after: int = 0) -> Iterator[list[Passage]]:
        return reading.passages(self.connection, record, after)

    def locate(self, places: Sequence[tuple[int, int]]) -> list[Located | None]:
        return reading.locate(self.connection, places)

    def texts(self, keys: Sequence[int]) -> Iterator[tuple[int, str]]:
        return reading.texts(self.connection, keys)

    def holding_still(self, work: Callable[[Store], T]) -> T:
        return self.connection.locked(lambda *_: work(self))

    def faults(self) -> list[str]:
        return reading.faults(self.connection)

    def permissions(self) -> int:
        return base.USUAL_PERMISSIONS

    def ownership(self) -> None:
        return None

    def cache_path(self, head: Head) -> Path:
        folder = (
            Path(os.environ.get("DISTGRAPH_CACHE") or platformdirs.user_cache_path("distgraph")) / "arrays"
        )
        with suppress(OSError):  # a cache that cannot be written only makes the next start slower
            folder.mkdir(0o700, parents=True, exist_ok=True)
        return folder / schema.text_key(self.connection.memory, head.identity)

    def close(self) -> None:
        self.connection.close()

    def _create(self, settings: Mapping[str, Any], unfinished: str | None) -> None:
        migration.install(self.connection)
        self.connection.run(_CREATE, state=log.beginning(settings, {}) | {"unfinished": unfinished})

    def _migrate(self) -> None:
        if migration.is_due(self.connection.look()):
            migration.migrate(self.connection)
