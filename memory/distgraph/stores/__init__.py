"""Where a memory is kept."""

import os

from distgraph.stores.base import Store
from distgraph.stores.sqlite import SqliteStore


def open_store(db: str | os.PathLike[str], name: str | None = None) -> Store:
    """The store at an address. Nothing is read or created yet."""
    return SqliteStore(db)
