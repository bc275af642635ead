"""Describe a kind of arrays to the follower, which keeps them in step with a store."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from distgraph.arrays.snapshot import Erasure, Saved
from distgraph.arrays.spill import Spill
from distgraph.changes import Block, Changes

S = TypeVar("S")  # one state of a memory, which never changes

_PACKAGE = Path(__file__).parents[1]


class Kind(NamedTuple, Generic[S]):
    """The blocks are the trees of what was added. They are read from the store only if they are asked for."""

    build: Callable[[Changes, Iterable[Block], Spill], S]
    advance: Callable[[S, Changes, Iterable[Block]], S | None]  # None, if it must be built anew
    saved: Callable[[S], Saved]  # of a state that has just been built
    loaded: Callable[[Saved], S]
    erase: Callable[[S, Collection[int], Erasure], None]  # takes documents out of one that nobody reads
    layout: str


def layout_of(patterns: str, *facts: object) -> str:
    """A name that changes with the code that counts some arrays, and with whatever else decides their meaning."""
    files = sorted(path for pattern in patterns.split() for path in _PACKAGE.glob(pattern))
    code = b"".join(path.read_bytes() for path in files)
    return hashlib.sha256(code + repr(facts).encode()).hexdigest()[:16]
