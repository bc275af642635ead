"""The tables of format 2, and how documents are read from them and added to them.

Users' text stands only in `headers` and `parts`. Those grow at their ends and never change a row's size, for the
reason that `erasing` gives. `catalogue` holds only numbers, and says which of their rows count.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from typing import Any

from distgraph.changes import Block
from distgraph.stores.base import Located, Record, located
from distgraph.stores.packing import Packed, groups, pack, unpack
from distgraph.stores.sqlite.database import BadRow
from distgraph_ingest.document import Header, Passage

# A part's `number` is its document's key times this, plus the position of its first sentence.
SPAN = 1 << 32
PART_SIZE = 8000  # characters: quoting a sentence reads its whole part
ROWS = 30  # parts that are read at a time

_FIELDS = 40  # characters that a passage takes besides its text
_BLOCK_SIZE = 1 << 20  # characters of trees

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
    "parts": """(
        number INTEGER PRIMARY KEY, last_position INTEGER NOT NULL,
        paragraphs TEXT NOT NULL, trees TEXT NOT NULL, trees_checksum TEXT NOT NULL,
        passages TEXT NOT NULL, checksum TEXT NOT NULL)""",
}
LIVE_HEADERS = "catalogue c LEFT JOIN headers h ON h.number = c.header"  # so that a lost one is noticed
LIVE_PARTS = f"catalogue c CROSS JOIN parts p ON p.number BETWEEN c.key * {SPAN} AND (c.key + 1) * {SPAN} - 1"

_RECORDS = f"SELECT c.*, h.* FROM {LIVE_HEADERS}"


def install(db: sqlite3.Connection) -> None:
    for statement in (*CATALOGUE, *(f"CREATE TABLE {name} {columns}" for name, columns in OF_TEXT.items())):
        db.execute(statement)


def packed_parts(passages: Iterable[Passage]) -> Iterator[Packed]:
    """What `insert` takes."""
    return map(pack, groups(passages, lambda passage: len(passage.text) + _FIELDS, PART_SIZE))


def insert(db: sqlite3.Connection, header: Header, parts: Iterable[Packed], key: int | None = None) -> int:
    """Add a document, unless it has no passage. Returns its number of sentences."""
    sentences = last = 0
    for packed in parts:
        if not sentences:
            key = db.execute("INSERT INTO catalogue VALUES (?, 0, 0, 0, 0, '')", (key,)).lastrowid
        assert key
        last = max(last, packed.last_position)
        counted = _summed((key * SPAN + sentences + 1, last, json.dumps(packed.paragraphs), packed.trees))
        db.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?)", (*counted, *_summed([packed.passages])))
        sentences += len(packed.paragraphs)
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


def by_key(db: sqlite3.Connection, key: int) -> Record | None:
    return next(map(_record, db.execute(f"{_RECORDS} WHERE c.key = ?", (key,))), None)


def key_of(db: sqlite3.Connection, id: str) -> int | None:
    """Unlike `find`, this also finds a document whose header is damaged, so that it can be forgotten."""
    query = f"SELECT c.key FROM {LIVE_HEADERS} WHERE c.handle = ? AND h.id = ?"
    found = db.execute(query, (handle(id), id)).fetchone()
    return int(found[0]) if found else None


def passages(db: sqlite3.Connection, key: int, first: int, after: int) -> tuple[int, list[Passage]] | None:
    """Some passages from the sentence `first` on, and the sentence that they start with; None if it is gone."""
    if not db.execute("SELECT 1 FROM catalogue WHERE key = ?", (key,)).fetchone():
        return None
    query = "SELECT * FROM parts WHERE number BETWEEN ? AND ? AND last_position >= ? ORDER BY number LIMIT ?"
    rows = db.execute(query, (key * SPAN + first, (key + 1) * SPAN - 1, after, ROWS)).fetchall()
    start = rows[0][0] if rows and after else key * SPAN + first
    return start % SPAN, [passage for row in _consecutive(rows, start) for passage in _unpacked(row)]


def locate(db: sqlite3.Connection, key: int, position: int) -> Located | None:
    record = by_key(db, key)
    query = "SELECT * FROM parts WHERE number BETWEEN ? AND ? ORDER BY number DESC LIMIT 1"
    row = record and db.execute(query, (key * SPAN, key * SPAN + position)).fetchone()
    return located(record, _unpacked(row), row[0] % SPAN, position) if record and row else None


def texts(db: sqlite3.Connection, after: int) -> Iterator[tuple[int, int, str]]:
    """The number, key and text of some parts that follow the one with a number. What is erased is a blob."""
    query = "SELECT * FROM parts WHERE number > ? AND typeof(trees) = 'text' ORDER BY number LIMIT ?"
    for row in db.execute(query, (after, 10 * ROWS)):
        yield row[0], row[0] // SPAN, "\n".join([passage.text for passage in _unpacked(row)])


def sizes(db: sqlite3.Connection, after_key: int) -> dict[int, int]:
    rows = db.execute("SELECT key, sentences FROM catalogue WHERE key > ? ORDER BY key", (after_key,))
    return {int(key): int(sentences) for key, sentences in rows}


def block(db: sqlite3.Connection, key: int, position: int, last_key: int) -> Block | None:
    """Some sentences, from a position of one document on, or else from the start of the next."""
    # A migration may have moved the parts' bounds, so the first may begin before the position.
    first = "SELECT max(number) FROM parts WHERE number BETWEEN ? AND ?"
    start = db.execute(first, (key * SPAN, key * SPAN + position)).fetchone()[0] or key * SPAN
    query = f"""SELECT number, last_position, paragraphs, trees, trees_checksum FROM catalogue c CROSS JOIN parts p
                ON p.number BETWEEN max(c.key * {SPAN}, ?) AND (c.key + 1) * {SPAN} - 1
                WHERE c.key BETWEEN ? AND ? ORDER BY c.key, p.number"""
    with closing(db.execute(query, (start, key, last_key))) as found:
        rows = next(
            groups(_consecutive(map(_verified, found), start), lambda row: len(row[3]), _BLOCK_SIZE), []
        )
    documents: list[int] = []
    paragraphs: list[int] = []
    for row in rows:
        paragraphs += json.loads(row[2])
        documents += [row[0] // SPAN] * (len(paragraphs) - len(documents))
    known = max(key * SPAN + position - rows[0][0], 0) if rows else 0
    trees = "\n".join([row[3] for row in rows]).split("\n", known)[-1]
    return Block(documents[known:], paragraphs[known:], trees) if documents[known:] else None


def _record(row: Sequence[Any]) -> Record:
    key, _, _, sentences, last, _ = _verified(row[:6])
    return Record(key, sentences, last, Header._make(_verified(row[7:], f'the document "{row[7]}"')[:-1]))


def _unpacked(row: Sequence[Any]) -> Iterator[Passage]:
    return unpack(_verified(row[5:])[0], _verified(row[:5])[3])


def _summed(values: Sequence[Any]) -> tuple[Any, ...]:
    return (*values, _checksum(values))


def _verified(row: Sequence[Any], what: str = "a row") -> Sequence[Any]:
    """SQLite itself does not notice a changed byte, and a changed tree would give wrong scores."""
    if row[-1] != _checksum(row[:-1]):
        raise BadRow(f"{what} does not match its checksum")
    return row


def _consecutive(rows: Iterable[Sequence[Any]], expected: int) -> Iterator[Sequence[Any]]:
    """Parts, each of which must go on from the last or begin a later document.

    A damaged page can give one whole row in place of another, which no checksum shows.
    """
    for row in rows:
        if row[0] != expected and not (row[0] > expected and row[0] % SPAN == 1):
            raise BadRow("some of its sentences are missing")
        expected = row[0] + row[3].count("\n") + 1
        yield row


def _checksum(values: Sequence[Any]) -> str:
    return f"{zlib.crc32(chr(0).join(map(str, values)).encode()):08x}"
