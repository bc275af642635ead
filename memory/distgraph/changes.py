"""How a store describes its state, and what has changed. This is all that stores and arrays know of each other."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Head(NamedTuple):
    """A state of a store. `token` is drawn anew by every commit, so a restored backup cannot pass for it."""

    identity: str
    version: int
    token: str
    settings: Mapping[str, Any]


class Block(NamedTuple):
    """Consecutive sentences, as columns: each one's document key and paragraph, and their trees, one a line."""

    documents: Sequence[int]
    paragraphs: Sequence[int]
    trees: str


class Changes(NamedTuple):
    """What turns one state into `head`.

    A document key is a number that is never used twice. `removed` may hold keys that the reader never saw.
    `added` has the number of sentences of each new document that is still there, in order of key.
    If `from_scratch`, the earlier state is not in the log and `added` is everything. `moved` holds the keys of
    documents that have been given another id.
    """

    head: Head
    from_scratch: bool
    removed: list[int]
    added: dict[int, int]
    moved: Sequence[int] = ()

    @classmethod
    def logged(cls, head: Head, from_scratch: bool, keys: Sequence[int], added: dict[int, int]) -> "Changes":
        """A log lists the key of a removed document, and the negated key of a moved one."""
        return cls(
            head, from_scratch, [key for key in keys if key > 0], added, [-key for key in keys if key < 0]
        )
