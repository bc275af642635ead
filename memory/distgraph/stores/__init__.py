"""Where a memory is kept."""

import os
import re
from contextlib import closing
from typing import TYPE_CHECKING, cast

from distgraph.errors import InputError
from distgraph.options import DEFAULT_NAME
from distgraph.stores.base import Store
from distgraph.stores.sqlite import named
from distgraph.stores.sqlite.database import Transient
from distgraph.stores.sqlite.file import SqliteFile
from distgraph.stores.sqlite.store import SqliteStore

if TYPE_CHECKING:
    from distgraph.stores.neo4j import Neo4jStore

_LONGEST_NAME = 100
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+)://", re.IGNORECASE)


def open_store(db: str | os.PathLike[str], name: str | None = None) -> Store:
    """The store at a file's path or a Neo4j address. Nothing is read or created yet."""
    name = checked_name(name)
    if _is_a_server(db):
        from distgraph.stores.neo4j import Neo4jStore  # the driver is slow to import

        return Neo4jStore(os.fspath(db), name)
    if db == Transient.address:
        if name != DEFAULT_NAME:
            raise InputError("a memory at :memory: stands alone, and has no name; keep named ones in a file")
        return SqliteStore(Transient())
    return SqliteStore(
        SqliteFile(os.fspath(db)) if name == DEFAULT_NAME else named.NamedFile(os.fspath(db), name)
    )


def checked_name(name: str | None) -> str:
    name = DEFAULT_NAME if name is None else name
    if not (isinstance(name, str) and 0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise InputError(f"a memory's name must be 1 to {_LONGEST_NAME} printable characters")
    return name


def names_at(db: str | os.PathLike[str]) -> list[str]:
    """Those of the memories that are there, in order."""
    with closing(store := open_store(db)):
        if not isinstance(store, SqliteStore):
            return sorted(cast("Neo4jStore", store).names())
        return sorted(named.names(os.fspath(db)) + [DEFAULT_NAME] * bool(store.head()))


def _is_a_server(db: str | os.PathLike[str]) -> bool:
    if not (isinstance(db, str) and (scheme := _SCHEME.match(db))):
        return False
    if scheme[1].lower().partition("+")[0] not in ("neo4j", "bolt"):
        raise InputError(
            f"a memory cannot be kept at a {scheme[0]} address; "
            "give a file's path, or a neo4j://, neo4j+s:// or bolt:// address"
        )
    return True
