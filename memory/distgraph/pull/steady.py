"""Read the graph itself as of one published state, though Neo4j has no snapshots."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from distgraph.changes import Head
from distgraph.errors import StoreError
from distgraph.stores.neo4j import drafts
from distgraph.stores.neo4j.connection import LOCK, Connection, Run
from distgraph.stores.neo4j.log import head_of

T = TypeVar("T")

PATIENCE = 5.0  # seconds to wait for a document that is half written, and to keep writers waiting


def steadily(connection: Connection, read: Callable[[Run, Head], T]) -> T:
    """Run `read`, perhaps more than once, and return what it made of a graph that held still.

    Taking the lock for an instant waits out any commit that is being applied. If the state is the same after
    as before, nothing was written in between. Otherwise `read` gets the lock throughout, so that
    writers cannot starve it.
    """

    def look() -> dict[str, Any]:
        return connection.state(connection.run(LOCK))

    before = look()
    if not drafts.exist(connection.run):
        try:
            result = read(connection.run, head_of(before))
        except Exception:  # a graph that changes under a reader can make it fail in any way
            if look() == before:
                raise
        else:
            if look() == before:
                return result

    def under_lock(run: Run, state: dict[str, Any]) -> list[T]:
        release = time.monotonic() + PATIENCE

        def in_time(query: str, /, **parameters: Any) -> list[Any]:
            if time.monotonic() > release:
                raise _busy(connection, "it is being written to, and this query is too long to hold that up")
            return run(query, **parameters)

        return [] if drafts.exist(run) else [read(in_time, head_of(state))]

    deadline = time.monotonic() + PATIENCE
    while not (results := connection.locked(under_lock)):
        if time.monotonic() > deadline:
            raise _busy(connection, "a large document is half written or half removed")
        drafts.remove_abandoned(connection, deadline)
        time.sleep(0.05)
    return results[0]


def _busy(connection: Connection, reason: str) -> StoreError:
    return StoreError(f"{connection.address} is busy: {reason}. Try again later, or ask without pull.")
