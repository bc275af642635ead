"""Keep arrays in step with the store, whoever writes to it."""

import glob
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from distgraph.changes import Head
from distgraph.errors import DamagedError, NotFoundError, StoreError
from distgraph.stores.base import Announce, Store
from distgraph_ingest.tree import MalformedTree

if TYPE_CHECKING:
    from distgraph.arrays.keeping import Kind, State

S = TypeVar("S", bound="State")

SUFFIXES = GRAPH, RECALL = "", "-recall"  # of the files of each kind

_WORTH_SAVING = 200_000  # symbols; smaller arrays are built about as fast as they are loaded
_ABANDONED = 60  # seconds without a write, after which half-saved arrays are taken to be a dead process's


class Follower(Generic[S]):
    """Hands out the current state of one kind of arrays. States never change, so readers take no lock.

    `kind` is not called until they are needed. `suffix` is one of `SUFFIXES`.
    """

    def __init__(self, store: Store, kind: "Callable[[], Kind[S]]", suffix: str) -> None:
        self._store, self._kind, self._suffix = store, kind, suffix
        self._state: S | None = None
        self._catching_up = threading.Lock()
        self._rebuilding = threading.Lock()
        self._own_commits: dict[str, str] = {}  # while a write is under way: the token after each, and before

    @property
    def is_loaded(self) -> bool:
        return self._state is not None

    def at(self, head: Head) -> S:
        """The state at `head` or later."""
        state = self._state if self._state and self._state.is_intact() else None
        token: str | None = head.token
        while state and token and token != state.head.token:
            token = self._own_commits.get(token)  # a commit whose caller has not been told yet need not count
        return state if state and token else self.catch_up()

    def catch_up(self) -> S:
        """The state with everything that has been published."""
        with self._catching_up:
            state = self._state = self._advanced(self._state) or self._open()
        if _has_drifted(state, 4) and self._rebuilding.acquire(blocking=False):
            try:  # other threads go on with the state that they have
                fresh = self._build()
                with self._catching_up:
                    state = self._state = self._advanced(fresh) or self._open()
            finally:
                self._rebuilding.release()
        return state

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
        """Delete saved arrays of any kind that hold a document which has since been removed."""
        for path in self._paths():
            _delete_drafts(path, older_than=-math.inf)
            self._discard_stale(path)

    def discard(self) -> Literal["sound", "damaged", "absent"]:
        """Have the arrays built anew when they are next needed, and say how the saved ones were."""
        from distgraph.arrays import snapshot

        path = self._path()
        found: Literal["sound", "damaged", "absent"] = "absent"
        if path and os.access(path, os.R_OK):
            found = "sound" if snapshot.is_sound(path) else "damaged"
            with suppress(OSError):
                path.unlink()
        self._state = None
        return found

    def close(self) -> None:
        self._state = None

    def _path(self, head: Head | None = None) -> Path | None:
        return dict(zip(SUFFIXES, self._paths(head), strict=False)).get(self._suffix)

    def _paths(self, head: Head | None = None) -> list[Path]:
        """Where every kind is saved."""
        head = head or self._store.head()
        path = head and self._store.cache_path(head)
        return [path.with_name(path.name + suffix) for suffix in SUFFIXES] if path else []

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

        if not (saved := snapshot.load(path, None)):
            return False
        try:
            changes = self._store.changes(saved.head)
        except (NotFoundError, StoreError):  # the whole memory may have been dropped
            return False
        return not changes.from_scratch and not np.isin(saved.documents, changes.removed).any()

    def _loaded(self, path: Path | None) -> S | None:
        from distgraph.arrays import snapshot

        saved = path and snapshot.load(path, self._kind().layout)
        return self._kind().loaded(saved) if saved else None

    def _open(self) -> S:
        """Start from the saved arrays, which whoever made a large change has usually just written."""
        for path in set(self._paths()) - {self._path()}:  # another machine may have forgotten something
            self._discard_stale(path)
        state = self._advanced(self._loaded(self._path()))
        # Every new process replays what the saved arrays lack, so that must stay short.
        return state if state and not _has_drifted(state, 32) else self._build()

    def _advanced(self, state: S | None) -> S | None:
        """The state brought up to date, if that is possible and cheaper than starting again."""
        if not state or not state.is_intact():
            return None
        if (head := self._store.head()) and head.token == state.head.token:
            return state
        changes = self._store.changes(state.head)
        if changes.removed or changes.from_scratch:  # the writer may have died, or be on another machine
            for path in self._paths(changes.head):
                self._discard_stale(path)
        with self._decoding():
            return None if changes.from_scratch else self._kind().advance(state, changes)

    def _build(self) -> S:
        from distgraph.arrays import snapshot

        with self._decoding():
            state = self._kind().build(self._store.changes(None))
        if state.size < _WORTH_SAVING or not (path := self._path(state.head)):
            return state
        try:
            _delete_drafts(path, older_than=_ABANDONED)
            snapshot.save(self._kind().saved(state), self._kind().layout, path)
        except OSError:
            return state  # a full disk or a read-only folder only makes the next start slower
        self._discard_stale(path)  # something may have been forgotten meanwhile
        mapped = self._loaded(path)  # mapped pages are shared between processes, and only read when used
        return mapped if mapped and mapped.head.token == state.head.token else state


def _has_drifted(state: "State", fraction: int) -> bool:
    return state.drift > max(state.size // fraction, _WORTH_SAVING)


def _delete_drafts(path: Path, older_than: float) -> None:
    for draft in path.parent.glob(f"{glob.escape(path.name)}.*.draft"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > older_than:
                draft.unlink()
