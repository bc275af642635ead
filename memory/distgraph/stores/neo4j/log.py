"""The log of commits: writers append to it, and readers follow it without taking a lock.

Neo4j has no snapshots: a read can see part of a commit that is being applied. So a reader trusts nothing
that it has not checked against a log entry, which never changes once it is written.
"""

import json
import secrets
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from hashlib import blake2b
from operator import xor
from typing import Any

from distgraph.changes import Block, Changes, Head
from distgraph.errors import StoreError
from distgraph.stores import base
from distgraph.stores.base import Announce
from distgraph.stores.neo4j import parts
from distgraph.stores.neo4j.connection import Connection, Run
from distgraph.stores.packing import groups

Sizes = Mapping[int, int]  # documents, as the number of sentences under each key

_PATIENCE = 30.0  # seconds

_APPEND = """
MATCH (m:DistgraphMemory {memory: $memory})
SET m.version = $entry.version, m.token = $entry.token, m.checksum = $entry.checksum
CREATE (c:DistgraphCommit) SET c = $entry, c.memory = $memory
WITH c MATCH (old:DistgraphCommit {memory: $memory, version: $expired}) DELETE old"""

# Given a new memory `m`.
FIRST_ENTRY = """
MERGE (c:DistgraphCommit {memory: $memory, version: 1})
SET c.token = m.token, c.checksum = m.checksum, c.added = [], c.sizes = [], c.removed = []"""

_ENTRIES = """
MATCH (m:DistgraphMemory {memory: $memory})
OPTIONAL MATCH (c:DistgraphCommit {memory: $memory}) WHERE c.version >= coalesce($first, m.version)
WITH m, c ORDER BY c.version
RETURN properties(m), collect(properties(c))"""


def head_of(state: Mapping[str, Any]) -> Head:
    """The head that a memory's properties describe."""
    return Head(state["identity"], state["version"], state["token"], json.loads(state["settings"]))


def beginning(settings: Mapping[str, Any], documents: Sizes) -> dict[str, Any]:
    """The properties of a new memory that has these documents."""
    return {
        "format": base.FORMAT_VERSION,
        "settings": json.dumps(settings),
        "identity": secrets.token_hex(16),
        "version": 1,
        "token": secrets.token_hex(16),
        "checksum": checksum(documents),
        "keys": max(documents, default=0),
        "drafted": 0,
    }


def append(
    run: Run,
    state: Mapping[str, Any],
    added: Sizes,
    removed: Sizes,
    announce: Announce,
    moved: Sequence[int] = (),
) -> Head:
    """Make a new version. The caller holds the lock."""
    entry = {
        "version": state["version"] + 1,
        "token": secrets.token_hex(16),
        "checksum": state["checksum"] ^ checksum(added) ^ checksum(removed),
        "added": list(added),
        "sizes": list(added.values()),
        "removed": [*removed, *(-key for key in moved)],
    }
    run(_APPEND, entry=entry, expired=entry["version"] - base.LOG_LENGTH - 1)
    announce(state["token"], entry["token"])
    return head_of({**state, **entry})


def holds(run: Run, head: Head) -> bool:
    """Whether the commit that made `head` took place. Under the lock the answer is certain."""
    query = "MATCH (c:DistgraphCommit {memory: $memory, version: $version, token: $token}) RETURN 1"
    return bool(run(query, version=head.version, token=head.token))


def changes(connection: Connection, since: Head | None) -> Changes:
    """What has been published since a state."""
    for _ in _tries(connection):
        if plan := _plan(connection, since):
            break
    assert plan
    head, from_scratch, removed, wanted = plan
    return Changes.logged(head, from_scratch, removed, dict(sorted(wanted.items())))


def trees(connection: Connection, new: Changes) -> Iterator[Block]:
    """See `Store.trees`. An entry can show before its parts do, so those are awaited, unless they were removed."""
    given: Counter[int] = Counter()  # sentences, by key
    gone: set[int] = set()
    for spans in parts.spans(new.added):
        for _ in _tries(connection):
            with connection.unpacking():
                found = parts.read(connection.run, [span for span in spans if span[0] not in gone])
            sizes = Counter({key: len(block.documents) for key, block in found.items()})
            if not (short := {key for key, _, end in spans if given[key] + sizes[key] < end - 1} - gone):
                break
            if (later := changes(connection, new.head)).from_scratch:
                return
            if short <= (gone := set(later.removed)):
                break
        given.update(sizes)
        yield from _joined([found[key] for key in sorted(found)])


def _tries(connection: Connection) -> Iterator[None]:
    """Go on until the caller is content, or it is clear that it never will be."""
    yield
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        time.sleep(0.01)
        yield
    raise StoreError(
        f"the documents of {connection.address} do not agree with its log. "
        "Unless it is being rewritten without pause, some of its nodes were changed by hand."
    )


def _plan(connection: Connection, since: Head | None) -> tuple[Head, bool, list[int], dict[int, int]] | None:
    """The newest head and the documents to read for it, or None if a commit got in the way."""
    state, entries = _entries(connection, since.version if since else None)
    follows = bool(since and entries and entries[0].get("token") == since.token)
    wanted: dict[int, int] = {}
    if follows:
        replayed = entries[1:]
    else:
        # The listing may or may not show the commits made while it runs, so those are replayed over it.
        listing = """MATCH (d:DistgraphDocument {memory: $memory}) WHERE d.key > 0
                     RETURN collect([d.key, d.sentences])"""
        wanted = {key: size for key, size in connection.run(listing)[0][0] if key and size}
        state, entries = _entries(connection, state["version"])
        replayed = entries
    whole = all(len(entry) == 7 for entry in entries)
    if not entries or not whole or entries[-1]["version"] - entries[0]["version"] != len(entries) - 1:
        return None
    removed = []
    for entry in replayed:
        wanted.update(zip(entry["added"], entry["sizes"], strict=True))
        removed += entry["removed"]
    for key in removed:
        wanted.pop(key, None)
    if entries[-1]["version"] < state["version"] or not (
        follows or checksum(wanted) == entries[-1]["checksum"]
    ):
        return None
    return head_of(state | entries[-1]), not follows, removed if follows else [], wanted


def _entries(connection: Connection, first: int | None) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    rows = connection.run(_ENTRIES, first=first)
    return connection.state(rows), rows[0][1]


def checksum(documents: Sizes) -> int:
    """Of a set of documents, in any order."""
    digests = (blake2b(b"%d %d" % document, digest_size=7).digest() for document in documents.items())
    return reduce(xor, map(int.from_bytes, digests), 0)


def _joined(blocks: list[Block]) -> list[Block]:
    """Fewer, larger blocks: a reader's cost for each would add up over many small documents."""
    return [
        Block(
            [key for block in group for key in block.documents],
            [line for block in group for line in block.paragraphs],
            "\n".join(block.trees for block in group),
        )
        for group in groups(blocks, lambda block: len(block.paragraphs), 5000)
    ]
