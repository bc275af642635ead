"""Keep arrays in step with the store, whoever writes to it.

Queries only ever count what has changed. Building anew is left to the writer whose change makes it due, and a
reader that no writer has served does it in a thread of its own.
"""

import math
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

from distgraph.cache import Cache
from distgraph.changes import Block, Changes, Head
from distgraph.errors import DamagedError, DistgraphError
from distgraph.stores import base
from distgraph.stores.base import Announce, Store
from distgraph_ingest.tree import MalformedTree

if TYPE_CHECKING:
    from distgraph.arrays.keeping import Kind
    from distgraph.arrays.snapshot import Documents, Snapshot

S = TypeVar("S")
T = TypeVar("T")

# Sizes are in sentences.
_WORTH_SAVING = 8000  # smaller arrays are built about as fast as they are loaded
_DRIFT = 16  # a writer builds anew when one part in so many has changed, as each new process counts that
_MOST_DRIFT = 200_000
_READER_DRIFT = 4  # a reader lets so many times as much change
_SMALL_CHANGE = (
    4000  # this much is always counted into the arrays that there are, and so is half of their size
)


class _Held(NamedTuple, Generic[S]):
    state: S
    head: Head
    documents: "Documents"  # that it was built from
    size: int  # their sentences
    snapshot: "Snapshot | None" = None  # that it is mapped from
    path: Path | None = None
    drift: int = 0  # sentences added or removed since
    is_whole: bool = True  # not if a document went while it was being read

    def has_drifted(self, times: int = 1) -> bool:
        return self.drift > times * _most_drift(self.size)


