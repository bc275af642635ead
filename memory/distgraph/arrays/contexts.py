"""Count the company that words keep, for the `association` measure."""

from collections.abc import Iterator

from distgraph.arrays.forest import Forest
from distgraph.arrays.rows import Counts

TABLES: tuple[str, ...] = ()


def count_contexts(forest: Forest) -> Iterator[tuple[str, Counts]]:
    """What these documents add to each of `TABLES`."""
    yield from ()
