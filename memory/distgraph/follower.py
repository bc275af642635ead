"""Keep the arrays in step with the store, whoever writes to it."""

import glob
import math
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from distgraph.changes import Head
from distgraph.errors import DamagedError
from distgraph.stores.base import Announce, Store
from distgraph_ingest.tree import MalformedTree

if TYPE_CHECKING:
    from distgraph.arrays.graph import Graph

_WORTH_SAVING = 200_000  # symbols; a smaller graph is built about as fast as it is loaded
_ABANDONED = 60  # seconds without a write, after which half-saved arrays are taken to be a dead process's


class Follower:
    """Hands out the current `Graph`. Graphs never change, so readers take no lock."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._graph: Graph | None = None
        self._catching_up = threading.Lock()
        self._rebuilding = threading.Lock()
        self._own_commits: dict[str, str] = {}  # while a write is under way: the token after each, and before

    @property
    def is_loaded(self) -> bool:
        return self._graph is not None

    def graph(self, head: Head) -> "Graph":
        """The graph at `head` or later."""
        graph = self._graph if self._graph and self._graph.is_intact() else None
        token: str | None = head.token
        while graph and token and token != graph.head.token:
            token = self._own_commits.get(token)  # a commit whose caller has not been told yet need not count
        return graph if graph and token else self.catch_up()

    def catch_up(self) -> "Graph":
        """The graph with everything that has been published."""
        with self._catching_up:
            graph = self._graph = self._advanced(self._graph) or self._open()
        if _has_drifted(graph, 4) and self._rebuilding.acquire(blocking=False):
            try:  # other threads go on with the graph that they have
                fresh = self._build()
                with self._catching_up:
                    graph = self._graph = self._advanced(fresh) or self._open()
            finally:
                self._rebuilding.release()
        return graph

    @contextmanager
    def own_write(self) -> Iterator[Announce]:
        """Around a write and the catching up after it: queries get the state before, and do not wait."""
        tokens = []

        def announce(before: str, after: str) -> None:
            self._own_commits[after] = before
            tokens.append(after)

        try:
            yield announce
        finally:
            for token in tokens:
                del self._own_commits[token]

    def scrub(self) -> None:
        """Delete saved arrays that hold a document which has since been removed."""
        if path := self._path():
            _delete_drafts(path, older_than=-math.inf)
            self._discard_stale(path)

    def rebuild(self) -> Literal["sound", "damaged", "absent"]:
        """Build the arrays anew, and say how the saved ones were."""
        from distgraph.arrays import snapshot

        path = self._path()
        found: Literal["sound", "damaged", "absent"] = "absent"
        if path and os.access(path, os.R_OK):
            found = "sound" if snapshot.is_sound(path) else "damaged"
            with suppress(OSError):
                path.unlink()
        with self._catching_up:
            self._graph = None
            self._graph = self._build()
        return found

    def close(self) -> None:
        self._graph = None

    def _path(self) -> Path | None:
        head = self._store.head()
        return head and self._store.cache_path(head)

    def _discard_stale(self, path: Path | None) -> None:
        with suppress(OSError):
            if path and path.exists() and not self._is_whole(path):
                path.unlink()

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except MalformedTree as error:
            raise DamagedError(self._store.address, "a tree is malformed") from error

    def _is_whole(self, path: Path) -> bool:
        import numpy as np

        from distgraph.arrays import snapshot

        if not (saved := snapshot.contents(path)):
            return False
        head, documents = saved
        changes = self._store.changes(head)
        return not changes.from_scratch and not np.isin(documents, changes.removed).any()

    def _open(self) -> "Graph":
        """Start from the saved arrays, which whoever made a large change has usually just written."""
        from distgraph.arrays import snapshot

        graph = self._advanced(snapshot.load(path) if (path := self._path()) else None)
        # Every new process replays what the saved arrays lack, so that must stay short.
        return graph if graph and not _has_drifted(graph, 32) else self._build()

    def _advanced(self, graph: "Graph | None") -> "Graph | None":
        """The graph brought up to date, if that is possible and cheaper than starting again."""
        from distgraph.arrays.building import advance

        if not graph or not graph.is_intact():
            return None
        if (head := self._store.head()) and head.token == graph.head.token:
            return graph
        changes = self._store.changes(graph.head)
        if changes.removed or changes.from_scratch:  # the writer may have died, or be on another machine
            self._discard_stale(self._store.cache_path(changes.head))
        with self._decoding():
            return None if changes.from_scratch else advance(graph, changes)

    def _build(self) -> "Graph":
        from distgraph.arrays import snapshot
        from distgraph.arrays.building import build

        with self._decoding():
            graph = build(self._store.changes(None))
        if len(graph.corpus.built.codes) < _WORTH_SAVING or not (path := self._store.cache_path(graph.head)):
            return graph
        try:
            _delete_drafts(path, older_than=_ABANDONED)
            snapshot.save(graph, path)
        except OSError:
            return graph  # a full disk or a read-only folder only makes the next start slower
        self._discard_stale(path)  # something may have been forgotten meanwhile
        mapped = snapshot.load(path)  # mapped pages are shared between processes, and only read when used
        return mapped if mapped and mapped.head.token == graph.head.token else graph


def _has_drifted(graph: "Graph", fraction: int) -> bool:
    return graph.drift > max(len(graph.corpus.built.codes) // fraction, _WORTH_SAVING)


def _delete_drafts(path: Path, older_than: float) -> None:
    for draft in path.parent.glob(f"{glob.escape(path.name)}.*.draft"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > older_than:
                draft.unlink()