class Follower(Generic[S]):
    """Lends out the current state of one kind of arrays. `kind` is not called until they are needed.

    `scrub` is called when a removal is noticed, as its writer may have died, or be on another machine.
    """

    def __init__(
        self, store: Store, kind: "Callable[[], Kind[S]]", suffix: str, scrub: Callable[[Head | None], object]
    ) -> None:
        self._store, self._kind, self._scrub = store, kind, scrub
        self._cache = Cache(store, kind, suffix)
        self._held: _Held[S] | None = None
        self._seen: int | None = None  # the file that was last there
        self._catching_up, self._renewing = threading.Lock(), threading.Lock()
        self._thread: threading.Thread | None = None
        self._own_commits: dict[str, str] = {}  # while a write is under way: the token after each, and before
        self._unweighed = math.inf  # sentences and commits since `settle` last looked

    @property
    def is_loaded(self) -> bool:
        return self._held is not None

    def read(self, head: Head, work: Callable[[S], T]) -> T:
        """What `work` makes of the state at `head` or later. The state must not be used after that."""
        held = self._held
        token: str | None = head.token
        while held and token and token != held.head.token:
            token = self._own_commits.get(token)  # a commit whose caller has not been told yet need not count
        if not (held and token):
            held = self.catch_up()
        while not (result := _if_intact(held, work)):
            held = self.catch_up()
        return result[0]

    def catch_up(self) -> _Held[S]:
        """Take in everything that has been published."""
        with self._catching_up:
            held = self._held = self._latest()
            if held.has_drifted(_READER_DRIFT) and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._renew_quietly, name="distgraph-build")
                self._thread.start()
        return held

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

    def settle(self, sentences: int, is_wanted: bool) -> None:
        """After a write of so many, build anew if that is due. Unless `is_wanted`, only arrays that were in use are."""
        self._unweighed += sentences + 1
        if self._unweighed >= _WORTH_SAVING / 16 or self._cache.was_deleted:
            self._unweighed = 0
            if self._is_due(is_wanted or self._cache.was_deleted):
                self._renew()
            self._cache.was_deleted = False

    def scrub(self, head: Head | None = None) -> Path | None:
        """Leave no removed document in the saved arrays; or else say which file still has one."""
        held = self._held
        return None if self._cache.scrub(head, held and held.snapshot) else self._cache.path(head)

    def discard(self, is_checked: bool = True) -> Literal["sound", "damaged", "absent"]:
        """Have the arrays built anew when they are next needed, and say how the saved ones were."""
        self.close()
        if not ((path := self._cache.path()) and os.access(path, os.R_OK)):
            return "absent"
        with self._cache.opened(path) as snapshot:
            is_sound = snapshot and (not is_checked or snapshot.is_sound())
        del snapshot  # Windows deletes no mapped file
        self._cache.delete(path)
        return "sound" if is_sound else "damaged"

    def close(self) -> None:
        if self._thread:
            self._thread.join()
        self._held = None

    def _latest(self) -> _Held[S]:
        """Start from the state that we have, unless someone has saved a later one."""
        path, held = self._cache.path(), self._held
        if not held:
            self._scrub(self._store.head())
        is_new = self._seen != (seen := _inode(path))
        self._seen = seen
        return (
            (self._from_file(path) if is_new else None)
            or (held and self._advanced(held))
            or self._from_file(path)
            or self._built()
        )

    def _from_file(self, path: Path | None) -> _Held[S] | None:
        while held := self._loaded(path):
            if advanced := self._advanced(held):
                return advanced
            if held.snapshot and held.snapshot.is_intact():  # or else it was erased from just now
                break
        return None

    def _loaded(self, path: Path | None) -> _Held[S] | None:
        with self._cache.opened(path) as snapshot:
            if not snapshot or snapshot.layout != self._kind().layout:
                return None
            state, documents = self._kind().loaded(snapshot.saved()), snapshot.documents
            return _Held(state, snapshot.head, documents, int(documents.sentences.sum()), snapshot, path)

    def _advanced(self, held: _Held[S]) -> _Held[S] | None:
        """The state brought up to date, if that is possible and cheaper than starting again."""
        while True:
            if (head := self._store.head()) and head.token == held.head.token:
                return held if held.is_whole and _if_intact(held, lambda _: None) else None
            changes = self._store.changes(held.head)
            if changes.removed or changes.from_scratch:
                self._scrub(changes.head)
            if changes.from_scratch:
                return None
            found = _if_intact(held, lambda _: self._after(held, changes))  # noqa: B023
            if not (after := found and found[0]) or (held := after).is_whole:
                return after

    def _after(self, held: _Held[S], changes: Changes) -> _Held[S] | None:
        size = _weighed(changes, held.documents)
        if held.is_whole and size > max(held.size // 2, _SMALL_CHANGE):
            return None
        with _Trees(self._store, changes) as trees:
            state = self._kind().advance(held.state, changes, trees)
        if state is None:
            return None
        return held._replace(state=state, head=changes.head, drift=held.drift + size, is_whole=trees.is_whole)

    def _built(self) -> _Held[S]:
        import numpy as np

        from distgraph.arrays.snapshot import Documents
        from distgraph.arrays.spill import Spill, scratch_folder

        while True:
            changes = self._store.changes(None)
            documents = Documents(*np.array(sorted(changes.added.items()), np.int64).reshape(-1, 2).T.copy())
            path, size = self._cache.path(changes.head), sum(changes.added.values())
            with _Trees(self._store, changes) as trees:
                state = self._kind().build(changes, trees, Spill(path and scratch_folder(path)))
            held = _Held(state, changes.head, documents, size)
            if path and size >= _WORTH_SAVING and os.access(path.parent, os.W_OK):
                self._cache.save(state, documents, path)
                self._seen = _inode(path)
                # Mapped pages are shared between processes, and only read when used.
                if (mapped := self._loaded(path)) and mapped.head.token == held.head.token:
                    held = mapped
            if trees.is_whole and held.documents.sentences.all():
                return held
            if advanced := self._advanced(held._replace(is_whole=False)):
                return advanced

    def _is_due(self, is_wanted: bool) -> bool:
        if (held := self._held) and held.has_drifted():
            return True
        with self._cache.opened(path := self._cache.path()) as snapshot:
            if snapshot and not (held and not held.snapshot):
                changes = self._store.changes(snapshot.head)
                is_old = (
                    changes.from_scratch
                    or changes.head.version - snapshot.head.version > base.LOG_LENGTH // 2
                )
                most = _most_drift(int(snapshot.documents.sentences.sum()))
                return is_old or _weighed(changes, snapshot.documents) > most
        if not is_wanted or (path and not os.access(path.parent, os.W_OK)):
            return False
        if held and not (path and self._cache.was_deleted):
            return False
        return sum(self._store.changes(None).added.values()) >= _WORTH_SAVING

    def _renew(self) -> None:
        """Queries go on with the state that they have."""
        with self._renewing:
            fresh = self._built()
            with self._catching_up:
                self._held = self._advanced(fresh) or self._held

    def _renew_quietly(self) -> None:
        with suppress(DistgraphError):  # the next query meets the same fault
            if not self._renewing.locked():
                self._renew()


class _Trees:
    """The trees of what some changes added, read when they are asked for."""

    def __init__(self, store: Store, changes: Changes) -> None:
        self._store, self._changes = store, changes
        self._short: set[int] = set()

    @property
    def is_whole(self) -> bool:
        return not self._short

    def __iter__(self) -> Iterator[Block]:
        read: Counter[int] = Counter()
        for block in self._store.trees(self._changes):
            read.update(block.documents)
            yield block
        self._short = {key for key, _ in read.items() ^ self._changes.added.items()}

    def __enter__(self) -> "_Trees":
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, MalformedTree):
            raise DamagedError(self._store.address, "a tree is malformed") from error
        later = self._short and self._store.changes(self._changes.head)
        if later and not later.from_scratch and self._short.difference(later.removed):
            raise DamagedError(self._store.address, "some of its sentences are missing")


