"""Where a memory is kept."""

import os
import re

from distgraph.errors import InputError
from distgraph.stores.base import Store
from distgraph.stores.sqlite.database import Transient
from distgraph.stores.sqlite.file import SqliteFile
from distgraph.stores.sqlite.store import SqliteStore

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+)://", re.IGNORECASE)


def open_store(db: str | os.PathLike[str], name: str | None = None) -> Store:
    """The store at a file's path or a Neo4j address. Nothing is read or created yet."""
    if isinstance(db, str) and (scheme := _SCHEME.match(db)):
        if scheme[1].lower().partition("+")[0] not in ("neo4j", "bolt"):
            raise InputError(
                f"a memory cannot be kept at a {scheme[0]} address; "
                "give a file's path, or a neo4j://, neo4j+s:// or bolt:// address"
            )
        from distgraph.stores.neo4j import Neo4jStore  # the driver is slow to import

        return Neo4jStore(db, name)
    if name is not None:
        raise InputError(
            f'the name "{name}" picks one of the memories on a Neo4j server, but {os.fspath(db)} is a file, '
            "which holds one. Leave the name out, or use another file."
        )
    return SqliteStore(Transient() if db == Transient.address else SqliteFile(os.fspath(db)))
