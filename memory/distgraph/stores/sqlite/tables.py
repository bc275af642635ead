"""The tables of format 2, and how documents are read from them and added to them.

Users' text stands only in `headers` and `passages`. Those grow at their ends and never change a row's size, for the
reason that `erasing` gives. `catalogue` holds only numbers, and says which of their rows count.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import islice
from typing import Any

from distgraph.changes import Block, block_of
from distgraph.stores.base import Quote, Record, quoted
from distgraph.stores.sqlite.database import BadRow
from distgraph_ingest.document import Header, Passage

# A passage's `number` is its document's key times this, plus the position of its first sentence.
SPAN = 1 << 32
ROWS = 2000  # passages that are read at a time

CATALOGUE = (
    """CREATE TABLE catalogue (
        key INTEGER PRIMARY KEY AUTOINCREMENT, handle INTEGER NOT NULL, header INTEGER NOT NULL,
        sentences INTEGER NOT NULL, passages INTEGER NOT NULL, checksum TEXT NOT NULL)""",
    "CREATE INDEX handles ON catalogue (handle)",
    "CREATE TABLE erased (bytes INTEGER NOT NULL)",
    "INSERT INTO erased VALUES (0)",
)
OF_TEXT = {
    "headers": """(
        number INTEGER PRIMARY KEY, id TEXT NOT NULL, format TEXT NOT NULL, title TEXT, metadata TEXT NOT NULL,
        path TEXT, row INTEGER NOT NULL, added TEXT, parser TEXT NOT NULL, digest TEXT NOT NULL,
        content TEXT NOT NULL, checksum TEXT NOT NULL)""",
    "passages": """(
        number INTEGER PRIMARY KEY, position INTEGER NOT NULL, paragraph INTEGER NOT NULL, line INTEGER NOT NULL,
        kind TEXT NOT NULL, headings TEXT NOT NULL, text TEXT NOT NULL, spans TEXT NOT NULL, trees TEXT NOT NULL,
        checksum TEXT NOT NULL)""",
}
LIVE_HEADERS = "catalogue c LEFT JOIN headers h ON h.number = c.header"  # so that a lost one is noticed
LIVE_PASSAGES = (
    f"catalogue c CROSS JOIN passages p ON p.number BETWEEN c.key * {SPAN} AND (c.key + 1) * {SPAN} - 1"
)

_RECORDS = f"SELECT c.*, h.* FROM {LIVE_HEADERS}"


def install(db: sqlite3.Connection) -> None:
    for statement in (*CATALOGUE, *(f"CREATE TABLE {name} {columns}" for name, columns in OF_TEXT.items())):
        db.execute(statement)


def insert(
    db: sqlite3.Connection, header: Header, parts: Iterable[list[Passage]], key: int | None = None
) -> int:
    """Add a document, unless it has no passage. Returns its number of sentences."""
    sentences = last = 0
    for part in filter(None, parts):
        if not sentences:
            key = db.execute("INSERT INTO catalogue VALUES (?, 0, 0, 0, 0, '')", (key,)).lastrowid
        assert key
        rows = []
        for position, paragraph, line, kind, headings, text, spans, trees in part:
            number = key * SPAN + sentences + 1
            rows.append(
                _summed((number, position, paragraph, line, kind, "\n".join(headings), text, spans, trees))
            )
            sentences, last = sentences + trees.count("\n") + 1, position or last
        db.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    if key and sentences:
        enter(db, Record(key, sentences, last, header))
    return sentences


def enter(db: sqlite3.Connection, record: Record) -> None:
    """Add a document's header, and make the catalogue point to it."""
    key, sentences, last, header = record
    added = db.execute("INSERT INTO headers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", _summed(header))
    entry = _summed((key, handle(header.id), added.lastrowid, sentences, last))
    db.execute("REPLACE INTO catalogue VALUES (?, ?, ?, ?, ?, ?)", entry)


def handle(id: str) -> int:
    """Finds a document by its id. An index of the ids themselves would keep copies of them."""
    return int.from_bytes(blake2b(id.encode(errors="surrogatepass"), digest_size=3).digest())


def count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM catalogue").fetchone()[0])


def records(db: sqlite3.Connection, offset: int, limit: int) -> list[Record]:
    return list(map(_record, db.execute(f"{_RECORDS} ORDER BY h.id LIMIT ? OFFSET ?", (limit, offset))))