def _if_intact(held: _Held[S], work: Callable[[S], T]) -> tuple[T] | None:
    """Do some work on a state while its file cannot change, unless it has."""
    if not (held.snapshot and held.path):
        return (work(held.state),)
    from distgraph.arrays.locking import Reading

    with Reading(held.path) as reading:
        is_being_written = not reading.file and _inode(held.path) == held.snapshot.identity[0]
        return None if is_being_written or not held.snapshot.is_intact() else (work(held.state),)


def _weighed(changes: Changes, built: "Documents") -> int:
    """The sentences that came, and those of a build that went."""
    gone = built.sentences[built.held(changes.removed)].sum() if changes.removed else 0
    return sum(changes.added.values()) + int(gone)


def _most_drift(size: int) -> int:
    return max(min(size // _DRIFT, _MOST_DRIFT), _WORTH_SAVING)


def _inode(path: Path | None) -> int | None:
    try:
        return path.stat().st_ino if path else None
    except OSError:
        return None


class Followers:
    """Those of a memory's graph and of its index for `recall`. Neither job pays for the other's arrays."""

    def __init__(
        self, store: Store, graphs: "Callable[[], Kind[Any]]", indexes: "Callable[[], Kind[Any]]"
    ) -> None:
        self._both = self.graph, self.index = [
            Follower(store, kind, suffix, self.scrub)
            for kind, suffix in zip((graphs, indexes), base.SUFFIXES, strict=True)
        ]

    def scrub(self, head: Head | None = None) -> list[Path]:
        """Leave no removed document in any saved arrays, and list the files where that failed."""
        return [path for follower in self._both if (path := follower.scrub(head))]

    def settle(self, sentences: int) -> None:
        """The index is first built when it is first asked."""
        self.graph.settle(sentences, is_wanted=True)
        self.index.settle(sentences, is_wanted=False)

    def close(self) -> None:
        for follower in self._both:
            follower.close()
