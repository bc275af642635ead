"""Tell a live writer's drafts from those that a crash left.

A writer with drafts keeps an idle transaction open under its name. The server ends it the moment that the
process dies, so a rerun has no lease to wait out. If the whole machine vanishes, it times out instead.

On Neo4j Enterprise a plain user sees only their own transactions. So a writer also stamps its drafts as it goes, and
another user's writer counts as alive until its stamps are as old as that transaction could be.
"""

import secrets
import threading
from collections import deque
from contextlib import ExitStack, suppress

from distgraph.errors import StoreError
from distgraph.stores.neo4j.connection import FAULTS, Connection

_RENEWAL = 20.0  # seconds; each transaction outlives its successor's start, so there is never a gap

_DRAFTS = "MATCH (d:DistgraphDraft {memory: $memory}) WHERE d.document > 0"
_STAMP = f"{_DRAFTS} AND d.writer = $writer SET d.seen = timestamp()"
_SUSPECTS = f"""{_DRAFTS} WITH d.writer AS writer, d.user AS user, max(d.seen) AS seen
WHERE user IS NULL OR user = $user OR seen < timestamp() - $milliseconds RETURN collect(writer)"""
_ALIVE = """SHOW TRANSACTIONS YIELD metaData, status WHERE NOT status STARTS WITH 'Terminated'
RETURN metaData.distgraph_writer"""


class Presence:
    """A writer's name, and the sign that it is alive from `show` until `close`."""

    def __init__(self, connection: Connection) -> None:
        self.writer = secrets.token_hex(16)
        self.connection = connection
        self._shown = threading.Event()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._stay, name="distgraph-presence", daemon=True)

    def show(self) -> None:
        """Return once other processes can see this writer."""
        if not self._thread.ident:
            self._thread.start()
        self._shown.wait()

    def close(self) -> None:
        """Whatever drafts this writer still has are now anyone's to remove."""
        self._closed.set()
        if self._thread.ident:
            self._thread.join()

    def _stay(self) -> None:
        held: deque[ExitStack] = deque()
        while True:
            held.append(stack := ExitStack())
            try:
                with suppress(*FAULTS):  # a server that is out of reach is reported by the write itself
                    session = stack.enter_context(self.connection.session())
                    transaction = session.begin_transaction({"distgraph_writer": self.writer}, 3 * _RENEWAL)
                    list(transaction.run("RETURN 1"))
            finally:
                self._shown.set()
            if not (closed := self._closed.wait(_RENEWAL)):
                with suppress(StoreError):
                    self.connection.locked(lambda run, _: run(_STAMP, writer=self.writer))
            while len(held) > (0 if closed else 1):
                with suppress(*FAULTS):
                    held.popleft().close()
            if closed:
                return


def absent(connection: Connection) -> list[str]:
    """The writers that have drafts in this memory and are no longer alive."""
    # In this order: a writer shows itself before it leaves a draft, so none is missed in between.
    if not (writers := connection.run(_SUSPECTS, user=connection.user, milliseconds=3000 * _RENEWAL)[0][0]):
        return []
    alive = connection.run(_ALIVE)
    return sorted(set(writers) - {writer for (writer,) in alive})
