"""Bring a memory of format 1 up to date, a transaction at a time. Whoever writes next goes on where a crash left off.

Keys, counts and the log stay as they are, so readers notice nothing. Each step turns some parts' sentences into
passages, makes their nodes, and counts their phrases' heads. A part that still has `texts` is yet to be done.
"""

import json
from collections.abc import Mapping
from typing import Any

from distgraph.settings import Settings
from distgraph.stores.base import FORMAT_VERSION
from distgraph.stores.neo4j import heads, parts, records, schema, sentences
from distgraph.stores.neo4j.connection import Connection, Run
from distgraph.stores.neo4j.counting import tally
from distgraph.stores.neo4j.parts import PartNode
from distgraph.stores.packing import groups

# An older release refuses the memory from here on.
_BEGIN = "MATCH (m:DistgraphMemory {memory: $memory}) SET m.format = $format, m.migrating = 0"
_SHORTEN = """
MATCH (w:DistgraphWord) WHERE size(w.text) > $longest SET w.text = left(w.text, $longest - 1) + '…'"""
_NEXT = """
MATCH (p:DistgraphPart {memory: $memory}) WHERE p.document >= $document AND p.first > 0 AND p.texts IS NOT NULL
WITH p ORDER BY p.memory, p.document, p.first LIMIT 2000 RETURN elementId(p), p.size"""
_READ = f"""
UNWIND $ids AS id MATCH (p) WHERE elementId(p) = id
RETURN p.document, p.first, p.size, coalesce(p.before, []), {parts.CONTENTS}"""
_POSITION = """
MATCH (p:DistgraphPart {memory: $memory, document: $document}) WHERE p.first > 0
RETURN coalesce(max(p.last_position), 0)"""
_WRITE = """
UNWIND range(0, size($ids) - 1) AS i MATCH (p) WHERE elementId(p) = $ids[i] SET p = $rows[i], p.memory = $memory"""


def is_due(state: Mapping[str, Any]) -> bool:
    return bool(state["format"] < FORMAT_VERSION or "migrating" in state)


def migrate(connection: Connection) -> None:
    """Return once the memory is of the current format."""
    install(connection)
    while connection.locked(_step):
        pass


def install(connection: Connection) -> None:
    """Make the indexes. They span the database, and a memory of format 1 may have a word too long for them."""
    schema.install(
        connection, before_indexing_words=lambda: connection.run(_SHORTEN, longest=schema.LONGEST_WORD)
    )


def _step(run: Run, state: dict[str, Any]) -> bool:
    """Whether more is left. `migrating` is the key of the document that has been reached."""
    if state["format"] < FORMAT_VERSION:
        run(_BEGIN, format=FORMAT_VERSION)
        return True
    if "migrating" not in state:
        return False
    waiting = run(_NEXT, document=state["migrating"])
    if not (ids := [id for id, _ in next(groups(waiting, lambda row: row[1], parts.TRANSACTION_SIZE), [])]):
        run("MATCH (m:DistgraphMemory {memory: $memory}) REMOVE m.migrating")
        return False
    rows = run(_READ, ids=ids)
    positions = {rows[0][0]: run(_POSITION, document=rows[0][0])[0][0]}
    done = []
    for document, first, size, before, contents in rows:
        passages = parts.unpacked(contents, positions.get(document, 0)) or []
        positions[document] = passages[-1].position
        done.append(PartNode(document, first, passages, size, before))
    _store(run, state, ids, done, positions)
    run("MATCH (m:DistgraphMemory {memory: $memory}) SET m.migrating = $document", document=done[-1].document)
    return True


def _store(
    run: Run, state: dict[str, Any], ids: list[str], done: list[PartNode], positions: dict[int, int]
) -> None:
    memory = state["memory"]
    counted = tally((part.stretch for part in done), memory, Settings(**json.loads(state["settings"])))
    published = records.by_key(run, list(positions))  # the others are drafts that a crash left
    handles = {key: schema.text_key(memory, record.header.id) for key, record in published.items()}
    run(_WRITE, ids=ids, rows=[part.properties() for part in done])
    sentences.write(run, [(handles.get(part.document), part) for part in done], counted.roots)
    heads.add_missing(run, counted.phrases.keys, counted.heads)
    ends = {part.document: part.first + len(part.trees) - 1 for part in done}
    whole = [record for key, record in published.items() if ends[key] == record.sentences]
    records.publish(run, memory, [record._replace(passages=positions[record.key]) for record in whole])
