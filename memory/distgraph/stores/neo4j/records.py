"""The nodes of documents.

A node is published while it has a `key`. A read can see a commit half applied, so all that we read of a document is in
the one property `record`; the others are for people who write Cypher.
"""

import json
from collections.abc import Sequence
from typing import Any

from distgraph.stores import format1
from distgraph.stores.base import Move, Record
from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.schema import text_key
from distgraph.stores.neo4j.shapes import NAME
from distgraph_ingest.document import Header
from distgraph_ingest.errors import excerpt

_PUBLISHED = "MATCH (d:DistgraphDocument {memory: $memory}) WHERE d.key > 0"
_ROWS = "RETURN collect(coalesce(d.record, [d.key, d.id, d.sentences, d.parser, d.digest]))"


def find(run: Run, memory: str, ids: Sequence[str]) -> dict[str, Record]:
    """Those of these documents that exist."""
    query = f"UNWIND $handles AS handle MATCH (d:DistgraphDocument {{handle: handle}}) {_ROWS}"
    found = _records(run(query, handles=[text_key(memory, id) for id in ids]))
    return {record.header.id: record for record in found}


def by_key(run: Run, keys: Sequence[int]) -> dict[int, Record]:
    """Those of these versions of documents that still exist."""
    query = f"UNWIND $keys AS key MATCH (d:DistgraphDocument {{memory: $memory, key: key}}) {_ROWS}"
    return {record.key: record for record in _records(run(query, keys=list(keys)))}


def page(run: Run, offset: int, limit: int | None) -> list[Record]:
    """Documents in order of id."""
    query = (
        f"{_PUBLISHED} WITH d ORDER BY d.id SKIP $offset {'' if limit is None else 'LIMIT $limit'} {_ROWS}"
    )
    return _records(run(query, offset=offset, limit=limit))


def count(run: Run) -> int:
    return int(run(f"{_PUBLISHED} RETURN count(d)")[0][0])


def publish(run: Run, memory: str, records: Sequence[Record]) -> None:
    """A replaced document keeps its node, so that a reader never finds its id missing."""
    query = "UNWIND $rows AS row MERGE (d:DistgraphDocument {handle: row.handle}) SET d = row"
    if records:
        run(query, rows=[_properties(memory, record) for record in records])


def unpublish(run: Run, memory: str, ids: Sequence[str]) -> None:
    """All that names these documents goes at once. Their nodes go with their last sentences."""
    query = """UNWIND $handles AS handle MATCH (d:DistgraphDocument {handle: handle})
               SET d = {handle: handle, memory: $memory}"""
    if ids:
        run(query, handles=[text_key(memory, id) for id in ids])


def move(run: Run, memory: str, moves: Sequence[Move]) -> list[Move]:
    """Make the moves whose documents are as they were, and whose new ids have no node."""
    query = """
        UNWIND range(0, size($rows) - 1) AS i WITH i, $rows[i] AS row
        MATCH (d:DistgraphDocument {handle: $handles[i], key: row.key})
        WHERE NOT EXISTS { (:DistgraphDocument {handle: row.handle}) }
        SET d = row RETURN i"""
    rows = [_properties(memory, each.record._replace(header=each.header)) for each in moves]
    handles = [text_key(memory, each.record.header.id) for each in moves]
    return [moves[at] for (at,) in run(query, rows=rows, handles=handles)]


def essentials(memory: str, record: Record) -> dict[str, Any]:
    """The properties that we read ourselves, but for `memory`."""
    handle = text_key(memory, record.header.id)
    return {"key": record.key, "handle": handle, "record": json.dumps(record, ensure_ascii=False)}


def _properties(memory: str, record: Record) -> dict[str, Any]:
    header = record.header
    shown = {"id": header.id, "title": header.title, "path": header.path, "added": header.added}
    return {
        "name": (header.title and excerpt(header.title, NAME)) or header.id[-NAME:],
        **shown,
        **{f"metadata.{key}": value for key, value in json.loads(header.metadata).items()},
        "sentences": record.sentences,
        "parser": header.parser,
        "memory": memory,
        **essentials(memory, record),
    }


def _records(rows: list[Any]) -> list[Record]:
    found = []
    for row in rows[0][0]:
        if isinstance(row, str):
            key, sentences, passages, header = json.loads(row)
            found.append(Record(key, sentences, passages, Header(*header)))
        elif None not in row:  # or else it is not published
            found.append(format1.record(*row))
    return found