def find(db: sqlite3.Connection, id: str) -> Record | None:
    rows = db.execute(f"{_RECORDS} WHERE c.handle = ?", (handle(id),))
    return next((record for record in map(_record, rows) if record.header.id == id), None)


def key_of(db: sqlite3.Connection, id: str) -> int | None:
    """Unlike `find`, this also finds a document whose header is damaged, so that it can be forgotten."""
    query = f"SELECT c.key FROM {LIVE_HEADERS} WHERE c.handle = ? AND h.id = ?"
    found = db.execute(query, (handle(id), id)).fetchone()
    return int(found[0]) if found else None


def passages(db: sqlite3.Connection, key: int, first: int, after: int) -> tuple[int, list[Passage]] | None:
    """Some passages from the sentence `first` on, and the sentence that they start with; None if it is gone."""
    if not db.execute("SELECT 1 FROM catalogue WHERE key = ?", (key,)).fetchone():
        return None
    start, end = key * SPAN + first, (key + 1) * SPAN - 1
    if after:
        query = "SELECT number FROM passages WHERE number BETWEEN ? AND ? AND position > ? ORDER BY number"
        (start,) = db.execute(query, (start, end, after)).fetchone() or (end,)
    query = "SELECT * FROM passages WHERE number BETWEEN ? AND ? ORDER BY number LIMIT ?"
    return start % SPAN, list(map(_passage, _consecutive(db.execute(query, (start, end, ROWS)), start)))


def quote(db: sqlite3.Connection, key: int, position: int) -> Quote | None:
    record = db.execute(f"{_RECORDS} WHERE c.key = ?", (key,)).fetchone()
    query = "SELECT * FROM passages WHERE number BETWEEN ? AND ? ORDER BY number DESC LIMIT 1"
    row = record and db.execute(query, (key * SPAN, key * SPAN + position)).fetchone()
    return quoted(_record(record).header.id, [_passage(row)], row[0] % SPAN, position) if row else None


def texts(db: sqlite3.Connection, after: int) -> Iterable[tuple[int, int, str]]:
    """The number, key and text of the passages that follow the one with a number."""
    query = f"""SELECT number, number / {SPAN}, text FROM passages
                WHERE number > ? AND typeof(text) = 'text' ORDER BY number LIMIT ?"""  # what is erased is a blob
    return db.execute(query, (after, ROWS))


def blocks(db: sqlite3.Connection, after_key: int) -> Iterator[Block]:
    (expected,) = db.execute("SELECT total(sentences) FROM catalogue WHERE key > ?", (after_key,)).fetchone()
    rows = db.execute(
        f"SELECT p.* FROM {LIVE_PASSAGES} WHERE c.key > ? ORDER BY c.key, p.number", (after_key,)
    )
    checked = _consecutive(map(_verified, rows), 0)
    while batch := list(islice(checked, ROWS)):
        block = block_of((row[0] // SPAN, row[2], row[8]) for row in batch)
        expected -= len(block.documents)
        yield block
    if expected:
        raise BadRow("some of its sentences are missing")


def _record(row: Sequence[Any]) -> Record:
    key, _, _, sentences, last, _ = _verified(row[:6])
    return Record(key, sentences, last, Header._make(_verified(row[7:], f'the document "{row[7]}"')[:-1]))


def _passage(row: Sequence[Any]) -> Passage:
    _, position, paragraph, line, kind, headings, text, spans, trees, _ = _verified(row)
    return Passage(
        position, paragraph, line, kind, tuple(headings.split("\n")) if headings else (), text, spans, trees
    )


def _summed(values: Sequence[Any]) -> tuple[Any, ...]:
    return (*values, _checksum(values))


def _verified(row: Sequence[Any], what: str = "a row") -> Sequence[Any]:
    """SQLite itself does not notice a changed byte, and a changed tree would give wrong scores."""
    if row[-1] != _checksum(row[:-1]):
        raise BadRow(f"{what} does not match its checksum")
    return row


def _consecutive(rows: Iterable[Sequence[Any]], expected: int) -> Iterator[Sequence[Any]]:
    """Passages, each of which must go on from the last or begin a later document.

    A damaged page can give one whole row in place of another, which no checksum shows.
    """
    for row in rows:
        if row[0] != expected and not (row[0] > expected and row[0] % SPAN == 1):
            raise BadRow("some of its sentences are missing")
        expected = row[0] + row[8].count("\n") + 1
        yield row


def _checksum(values: Sequence[Any]) -> str:
    return f"{zlib.crc32(chr(0).join(map(str, values)).encode()):08x}"
