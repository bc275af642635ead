"""The file in which one kind of a memory's arrays is saved. It never holds a document that has been removed."""

import glob
import os
import secrets
import stat
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Generic, TypeVar

from distgraph.changes import Head
from distgraph.errors import NotFoundError, StoreError
from distgraph.stores.base import Store

if TYPE_CHECKING:
    from distgraph.arrays.keeping import Kind
    from distgraph.arrays.snapshot import Documents, Erasure, Snapshot
    from distgraph.arrays.types import Offsets

S = TypeVar("S")

_MOST_ERASED = 10_000  # sentences: for more, the pages that change take too much RAM, and the file is deleted
_ABANDONED = 60  # seconds without a write, after which a draft is taken to be a dead process's
_TRIES = 3


class Cache(Generic[S]):
    """`kind` is not called until the arrays are needed. Nothing that goes wrong here fails a query or a write."""

    def __init__(self, store: Store, kind: "Callable[[], Kind[S]]", suffix: str) -> None:
        self._store, self._kind, self._suffix = store, kind, suffix
        self._scrubbing = threading.Lock()
        self._scrubbed: tuple[object, Head] | None = None  # a file, and a state whose removals it has had
        self.was_deleted = False  # by us, and has not been saved again

    def path(self, head: Head | None = None) -> Path | None:
        head = head or self._store.head()
        path = head and self._store.cache_path(head)
        return path and path.with_name(path.name + self._suffix)

    @contextmanager
    def opened(self, path: Path | None) -> "Iterator[Snapshot | None]":
        """The file, of any layout, if it is whole. It does not change inside the block."""
        if not (path and os.access(path, os.F_OK)):
            yield None
            return
        from distgraph.arrays.locking import Reading
        from distgraph.arrays.snapshot import Snapshot

        self._share(path)
        with Reading(path) as reading:
            yield Snapshot.of(reading.file)

    def save(self, state: S, documents: "Documents", path: Path) -> None:
        """Replace the file. Documents that have been removed since the state was built are erased from it first."""
        from distgraph.arrays import snapshot

        saved = self._kind().saved(state)
        packed = [names.packed() for names in saved.names]
        for _ in range(_TRIES):
            self._delete_drafts(path, _ABANDONED)
            draft = path.with_name(f"{path.name}.{secrets.token_hex(8)}.draft")
            try:
                # Whoever removes a document after this file is made deletes it, and we know of any earlier removal.
                with open(draft, "x+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    changes = self._store.changes(saved.head)
                    gone = documents.held(changes.removed)
                    if changes.from_scratch or documents.sentences[gone].sum() > _MOST_ERASED:
                        return
                    self._erase(
                        self._kind().loaded(saved), documents, gone, snapshot.Erasure(saved.names, packed)
                    )
                    snapshot.write(file, saved, packed, documents, self._kind().layout)
                self._share(draft)
                draft.replace(path)
                self.was_deleted = False
                return
            except FileNotFoundError:
                continue
            except OSError:
                return  # a full disk or a read-only folder only makes the next start slower
            finally:
                with suppress(OSError):
                    draft.unlink()

    def scrub(self, head: Head | None, own: "Snapshot | None") -> bool:
        """Erase what has been removed, or else delete the file; False if neither could be done.

        `own` is this process's mapping, which is left as it was, so that its readers need not start again.
        """
        if not (path := self.path(head)):
            return True
        with self._scrubbing:
            are_gone = self._delete_drafts(path, 0)
            with suppress(OSError, NotFoundError, StoreError):  # the whole memory may have been dropped
                for _ in range(_TRIES):
                    if (is_erased := self._erased(path, own)) is not None:
                        break
                if is_erased:
                    return are_gone
            return self.delete(path) and are_gone

    def delete(self, path: Path) -> bool:
        """Windows deletes no file that a process has mapped, but lets it be overwritten."""
        from distgraph.arrays.locking import writing

        try:
            path.unlink()
        except FileNotFoundError:
            return True
        except OSError:
            try:
                with writing(path) as file:
                    _fill_with_zeros(file)
            except OSError:
                return False
        self.was_deleted = True
        return True

    def _erased(self, path: Path, own: "Snapshot | None") -> bool | None:
        """Whether the file now holds no removed document; or None, if someone else changed it meanwhile."""
        if not os.access(path, os.F_OK):
            return True
        from distgraph.arrays.locking import writing
        from distgraph.arrays.snapshot import Erasure

        with self.opened(path) as copy:
            if not copy:
                return False
            known, since = self._scrubbed or (None, None)
            changes = self._store.changes(since if known == copy.version else copy.head)
            gone = copy.documents.held(changes.removed)
            if changes.from_scratch or copy.documents.sentences[gone].sum() > _MOST_ERASED:
                return False
            if len(gone):
                if copy.layout != self._kind().layout:
                    return False
                own = own if own and own.identity == copy.identity and own.is_intact() else None
                copy.names = own.names if own else []
                state = self._kind().loaded(saved := copy.saved())
                self._erase(state, copy.documents, gone, erasure := Erasure(saved.names, copy.packed))
        if len(gone):
            with writing(path) as file:
                if not (copy.is_of(os.fstat(file.fileno())) and copy.is_intact()):
                    return None
                copy.write_back(erasure, file, own)
        self._scrubbed = copy.version, changes.head
        return True

    def _erase(self, state: S, documents: "Documents", gone: "Offsets", erasure: "Erasure") -> None:
        if len(gone):
            self._kind().erase(state, documents.keys[gone].tolist(), erasure)
            erasure.overwrite(documents.sentences, gone, 0)

    def _share(self, path: Path) -> None:
        """Let those read it who may read the store, and nobody else."""
        with suppress(OSError):
            model, own = self._store.ownership(), path.stat()
            if not model or os.name != "posix":
                return
            for user in (model.st_uid, -1):  # only root may give a file away
                if (own.st_gid != model.st_gid) or (user not in (-1, own.st_uid) and not os.geteuid()):
                    with suppress(OSError):
                        os.chown(path, user, model.st_gid)
                        own = path.stat()
            mode = model.st_mode & (0o666 if own.st_gid == model.st_gid else 0o606) | 0o600
            if stat.S_IMODE(own.st_mode) != mode:
                path.chmod(mode)

    def _delete_drafts(self, path: Path, older_than: float) -> bool:
        are_gone = True
        for draft in path.parent.glob(f"{glob.escape(path.name)}.*.draft"):
            try:
                if not older_than or time.time() - draft.stat().st_ctime > older_than:
                    draft.unlink()
            except OSError as error:
                are_gone &= isinstance(error, FileNotFoundError)
        return are_gone


def _fill_with_zeros(file: IO[bytes]) -> None:
    size = os.fstat(file.fileno()).st_size
    for start in range(0, size, 1 << 24):
        file.write(bytes(min(1 << 24, size - start)))
    file.flush()
    os.fsync(file.fileno())
