"""A memory's identity and settings, and its log of commits. These are the same in every format."""

import json
import secrets
import sqlite3
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from distgraph.changes import Head
from distgraph.settings import Settings
from distgraph.stores import base
from distgraph.stores.base import Announce
from distgraph.stores.sqlite.database import BadRow

_SCHEMA = (
    "CREATE TABLE memory (identity TEXT NOT NULL, settings TEXT NOT NULL)",
    # Keys only grow, so the newest key at a commit says which documents came after it.
    """CREATE TABLE log (
        version INTEGER PRIMARY KEY, token TEXT NOT NULL, newest INTEGER NOT NULL, removed TEXT NOT NULL)""",
)


def install(db: sqlite3.Connection, settings: Mapping[str, Any]) -> None:
    for statement in _SCHEMA:
        db.execute(statement)
    db.execute("INSERT INTO memory VALUES (?, ?)", (secrets.token_hex(16), json.dumps(settings)))
    db.execute("INSERT INTO log VALUES (1, ?, 0, '[]')", (secrets.token_hex(16),))


def head(db: sqlite3.Connection) -> Head:
    try:
        identity, settings = db.execute("SELECT identity, settings FROM memory").fetchone()
        version, token = db.execute("SELECT version, token FROM log ORDER BY version DESC LIMIT 1").fetchone()
        return Head(identity, version, token, _checked(settings))
    except (TypeError, ValueError) as error:
        raise BadRow("its settings or its log cannot be read") from error


@lru_cache(maxsize=64)
def _checked(settings: str) -> Mapping[str, Any]:
    Settings(**(stored := dict(json.loads(settings))))
    return stored


def append(db: sqlite3.Connection, removed: list[int], announce: Announce) -> None:
    before, token = head(db), secrets.token_hex(16)
    entry = (before.version + 1, token, json.dumps(removed))
    db.execute("INSERT INTO log VALUES (?, ?, (SELECT coalesce(max(key), 0) FROM catalogue), ?)", entry)
    db.execute("DELETE FROM log WHERE version <= ?", (before.version - base.LOG_LENGTH,))
    announce(before.token, token)


def holds(db: sqlite3.Connection, state: Head) -> bool:
    query = "SELECT 1 FROM log WHERE version = ? AND token = ?"
    return bool(db.execute(query, (state.version, state.token)).fetchone())


def since(db: sqlite3.Connection, state: Head | None) -> tuple[int, list[int]] | None:
    """The newest key of a state, and the keys removed after it; or None, if it is not in the log."""
    query = "SELECT newest FROM log WHERE version = ? AND token = ?"
    if not (state and (row := db.execute(query, (state.version, state.token)).fetchone())):
        return None
    later = db.execute("SELECT removed FROM log WHERE version > ? AND removed != '[]'", (state.version,))
    try:
        return row[0], [int(key) for (keys,) in later for key in json.loads(keys)]
    except (TypeError, ValueError):  # a damaged entry; everything is read instead
        return None
