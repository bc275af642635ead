"""Remove a document so that no byte of it stays in the file, at the cost of that document.

`secure_delete` is not enough. A deletion makes SQLite move neighbouring rows between pages, which leaves stray copies
of those, and they outlive their own deletion. A row that is added at the end of a table, and only ever overwritten by
one of the same size, never moves. So text is overwritten with zeros where it stands, and once half of the file is
zeros, the rows that count are copied to new tables and the old ones dropped whole.
"""

import sqlite3

from distgraph.stores.sqlite.tables import LIVE_HEADERS, LIVE_PARTS, OF_TEXT, SPAN

WORTH_COMPACTING = 1 << 17  # bytes

_TEXT_COLUMNS = {
    "headers": (
        "id",
        "format",
        "title",
        "metadata",
        "path",
        "added",
        "parser",
        "digest",
        "content",
        "checksum",
    ),
    "parts": ("paragraphs", "trees", "trees_checksum", "passages", "checksum"),
}
_ROW = 30  # bytes that a row takes besides its text
_SURVIVORS = {
    "headers": f"SELECT h.* FROM {LIVE_HEADERS} ORDER BY h.number",
    "parts": f"SELECT p.* FROM {LIVE_PARTS} ORDER BY c.key, p.number",
}


def remove(db: sqlite3.Connection, key: int) -> None:
    """Erase a document."""
    erase_header(db, key)
    _erase(db, "parts", key * SPAN, (key + 1) * SPAN - 1)
    db.execute("DELETE FROM catalogue WHERE key = ?", (key,))


def erase_header(db: sqlite3.Connection, key: int) -> None:
    """Erase the header that a document now has."""
    (number,) = db.execute("SELECT header FROM catalogue WHERE key = ?", (key,)).fetchone()
    _erase(db, "headers", number, number)


def compact_if_due(db: sqlite3.Connection) -> None:
    """Give the space back. What is copied is no more than what has been erased since the last time."""
    query = "SELECT bytes, page_count * page_size FROM erased, pragma_page_count, pragma_page_size"
    erased, size = db.execute(query).fetchone()
    if erased < max(WORTH_COMPACTING, size / 2):
        return
    for table, columns in OF_TEXT.items():
        db.execute(f"CREATE TABLE survivors {columns}")
        db.execute(f"INSERT INTO survivors {_SURVIVORS[table]}")
        db.execute(f"DROP TABLE {table}")
        db.execute(f"ALTER TABLE survivors RENAME TO {table}")
    db.execute("UPDATE erased SET bytes = 0")


def _erase(db: sqlite3.Connection, table: str, first: int, last: int) -> None:
    # A NULL becomes an empty blob, which takes as little room.
    sizes = {column: f"coalesce(length(CAST({column} AS BLOB)), 0)" for column in _TEXT_COLUMNS[table]}
    total = f"SELECT total({_ROW} + {' + '.join(sizes.values())}) FROM {table} WHERE number BETWEEN ? AND ?"
    db.execute(f"UPDATE erased SET bytes = bytes + ({total})", (first, last))
    zeros = ", ".join(f"{column} = zeroblob({size})" for column, size in sizes.items())
    db.execute(f"UPDATE {table} SET {zeros} WHERE number BETWEEN ? AND ?", (first, last))
