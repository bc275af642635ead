"""What a store must do. It keeps documents as trees; every count is a sum over those trees."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from distgraph.changes import Changes, Head
from distgraph.errors import NotFoundError, StoreError
from distgraph.results.documents import Outcome, Status, StoredDocument
from distgraph_ingest.document import Analysed, Sentence

FORMAT_VERSION = 1
LOG_LENGTH = 10_000  # commits that a reader may fall behind before it has to reload


@dataclass(frozen=True)
class Quote:
    """A stored sentence. `position` counts sentences from 1; `line` is where its paragraph starts."""

    document: str
    position: int
    line: int
    text: str


class Store(Protocol):
    """Safe to share between threads, and beside other processes that use the same address.

    Opening one touches nothing. Until `create` is called, `head` is None and other calls are not made.
    """

    address: str  # for messages; it never holds credentials

    def head(self) -> Head | None:
        """The last published state. Every query asks, so this must be quick."""

    def create(self, settings: Mapping[str, Any]) -> Head:
        """Start a memory, unless one is there already. The head has whichever settings came first."""

    def put(self, documents: Sequence[Analysed]) -> list[Outcome]:
        """Publish documents with distinct ids, each whole or not at all, by the rule of `status`.

        No lock that stops other writers or readers may be held while waiting for a document's next part.
        """

    def forget(self, ids: Sequence[str]) -> None:
        """Remove documents, or raise `missing` and remove none."""

    def changes(self, since: Head | None) -> Changes:
        """What has been published since a state, which may be another store's."""

    def documents(self, offset: int = 0, limit: int | None = None) -> list[StoredDocument]:
        """Documents in order of id."""

    def find(self, ids: Sequence[str]) -> dict[str, StoredDocument]:
        """Those of these documents that exist."""

    def sentences(self, id: str) -> Iterator[list[Sentence]]:
        """One version of a document, in parts of bounded size. Raises `missing` if there is none."""

    def quotes(self, places: Sequence[tuple[int, int]]) -> list[Quote | None]:
        """The sentence at each (document key, position), or None where it has been forgotten."""

    def cache_path(self, head: Head) -> Path:
        """Where a saved copy of the arrays belongs."""

    def close(self) -> None:
        """Release connections."""


def status(old_digest: str | None, new_digest: str, sentences: int) -> Status:
    """What a write does. A document with no sentences is not kept, though it still replaces an old one."""
    if old_digest is None:
        return "added" if sentences else "empty"
    return "unchanged" if old_digest == new_digest else "replaced"


def missing(ids: Sequence[str]) -> NotFoundError:
    """The error for ids that name no document."""
    return NotFoundError("no document has the id " + " or ".join(f'"{id}"' for id in ids))


def check_format(address: str, version: int) -> None:
    """Refuse a store that a later release wrote."""
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{address} has format version {version}, and this distgraph reads up to {FORMAT_VERSION}. "
            "It was left untouched; upgrade distgraph to open it."
        )
