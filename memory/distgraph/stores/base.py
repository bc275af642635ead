"""What a store must do. It keeps documents with their trees; every count is a sum over those trees."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from distgraph.changes import Block, Changes, Head
from distgraph.errors import InputError, NotFoundError, StoreError
from distgraph.results.documents import Outcome, Status
from distgraph_ingest.document import Analysed, Header, Passage, Streamed

T = TypeVar("T")

USUAL_PERMISSIONS = 0o644  # of a file that SQLite makes
FORMAT_VERSION = 2
LOG_LENGTH = 10_000  # commits that a reader may fall behind before it has to reload

SUFFIXES = "", "-recall"  # of the files of each kind of arrays

_OF_ARRAYS = re.compile(rf"({'|'.join(SUFFIXES)})(\.\w+\.draft)?")

# Called just before a commit, with the token of the state before it and that of the state after.
Announce = Callable[[str, str], None]


def unannounced(before: str, after: str) -> None:
    """For a writer that has no readers of its own."""


class Record(NamedTuple):
    """One version of a stored document. Its `key` is never used again. Format 1 did not count `passages`."""

    key: int
    sentences: int
    passages: int | None
    header: Header


class Move(NamedTuple):
    """A document, and the id and path that it is to have."""

    record: Record
    id: str
    path: str | None

    @property
    def header(self) -> Header:
        return self.record.header._replace(id=self.id, path=self.path)


@dataclass(frozen=True)
class Quote:
    """A stored sentence. `position` counts sentences from 1; `line` is where its paragraph starts."""

    document: str
    position: int
    line: int
    text: str
    passage: int


class Located(NamedTuple):
    """The passage that holds a sentence, and the position of the passage's own first sentence."""

    record: Record
    passage: Passage
    first: int


class GoneError(StoreError):
    """A document was replaced or forgotten while it was being read."""

    def __str__(self) -> str:
        return f'"{self.args[0]}" was replaced or forgotten while it was being read; try again'


class Store(Protocol):
    """Safe to share between threads, and beside other processes that use the same address.

    Opening one touches nothing. Until `create` or `fill` is called, `head` is None and other calls are not made.
    One of an earlier format is read as it is, and any write first brings it up to date.
    """

    address: str  # for messages; it never holds credentials

    def head(self) -> Head | None:
        """The last published state. Every query asks, so this must be quick."""

    def create(self, settings: Mapping[str, Any]) -> Head:
        """Start a memory, unless one is there already. The head has whichever settings came first."""

    def put(self, documents: Sequence[Analysed], announce: Announce = unannounced) -> list[Outcome]:
        """Publish small documents with distinct ids, each whole or not at all, by the rule of `status`."""

    def put_streamed(self, document: Streamed, announce: Announce = unannounced) -> Outcome:
        """The same for one of any size. Nobody else is held up while its next part is awaited."""

    def fill(self, settings: Mapping[str, Any], documents: Iterable[Streamed], mode: int) -> list[Outcome]:
        """Make a memory of these documents, where there is none or an empty one. It gets all of them, or none.

        A new file gets no more permissions than `mode`.
        """

    def move(self, moves: Sequence[Move], announce: Announce = unannounced) -> list[Move]:
        """Give documents other ids. One that has changed, or whose new id is taken, is left out of the result."""

    def forget(self, ids: Sequence[str], announce: Announce = unannounced) -> None:
        """Remove documents, or raise `missing` and remove none."""

    def drop(self) -> bool:
        """Remove the whole memory, or what a stopped drop left of it. False if there was nothing."""

    def erase(self) -> str | None:
        """Finish overwriting what has been removed, or say what prevents that."""

    def changes(self, since: Head | None) -> Changes:
        """What has been published since a state, which may be another store's."""

    def trees(self, changes: Changes) -> Iterator[Block]:
        """Those of the documents that were added, in order, a bounded number at a time.

        Nothing is held between the blocks, so a document that goes meanwhile may be cut short or left out.
        """

    def records(self, offset: int = 0, limit: int | None = None) -> list[Record]:
        """Documents in order of id. With no limit, they are those of one state."""

    def count(self) -> int:
        """How many documents there are."""

    def find(self, ids: Sequence[str]) -> dict[str, Record]:
        """Those of these documents that exist."""

    def by_key(self, keys: Sequence[int]) -> dict[int, Record]:
        """Those of these versions of documents that still exist."""

    def openings(self, keys: Sequence[int]) -> dict[int, list[Passage]]:
        """The first passages of many documents at once. Most are short, so that is all of them. Any may be left out."""

    def passages(self, record: Record, after: int = 0) -> Iterator[list[Passage]]:
        """A document's passages, in parts of bounded size; those up to the position `after` may be left out.

        Nothing is held between the parts, so this can end in `GoneError`.
        """

    def locate(self, places: Sequence[tuple[int, int]]) -> list[Located | None]:
        """For each (document key, position of a sentence): its passage, or None where it has been forgotten."""

    def texts(self, keys: Sequence[int]) -> Iterator[tuple[int, str]]:
        """The text of those of these documents that are still there, in pieces, each with its key."""

    def holding_still(self, work: "Callable[[Store], T]") -> T:
        """Call `work` with a store in which nothing changes. Writers may have to wait for it."""

    def faults(self) -> list[str]:
        """What is wrong with the store's own structure. Its documents are checked by reading them."""

    def permissions(self) -> int:
        """The most that a copy's file should have."""

    def ownership(self) -> os.stat_result | None:
        """Of the store's file, if it has one. Saved arrays are shared as that is, and are otherwise private."""

    def cache_path(self, head: Head) -> Path | None:
        """Where a saved copy of the arrays belongs, if anywhere."""

    def close(self) -> None:
        """Release connections."""


