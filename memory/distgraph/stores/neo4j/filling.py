"""Copy documents into an empty memory, all or nothing, though that takes many transactions.

While a memory is `unfinished`, nobody else reads or writes it. A copy that fails takes out what it put in. After one
that was killed, the next copy does.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from distgraph.errors import StoreError
from distgraph.results.documents import Outcome
from distgraph.stores.base import not_empty, unannounced
from distgraph.stores.neo4j import drafts, records, writing
from distgraph.stores.neo4j.connection import Connection, Run
from distgraph_ingest.document import Streamed

_KEYS_AT_ONCE = 100_000
_MARK = "MATCH (m:DistgraphMemory {memory: $memory}) SET m.unfinished = $mark"
_DELETE = """
MATCH (m:DistgraphMemory {memory: $memory})
CALL () { MATCH (c:DistgraphCommit {memory: $memory}) WHERE c.version > 0 DELETE c } DELETE m"""


def fill(connection: Connection, documents: Iterable[Streamed], is_new: bool) -> list[Outcome]:
    """`connection` is this copy's own. A later copy takes the memory over, and then this one fails."""
    mark = connection.copy_mark

    def claim(run: Run, state: dict[str, Any]) -> None:
        if "unfinished" not in state and records.count(run):
            raise not_empty(connection.address)
        run(_MARK, mark=mark)

    connection.locked(claim, any_copy=True)
    try:
        _empty(connection)
        outcomes = writing.put(connection, documents, unannounced, _KEYS_AT_ONCE)
    except BaseException:
        with suppress(StoreError):
            _empty(connection)
            connection.locked(
                lambda run, _: run(_DELETE if is_new and not drafts.exist(run) else _MARK, mark=None)
            )
        raise
    connection.locked(lambda run, _: run(_MARK, mark=None))
    return outcomes


def _empty(connection: Connection) -> None:
    drafts.remove_abandoned(connection)
    while found := records.page(connection.run, 0, 5000):
        writing.forget(connection, [record.header.id for record in found], unannounced)
