"""Copy one state of a memory into an empty one, whatever is written to it meanwhile."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from distgraph.changes import Head
from distgraph.results.documents import Outcome
from distgraph.settings import check_settings
from distgraph.stores.base import GoneError, Record, Store
from distgraph.writing.writer import Writer
from distgraph_ingest.document import Passage, Streamed


def copy(source: Store, head: Head, destination: Writer) -> list[Outcome]:
    """The documents wait in a file with no name, so that a slow destination holds up nobody at the source."""
    check_settings(destination.settings, head.settings)
    with TemporaryFile() as file:
        held = _Held(file)
        records = held.take(source) or source.holding_still(held.take) or []
        outcomes = destination.store.fill(
            head.settings, (Streamed(each.header, held.parts(each)) for each in records), source.permissions()
        )
    destination.prepare(sum(outcome.sentences for outcome in outcomes))
    return outcomes


class _Held:
    """Documents' passages. A key names one version for good, so what has been taken once stays true."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: dict[int, list[int]] = {}  # by key: where each part starts

    def take(self, store: Store) -> list[Record] | None:
        """The documents of one state; or None, if any of them was gone before its turn."""
        records = store.records()
        for record in records:
            if record.key not in self._offsets:
                with suppress(GoneError):
                    self._offsets[record.key] = list(map(self._write, store.passages(record)))
        return records if all(record.key in self._offsets for record in records) else None

    def parts(self, record: Record) -> Iterator[list[Passage]]:
        for offset in self._offsets[record.key]:
            self._file.seek(offset)
            yield list(map(Passage._make, pickle.load(self._file)))

    def _write(self, part: list[Passage]) -> int:
        offset = self._file.tell()
        pickle.dump(list(map(tuple, part)), self._file, pickle.HIGHEST_PROTOCOL)
        return offset
