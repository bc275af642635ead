"""Drafts own the parts that no published document does, while those go in or out a transaction at a time."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from typing import Any

from distgraph.settings import Settings
from distgraph.stores.neo4j import graph, parts, sentences
from distgraph.stores.neo4j.connection import Connection, Run
from distgraph.stores.neo4j.counting import Stretch, tally
from distgraph.stores.neo4j.presence import Presence, absent
from distgraph.stores.packing import groups

# A draft's `sentences` is how many its writer has stored. It is -1 once the draft is on its way out,
# so a writer that was wrongly taken for dead cannot go on to publish what is left.
_NEXT = """
MATCH (d:DistgraphDraft {memory: $memory}) WHERE d.document > 0 AND d.writer IN $writers
WITH d LIMIT $limit SET d.sentences = -1
RETURN elementId(d), COLLECT {
  MATCH (p:DistgraphPart {memory: $memory, document: d.document}) WHERE p.first > 0
  RETURN [elementId(p), p.size] LIMIT $limit
}"""
_AT_ONCE = 5000  # drafts, and parts of each


def progress(run: Run, document: int) -> int:
    """How many sentences of a draft are stored: 0 if there is no such draft, -1 if it is being removed."""
    query = "MATCH (d:DistgraphDraft {memory: $memory, document: $document}) RETURN d.sentences"
    return next((stored for (stored,) in run(query, document=document)), 0)


def record(run: Run, presence: Presence, stored: Mapping[int, int]) -> None:
    """Set the `progress` of documents, making their drafts if need be."""
    query = """
        MATCH (m:DistgraphMemory {memory: $memory}) SET m.drafted = m.drafted + 1
        WITH m UNWIND $rows AS row MERGE (d:DistgraphDraft {memory: $memory, document: row[0]})
        SET d.writer = $writer, d.user = $user, d.seen = timestamp(), d.sentences = row[1]"""
    run(query, writer=presence.writer, user=presence.connection.user, rows=list(stored.items()))


def drop(run: Run, document: int) -> None:
    """End a draft whose parts now belong to a published document."""
    run("MATCH (d:DistgraphDraft {memory: $memory, document: $document}) DELETE d", document=document)


def exist(run: Run) -> bool:
    """Whether the graph holds anything that is not published."""
    return bool(run("MATCH (d:DistgraphDraft {memory: $memory}) WHERE d.document > 0 RETURN 1 LIMIT 1"))


def remove_some(run: Run, state: Mapping[str, Any], writers: Sequence[str]) -> bool:
    """Uncount one transaction's worth of these writers' drafts, and say whether more is left."""
    rows = run(_NEXT, writers=writers, limit=_AT_ONCE)
    waiting = (part for _, own in rows for part in own)
    taken = dict(next(groups(waiting, lambda part: part[1], parts.TRANSACTION_SIZE), []))
    spent: list[str] = []
    if taken:
        query = """UNWIND $ids AS id MATCH (p) WHERE elementId(p) = id
                   RETURN p.trees, coalesce(p.before, []), [p.document, p.first, p.first + size(p.lines)]"""
        rows_taken = run(query, ids=list(taken))
        spent = sentences.find(run, [span for *_, span in rows_taken])
        stretches = (Stretch(parts.trees(packed).split("\n"), before) for packed, before, _ in rows_taken)
        settings = Settings(**json.loads(state["settings"]))
        graph.apply(run, tally(stretches, state["memory"], settings), -1)
    emptied = [draft for draft, own in rows if len(own) < _AT_ONCE and all(id in taken for id, _ in own)]
    graph.delete(run, [*spent, *taken, *emptied])
    return len(emptied) < len(rows) or len(rows) == _AT_ONCE


def remove(connection: Connection, writers: Sequence[str], until: float = math.inf) -> None:
    """Uncount these writers' drafts, or as much of them as can be by a `time.monotonic` deadline."""
    while connection.locked(lambda run, state: remove_some(run, state, writers)) and time.monotonic() < until:
        pass


def remove_abandoned(connection: Connection, until: float = math.inf) -> None:
    """Undo what crashed writers had begun to add, and finish what they had begun to remove."""
    if writers := absent(connection):
        remove(connection, writers, until)
