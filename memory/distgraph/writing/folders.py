"""Keep a memory in step with files: notice those that have moved, and the files and rows that are gone."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path

from distgraph.errors import InputError
from distgraph.query.catalogue import is_within
from distgraph.results.documents import Outcome
from distgraph.stores.base import Move, Record, Store
from distgraph.writing.writer import Writer
from distgraph_ingest.document import Header
from distgraph_ingest.reading.records import NUMBERED_ROW
from distgraph_ingest.reading.sources import Reading

_NAMED = 10  # refusals in one message


def ingest(writer: Writer, reading: Reading, sync: bool, dry_run: bool, progress: bool) -> Iterator[Outcome]:
    """Learn what is there, then deal with what is not. If any file was refused, that is raised at the end."""
    tracker = _Tracker(writer.store)
    documents = reading.documents()
    if dry_run:
        yield from writer.preview(documents, tracker.moves)
    else:
        yield from writer.learn(documents, progress, tracker.moves)
    surplus, gone = tracker.missing(reading)
    forgotten, gone = (surplus + gone, []) if sync and not reading.refused else (surplus, gone)
    if not dry_run:
        writer.forget([record.header.id for record in forgotten])
    yield from (Outcome(record.header.id, "forgotten", record.sentences) for record in forgotten)
    yield from (Outcome(record.header.id, "gone", record.sentences) for record in gone)
    _report(surplus, gone, sync, dry_run, writer.notify)
    if len(reading.refused) == 1:
        raise reading.refused[0]
    if reading.refused:
        listed = "".join(f"\n  {error}" for error in reading.refused[:_NAMED])
        more = f"\n  and {len(reading.refused) - _NAMED:,} more" * (len(reading.refused) > _NAMED)
        raise InputError(f"{len(reading.refused):,} files were refused:{listed}{more}")


def _report(
    surplus: list[Record], gone: list[Record], sync: bool, dry_run: bool, say: Callable[[str], None]
) -> None:
    tables = Counter(record.header.id.rpartition("#")[0] for record in surplus)
    went = "would go" if dry_run else "went"
    for table, rows in tables.items():
        say(f"{table} has no ids, so it is replaced as a whole: {rows:,} of its rows {went}")
    if gone:
        remedy = (
            "nothing was forgotten, since a file was refused" if sync else "--sync (sync=True) forgets them"
        )
        first = gone[0].header.id + (f" and {len(gone) - 1:,} more" if len(gone) > 1 else "")
        say(f"still in the memory, though the file or row is gone: {first}; {remedy}")


class _Tracker:
    """What one ingest knows of the documents that were stored before it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._is_new = not store.head()
        self._has_vanished = cache(_has_vanished)
        self._moved: dict[int, Move] = {}  # by key

    @cached_property
    def _stored(self) -> list[Record]:
        return [] if self._is_new else self._store.records()

    @cached_property
    def _by_digest(self) -> dict[str, list[Record]]:
        """The documents that came from files, under each digest that they have."""
        found = defaultdict(list)
        for record in reversed(self._stored):
            if record.header.path:
                for digest in filter(None, (record.header.digest, record.header.content)):
                    found[digest].append(record)
        return found

    def moves(self, new: list[Header]) -> list[Move]:
        """The same content, whose old path has vanished, has moved. A file's metadata or parser may differ."""
        moves = []
        for header in new:
            if header.path and (record := self._vanished(header.digest) or self._vanished(header.content)):
                moves.append(self._moved.setdefault(record.key, Move(record, header.id, header.path)))
        return moves

    def _vanished(self, digest: str) -> Record | None:
        candidates = self._by_digest.get(digest, [])
        while candidates:
            record = candidates.pop()
            if record.key not in self._moved and self._has_vanished(record.header.path):
                return record
        return None

    def missing(self, reading: Reading) -> tuple[list[Record], list[Record]]:
        """The rows that a table without ids no longer has; and any other documents whose file or row is gone.

        Only a source that was read, and was not empty, says that anything is gone.
        """
        if self._is_new or not (reading.folders or any(reading.tables.values()) or self._moved):
            return [], []
        places = {*reading.folders, *map(self._vacated, self._moved.values())}
        is_covered = cache(lambda path: any(is_within(path, place) for place in places))
        surplus: list[Record] = []
        gone: list[Record] = []
        for record in self._stored:
            id, path = record.header.id, record.header.path
            table = path or id.rpartition("#")[0]
            if record.key in self._moved:
                continue
            if (rows := reading.tables.get(table)) and id not in rows and id.startswith(f"{table}#"):
                (surplus if NUMBERED_ROW.fullmatch(id.removeprefix(table)) else gone).append(record)
            elif path and is_covered(path) and self._has_vanished(path):
                gone.append(record)
        return self._still_there(surplus), self._still_there(gone)

    def _still_there(self, records: list[Record]) -> list[Record]:
        """Another writer may have replaced or forgotten some during a long ingest."""
        keys = {record.key for record in self._store.find([record.header.id for record in records]).values()}
        return [record for record in records if record.key in keys]

    def _vacated(self, move: Move) -> str:
        """The file that a document has left; or the folder, if that has moved with it."""
        old, new = Path(move.record.header.path or ""), Path(move.path or "")
        while old.name == new.name and self._has_vanished(str(old.parent)):
            old, new = old.parent, new.parent
        return str(old)


def _has_vanished(path: str | None) -> bool:
    """Not if we may not look; nor if its name is not UTF-8, since then its id does not lead back to it."""
    try:
        os.lstat(path or ".")
    except (FileNotFoundError, NotADirectoryError):
        return "\\x" not in (path or "") or os.sep == "\\"
    except OSError:
        return False
    return False
