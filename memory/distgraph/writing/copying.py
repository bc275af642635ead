"""Copy one state of a memory into an empty one, whatever is written to it meanwhile."""

import pickle
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from distgraph.changes import Head
from distgraph.errors import InputError, StoreError
from distgraph.results.documents import Outcome
from distgraph.settings import check_settings
from distgraph.stores.base import GoneError, Record, Store
from distgraph.writing.writer import Writer
from distgraph_ingest.document import Passage, Streamed


def copy(source: Store, head: Head, destination: Writer) -> list[Outcome]:
    """The documents wait in a file with no name, so that a slow destination holds up nobody at the source."""
    check_settings(destination.settings, head.settings)
    with _one_state(source) as (records, held):
        outcomes = destination.store.fill(
            head.settings, (Streamed(each.header, held.parts(each)) for each in records), source.permissions()
        )
    destination.prepare(sum(outcome.sentences for outcome in outcomes))
    return outcomes


def write_for_neo4j(source: Store, head: Head, folder: Path, name: str) -> list[Outcome]:
    """The folder comes to be only once it is whole."""
    from distgraph.stores.neo4j import importing

    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{folder} exists; name a new folder, or an empty one")
    try:
        with (
            _one_state(source) as (records, held),
            TemporaryDirectory(".draft", dir=folder.parent) as scratch,
        ):
            (draft := Path(scratch, "files")).mkdir()
            documents = [
                (each._replace(key=key), list(chain(*held.parts(each))))
                for key, each in enumerate(records, 1)
            ]
            documents = [
                (each._replace(passages=max(one.position for one in own)), own) for each, own in documents
            ]
            importing.write(draft, name, head.settings, documents)
            if not source.permissions() & stat.S_IROTH:
                draft.chmod(0o700)
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    except OSError as error:
        raise StoreError(f"cannot write {folder}: {error.strerror}") from error
    return [Outcome(each.header.id, "added", each.sentences) for each in records]


@contextmanager
def _one_state(source: Store) -> Iterator[tuple[list[Record], "_Held"]]:
    with TemporaryFile() as file:
        held = _Held(file)
        yield held.take(source) or source.holding_still(held.take) or [], held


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
