"""Describe a kind of arrays to the follower, which keeps them in step with a store."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

from distgraph.arrays.snapshot import Saved
from distgraph.changes import Changes, Head

_PACKAGE = Path(__file__).parents[1]


class State(Protocol):
    """One state of a memory, which never changes."""

    @property
    def head(self) -> Head: ...

    @property
    def size(self) -> int:
        """How many symbols or words it was built from."""

    @property
    def drift(self) -> int:
        """How many have been added or removed since."""

    @property
    def is_intact(self) -> Callable[[], bool]: ...


S = TypeVar("S", bound=State)


class Kind(NamedTuple, Generic[S]):
    """`advance` gives None where building anew would be better. Only a state with no drift is `saved`."""

    build: Callable[[Changes], S]
    advance: Callable[[S, Changes], S | None]
    saved: Callable[[S], Saved]
    loaded: Callable[[Saved], S]
    layout: str


def layout_of(patterns: str, *facts: object) -> str:
    """A name that changes with the code that counts some arrays, and with whatever else decides their meaning."""
    files = sorted(path for pattern in patterns.split() for path in _PACKAGE.glob(pattern))
    code = b"".join(path.read_bytes() for path in files)
    return hashlib.sha256(code + repr(facts).encode()).hexdigest()[:16]
