"""Read documents' text out of their parts, and check the graph against them."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from distgraph.errors import DamagedError
from distgraph.stores.base import GoneError, Located, Record, located
from distgraph.stores.neo4j import drafts, log, parts, records
from distgraph.stores.neo4j.connection import Connection
from distgraph.stores.packing import groups
from distgraph_ingest.document import Passage
from distgraph_ingest.tree import FIELD_SEPARATOR, SYMBOL_SEPARATOR

_PART = f"MATCH (p:DistgraphPart {{memory: $memory, document: $key, first: $first}}) RETURN {parts.CONTENTS}"
_START = """
MATCH (p:DistgraphPart {memory: $memory, document: $key}) WHERE p.first > 0 AND p.last_position > $after
RETURN min(p.first)"""
_HOLDING = f"""
UNWIND $places AS place
CALL (place) {{
  MATCH (p:DistgraphPart {{memory: $memory, document: place[0]}}) WHERE place[1] - $longest < p.first <= place[1]
  RETURN p ORDER BY p.first DESC LIMIT 1
}}
WITH p, collect(place) AS places RETURN places, p.first, {parts.CONTENTS}"""
_TOTALS = """
RETURN COLLECT { MATCH (n:DistgraphWord {memory: $memory}) RETURN sum(n.count) }[0],
       COLLECT { MATCH (n:DistgraphPhrase {memory: $memory}) RETURN sum(n.count) }[0],
       COLLECT { MATCH (:DistgraphPhrase {memory: $memory})-[e:HAS]->() RETURN sum(e.count) }[0],
       COUNT { (:DistgraphDocument {memory: $memory})-[:CONTAINS]->(:DistgraphSentence) }"""


def passages(connection: Connection, record: Record, after: int) -> Iterator[list[Passage]]:
    """See `Store.passages`."""
    first, last_position = 1, 0
    if after and record.passages is not None:
        if after >= record.passages:
            return
        first = connection.run(_START, key=record.key, after=after)[0][0] or 1
    while first <= record.sentences:
        part = _part(connection, record, first, last_position)
        first, last_position = first + sum(passage.size for passage in part), part[-1].position
        yield part


def _part(connection: Connection, record: Record, first: int, last_position: int) -> list[Passage]:
    for _ in range(20):  # a migration may be rewriting it
        rows = connection.run(_PART, key=record.key, first=first)
        with connection.unpacking():
            if part := rows and parts.unpacked(rows[0][0], last_position):
                return part
        if not records.by_key(connection.run, [record.key]):
            raise GoneError(record.header.id)
        time.sleep(0.05)
    raise DamagedError(connection.address, "some of its sentences are missing")


def openings(connection: Connection, keys: Sequence[int]) -> dict[int, list[Passage]]:
    """See `Store.openings`."""
    query = f"""UNWIND $keys AS key MATCH (p:DistgraphPart {{memory: $memory, document: key, first: 1}})
                RETURN collect([key, {parts.CONTENTS}])"""
    rows = connection.run(query, keys=list(keys))[0][0]
    with connection.unpacking():
        return {key: part for key, contents in rows if (part := parts.unpacked(contents))}


def locate(connection: Connection, places: Sequence[tuple[int, int]]) -> list[Located | None]:
    """See `Store.locate`. One passage may be longer than a part is meant to be."""
    published = records.by_key(connection.run, list({key for key, _ in places}))
    wanted = [list(place) for place in places if place[0] in published]
    found = {}
    for own, first, contents in connection.run(_HOLDING, places=wanted, longest=parts.PART_SIZE + 4000):
        with connection.unpacking():
            part = parts.unpacked(contents) if first else None
        for key, position in own if part else ():
            found[key, position] = located(published[key], part or (), first, position)
    return [found.get(place) for place in places]


def texts(connection: Connection, keys: Sequence[int]) -> Iterator[tuple[int, str]]:
    """See `Store.texts`."""
    listing = """UNWIND $keys AS key MATCH (p:DistgraphPart {memory: $memory, document: key}) WHERE p.first > 0
                 RETURN key, p.first, coalesce(p.size, 0)"""
    query = f"""UNWIND $rows AS row MATCH (p:DistgraphPart {{memory: $memory, document: row[0], first: row[1]}})
                RETURN row[0], {parts.CONTENTS}"""
    for rows in groups(connection.run(listing, keys=list(keys)), lambda row: row[2], 50 * parts.PART_SIZE):
        for key, contents in connection.run(query, rows=list(map(list, rows))):
            with connection.unpacking():
                part = parts.unpacked(contents) or []
            yield key, "\n".join([passage.text for passage in part])


def faults(connection: Connection) -> list[str]:
    """Where the nodes do not add up to the documents. While anyone writes they need not, and nothing is said."""
    state: dict[str, Any] = connection.look()
    changes = log.changes(connection, None)
    words = joins = sentences = 0
    for block in log.trees(connection, changes):
        own = block.trees.count(SYMBOL_SEPARATOR + FIELD_SEPARATOR)
        trees = sum(map(bool, block.trees.split("\n")))
        words += block.trees.count(SYMBOL_SEPARATOR) + trees - own
        joins, sentences = joins + own, sentences + len(block.documents)
    joins *= changes.head.settings["graph"] == "constituent"
    totals = connection.run(_TOTALS)[0]
    if drafts.exist(connection.run) or connection.look() != state or "migrating" in state:
        return []
    expected = {
        "words": words,
        "phrases": joins,
        "edges": 2 * joins,
        "sentences": sentences * (state["format"] > 1),
    }
    return [
        f"its nodes count {found:,} {name}, and its documents {count:,}"
        for (name, count), found in zip(expected.items(), totals, strict=True)
        if found != count
    ]
