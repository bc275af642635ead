"""How a store describes its state, and what has changed. This is all that stores and arrays know of each other."""

from collections.abc import Iterable, Mapping, Sequence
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


def block_of(passages: Iterable[tuple[int, int, str]]) -> Block:
    """From each passage's document key, paragraph and trees."""
    documents: list[int] = []
    paragraphs: list[int] = []
    all_trees = []
    for key, paragraph, trees in passages:
        size = trees.count("\n") + 1
        documents += [key] * size
        paragraphs += [paragraph] * size
        all_trees.append(trees)
    return Block(documents, paragraphs, "\n".join(all_trees))


class Changes(NamedTuple):
    """What turns one state into `head`.

    A document key is a number that is never used twice. `removed` may hold keys that the reader never saw.
    `added` holds whole documents that are still there, each with its sentences together and in order.
    If `from_scratch`, the earlier state is not in the log and `added` is everything.
    """

    head: Head
    from_scratch: bool
    removed: list[int]
    added: list[Block]
