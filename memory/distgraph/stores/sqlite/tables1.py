"""Read a file of format 1 through the same functions as `tables` has, and migrate it.

documents (key, id, sentences, parser, digest)
sentences (document, position, line, text, tree)
"""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice, starmap

from distgraph.changes import Block
from distgraph.stores import format1
from distgraph.stores.base import Located, Record
from distgraph.stores.sqlite import tables
from distgraph_ingest.document import Passage, Sentence

_ROWS = 2000  # that are read at a time
_RECORDS = "SELECT key, id, sentences, parser, digest FROM documents"


def count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM documents").fetchone()[0])


def records(db: sqlite3.Connection, offset: int, limit: int) -> list[Record]:
    return list(
        starmap(format1.record, db.execute(f"{_RECORDS} ORDER BY id LIMIT ? OFFSET ?", (limit, offset)))
    )


def find(db: sqlite3.Connection, id: str) -> Record | None:
    return next(starmap(format1.record, db.execute(f"{_RECORDS} WHERE id = ?", (id,))), None)


def by_key(db: sqlite3.Connection, key: int) -> Record | None:
    return next(starmap(format1.record, db.execute(f"{_RECORDS} WHERE key = ?", (key,))), None)


def passages(
    db: sqlite3.Connection, key: int, first: int, last_position: int
) -> tuple[int, list[Passage]] | None:
    """As in `tables`, but nothing is passed over, and positions go on from the last that the caller has had."""
    if not db.execute("SELECT 1 FROM documents WHERE key = ?", (key,)).fetchone():
        return None
    return first, list(islice(_passages(db, key, first, last_position), _ROWS))


def locate(db: sqlite3.Connection, key: int, position: int) -> Located | None:
    """The passage starts at that sentence, and its own position is not known."""
    record, passage = by_key(db, key), next(_passages(db, key, position, 0), None)
    return Located(record, passage, position) if record and passage and position > 0 else None


def texts(db: sqlite3.Connection, after: int) -> Iterable[tuple[int, int, str]]:
    query = f"""SELECT document * {tables.SPAN} + position, document, text FROM sentences
                WHERE (document, position) > (?, ?) ORDER BY document, position LIMIT ?"""
    return db.execute(query, (*divmod(after, tables.SPAN), _ROWS))


def sizes(db: sqlite3.Connection, after_key: int) -> dict[int, int]:
    return dict(db.execute("SELECT key, sentences FROM documents WHERE key > ? ORDER BY key", (after_key,)))


def block(db: sqlite3.Connection, key: int, position: int, last_key: int) -> Block | None:
    query = """SELECT document, line, tree FROM sentences WHERE (document, position) >= (?, ?) AND document <= ?
               ORDER BY document, position LIMIT ?"""
    if not (rows := db.execute(query, (key, position, last_key, _ROWS)).fetchall()):
        return None
    documents, paragraphs, trees = zip(*rows, strict=True)
    return Block(documents, paragraphs, "\n".join(trees))


def migrate(db: sqlite3.Connection) -> None:
    """Inside the caller's transaction. Keys and the log stay, so readers and saved arrays go on as they were."""
    tables.install(db)
    db.execute("UPDATE sqlite_sequence SET name = 'catalogue' WHERE name = 'documents'")
    for record in starmap(format1.record, db.execute(f"{_RECORDS} ORDER BY key").fetchall()):
        tables.insert(db, record.header, tables.packed_parts(_passages(db, record.key, 1, 0)), record.key)
    db.execute("DROP TABLE sentences")
    db.execute("DROP TABLE documents")


def _passages(db: sqlite3.Connection, key: int, first: int, last_position: int) -> Iterator[Passage]:
    query = "SELECT line, text, tree FROM sentences WHERE document = ? AND position >= ? ORDER BY position"
    return format1.passages(starmap(Sentence, db.execute(query, (key, first))), last_position)