def is_needless(old: Record | None, new: Analysed | Streamed) -> bool:
    """Whether a write is to be passed over: the store has that content, or no longer has what it was to replace."""
    digest = old.header.digest if old else None
    return digest == new.header.digest or (bool(new.replaces) and digest != new.replaces)


def unchanged(id: str, old: Record | None) -> Outcome:
    """The outcome of a needless write."""
    return Outcome(id, "unchanged", old.sentences if old else 0)


def status(old: Record | None, sentences: int) -> Status:
    """What any other write does. A document with no text is not kept, though it still replaces an old one."""
    return "replaced" if old else "added" if sentences else "empty"


def located(record: Record, passages: Iterable[Passage], first: int, position: int) -> Located | None:
    """Find the sentence at a position, in consecutive passages that start with the sentence `first`."""
    for passage in passages:
        if first <= position < (end := first + passage.size):
            return Located(record, passage, first)
        first = end
    return None


def quotes(store: Store, places: Sequence[tuple[int, int]]) -> list[Quote | None]:
    """The sentence at each (document key, position), or None where it has been forgotten."""
    return [
        found
        and Quote(
            found.record.header.id,
            position,
            *found.passage.sentences()[position - found.first][:2],
            found.passage.position,
        )
        for (_, position), found in zip(places, store.locate(places), strict=True)
    ]


def delete_beside(path: Path) -> None:
    """Delete saved arrays of every kind, and their drafts. `path` is what `cache_path` gives."""
    for own in path.parent.glob(f"{glob.escape(path.name)}*"):
        if _OF_ARRAYS.fullmatch(own.name.removeprefix(path.name)):
            own.unlink(missing_ok=True)


def addressed(db: str, name: str) -> str:
    """What messages call a named memory."""
    return f'{db} (memory "{name}")'


def dropped(address: str) -> NotFoundError:
    """The error for work that a drop overtook."""
    return NotFoundError(f"{address} has just been dropped")


def missing(ids: Sequence[str]) -> NotFoundError:
    """The error for ids that name no document."""
    return NotFoundError("no document has the id " + " or ".join(f'"{id}"' for id in ids[:10]))


def not_empty(address: str) -> InputError:
    """The error for a `fill` of a memory that is in use."""
    return InputError(f"{address} already holds documents; copy into an empty memory")


def check_format(address: str, version: int) -> None:
    """Refuse a store that a later release wrote."""
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{address} has format version {version}, and this distgraph reads up to {FORMAT_VERSION}. "
            "It was left untouched; upgrade distgraph to open it."
        )
