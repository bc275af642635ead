"""A `Store` in Neo4j."""

import json
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from distgraph.changes import Changes, Head
from distgraph.errors import InputError, StoreError
from distgraph.results.documents import Outcome, StoredDocument
from distgraph.stores.base import FORMAT_VERSION, Quote, missing
from distgraph.stores.neo4j import log, parts, records, schema, writing
from distgraph.stores.neo4j.connection import Connection
from distgraph_ingest.document import Analysed, Sentence

DEFAULT_NAME = "default"
_LONGEST_NAME = 100

_CREATE = """
MERGE (m:DistgraphMemory {memory: $memory})
ON CREATE SET m += $state, m.checksum = 0
WITH m WHERE m.identity = $state.identity
MERGE (c:DistgraphCommit {memory: $memory, version: 1})
SET c.token = m.token, c.checksum = 0, c.added = [], c.sizes = [], c.removed = []"""

_QUOTES = """
UNWIND range(0, size($places) - 1) AS i
WITH i, $places[i][0] AS key, $places[i][1] AS position
MATCH (d:DistgraphDocument {memory: $memory, key: key})
CALL (key, position) {
  MATCH (p:DistgraphPart {memory: $memory, document: key}) WHERE position - $longest < p.first <= position
  RETURN p ORDER BY p.first DESC LIMIT 1
}
RETURN i, d.id, position, p.lines[position - p.first], p.texts[position - p.first]"""


class Neo4jStore:
    """The memory of one name on a server."""

    def __init__(self, uri: str, name: str | None = None) -> None:
        name = DEFAULT_NAME if name is None else name
        if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
            raise InputError(f"a memory's name must be 1 to {_LONGEST_NAME} printable characters")
        self.connection = Connection(uri, name)
        self.address = self.connection.address

    def head(self) -> Head | None:
        rows = self.connection.run("MATCH (m:DistgraphMemory {memory: $memory}) RETURN properties(m)")
        return log.head_of(self.connection.state(rows)) if rows else None

    def create(self, settings: Mapping[str, Any]) -> Head:
        while not (head := self.head()):
            schema.install(self.connection)
            state = {"format": FORMAT_VERSION, "settings": json.dumps(settings), "keys": 0, "drafted": 0}
            fresh = {"identity": secrets.token_hex(16), "version": 1, "token": secrets.token_hex(16)}
            self.connection.run(_CREATE, state=state | fresh)
        return head

    def put(self, documents: Sequence[Analysed]) -> list[Outcome]:
        return writing.put(self.connection, documents)

    def forget(self, ids: Sequence[str]) -> None:
        writing.forget(self.connection, ids)

    def changes(self, since: Head | None) -> Changes:
        return log.changes(self.connection, since)

    def documents(self, offset: int = 0, limit: int | None = None) -> list[StoredDocument]:
        return [record.stored for record in records.page(self.connection.run, offset, limit)]

    def find(self, ids: Sequence[str]) -> dict[str, StoredDocument]:
        found = records.find(self.connection.run, self.connection.memory, ids)
        return {id: record.stored for id, record in found.items()}

    def sentences(self, id: str) -> Iterator[list[Sentence]]:
        if not (document := records.find(self.connection.run, self.connection.memory, [id]).get(id)):
            raise missing([id])
        query = """MATCH (p:DistgraphPart {memory: $memory, document: $key, first: $first})
                   RETURN p.lines, p.texts, p.trees"""
        first = 1
        while first <= document.sentences:
            rows = self.connection.run(query, key=document.key, first=first)
            if not rows or None in rows[0]:
                raise StoreError(f'"{id}" was replaced or forgotten while it was being read; try again')
            lines, texts, trees = rows[0]
            yield list(map(Sentence, lines, texts, parts.trees(trees).split("\n")))
            first += len(lines)

    def quotes(self, places: Sequence[tuple[int, int]]) -> list[Quote | None]:
        rows = self.connection.run(_QUOTES, places=places, longest=parts.PART_SIZE)
        found = {i: Quote(*quote) for i, *quote in rows if None not in quote}
        return [found.get(i) for i in range(len(places))]

    def cache_path(self, head: Head) -> Path:
        folder = (
            Path(os.environ.get("DISTGRAPH_CACHE") or platformdirs.user_cache_path("distgraph")) / "arrays"
        )
        with suppress(OSError):  # a cache that cannot be written only makes the next start slower
            folder.mkdir(0o700, parents=True, exist_ok=True)
        return folder / schema.text_key(self.connection.memory, head.identity)

    def close(self) -> None:
        self.connection.close()
