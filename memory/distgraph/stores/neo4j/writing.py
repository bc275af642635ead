"""Publish and forget documents, in transactions of bounded size.

Small documents share a transaction. A large one grows as a draft, and its last transaction publishes it.
What is forgotten or replaced is unpublished by one commit, and then shrinks as a draft.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, count
from typing import Any, NamedTuple, TypeVar

from distgraph.changes import Head
from distgraph.errors import StoreError
from distgraph.results.documents import Outcome
from distgraph.settings import Settings
from distgraph.stores import base
from distgraph.stores.base import Announce, Move, Record
from distgraph.stores.neo4j import drafts, graph, log, parts, records, sentences
from distgraph.stores.neo4j.connection import Connection, Run
from distgraph.stores.neo4j.counting import Tally, tally
from distgraph.stores.neo4j.parts import PartNode
from distgraph.stores.neo4j.presence import Presence
from distgraph.stores.neo4j.schema import text_key
from distgraph_ingest.document import Streamed

T = TypeVar("T")


class _Piece(NamedTuple):
    """What one transaction stores of a document: its parts after the first `before` sentences."""

    document: Streamed
    key: int
    before: int
    parts: list[PartNode]
    is_last: bool
    last_position: int = 0

    @property
    def sentences(self) -> int:
        return self.before + sum(passage.size for part in self.parts for passage in part.passages)


class _Edit(NamedTuple):
    """What a commit does. `discarded` are the keys of new documents that turned out to be needless."""

    new: Sequence[Record]
    old: Sequence[Record]
    discarded: Sequence[int] = ()
    moved: Sequence[int] = ()


def put(
    connection: Connection, documents: Iterable[Streamed], announce: Announce, keys_at_once: int
) -> list[Outcome]:
    """Publish documents. While the server works on one transaction, the next is parsed and counted."""
    with _writer(connection) as presence, ThreadPoolExecutor(1, "distgraph-write") as thread:
        first_keys, settings = _reserve(connection, keys_at_once)
        drafts.remove_abandoned(connection)  # after the lock, so that a dead writer's last commit is in
        keys = chain(first_keys, (key for _ in count() for key in _reserve(connection, keys_at_once)[0]))
        writes: list[Future[list[Outcome]]] = []
        for batch in _batches(zip(documents, keys, strict=False), settings):
            counted = tally(
                (part.stretch for piece in batch for part in piece.parts), connection.memory, settings
            )
            if writes:
                writes[-1].result()
            if batch[0].is_last:
                writes.append(
                    thread.submit(_commit, presence, partial(_decide, connection, batch, counted), announce)
                )
            else:
                writes.append(thread.submit(_stage, presence, batch, counted))
        return [outcome for write in writes for outcome in write.result()]


def forget(connection: Connection, ids: Sequence[str], announce: Announce) -> None:
    """Unpublish all of these documents or none, then uncount them."""

    def unpublish(run: Run) -> tuple[_Edit, None]:
        found = records.find(run, connection.memory, ids)
        if absent := [id for id in dict.fromkeys(ids) if id not in found]:
            raise base.missing(absent)
        return _Edit([], list(found.values())), None

    drafts.remove_abandoned(connection)
    with _writer(connection) as presence:
        _commit(presence, unpublish, announce)


def move(connection: Connection, moves: Sequence[Move], announce: Announce) -> list[Move]:
    """Give documents other ids. Their sentences hang from the same nodes."""

    def rename(run: Run) -> tuple[_Edit, list[Move]]:
        made = records.move(run, connection.memory, moves)
        return _Edit([], [], moved=[each.record.key for each in made]), made

    with _writer(connection) as presence:
        return _commit(presence, rename, announce)


@contextmanager
def _writer(connection: Connection) -> Iterator[Presence]:
    """A write that fails leaves no draft. After Ctrl-C, which must be prompt, the next write removes it."""
    presence = Presence(connection)
    try:
        yield presence
    except Exception as error:
        if not isinstance(error, StoreError):
            with suppress(StoreError):
                drafts.remove(connection, [presence.writer])
        raise
    finally:
        presence.close()


def _reserve(connection: Connection, how_many: int) -> tuple[range, Settings]:
    """Unused document keys, and the memory's settings."""

    def work(run: Run, state: dict[str, Any]) -> tuple[range, Settings]:
        run("MATCH (m:DistgraphMemory {memory: $memory}) SET m.keys = m.keys + $count", count=how_many)
        return range(state["keys"] + 1, state["keys"] + 1 + how_many), Settings(**log.head_of(state).settings)

    return connection.locked(work)


def _batches(documents: Iterable[tuple[Streamed, int]], settings: Settings) -> Iterator[list[_Piece]]:
    """Each batch is either one piece of a draft, or last pieces only."""
    batch: list[_Piece] = []
    size = 0
    for document, key in documents:
        for piece in _pieces(document, key, settings):
            own = 1 + sum(part.size for part in piece.parts)
            if batch and (size + own > parts.TRANSACTION_SIZE or not piece.is_last):
                yield batch
                batch, size = [], 0
            if piece.is_last:
                batch.append(piece)
                size += own
            else:
                yield [piece]
    if batch:
        yield batch


def _pieces(document: Streamed, key: int, settings: Settings) -> Iterator[_Piece]:
    piece = _Piece(document, key, 0, [], is_last=True)
    size = 0
    for part in parts.cut(key, chain.from_iterable(document.parts), settings):
        if piece.parts and size + part.size > parts.TRANSACTION_SIZE:
            yield piece._replace(is_last=False)
            piece, size = piece._replace(before=piece.sentences, parts=[]), 0
        piece.parts.append(part)
        piece = piece._replace(
            last_position=max(piece.last_position, *(own.position for own in part.passages))
        )
        size += part.size
    yield piece


def _stage(presence: Presence, batch: list[_Piece], counted: Tally) -> list[Outcome]:
    (piece,) = batch

    def work(run: Run, _: dict[str, Any]) -> None:
        if drafts.progress(run, piece.key) != piece.sentences:  # or else a lost commit did take place
            _store(presence.connection, run, batch, counted)
            drafts.record(run, presence, {piece.key: piece.sentences})

    presence.show()
    presence.connection.locked(work)
    return []


def _store(connection: Connection, run: Run, batch: list[_Piece], counted: Tally) -> None:
    for piece in batch:
        if piece.before and drafts.progress(run, piece.key) != piece.before:
            raise StoreError(
                f'the connection to {connection.address} was lost while "{piece.document.header.id}" went in, '
                "and what had been written of it was undone. Add it again."
            )
    owned = [
        (text_key(connection.memory, piece.document.header.id), part)
        for piece in batch
        for part in piece.parts
    ]
    parts.write(run, [part for _, part in owned])
    graph.apply(run, counted, 1)
    sentences.write(run, owned, counted.roots)


def _decide(
    connection: Connection, batch: list[_Piece], counted: Tally, run: Run
) -> tuple[_Edit, list[Outcome]]:
    _store(connection, run, batch, counted)
    known = records.find(run, connection.memory, [piece.document.header.id for piece in batch])
    new, replaced, discarded, outcomes = [], [], [], []
    for piece in batch:
        header, size = piece.document.header, piece.sentences
        old = known.get(header.id)
        if piece.before:
            drafts.drop(run, piece.key)
        if base.is_needless(old, piece.document):
            discarded.append(piece.key)
            outcomes.append(base.unchanged(header.id, old))
            continue
        replaced += [old] if old else []
        new += [Record(piece.key, size, piece.last_position, header)] if size else []
        outcomes.append(Outcome(header.id, base.status(old, size), size))
    return _Edit(new, replaced, discarded), outcomes


def _commit(presence: Presence, decide: Callable[[Run], tuple[_Edit, T]], announce: Announce) -> T:
    """Make and log an edit exactly once, then uncount what it unpublished."""
    tried: list[tuple[Head, T]] = []

    def work(run: Run, state: dict[str, Any]) -> tuple[T, bool]:
        for head, result in tried:
            if log.holds(run, head):
                return result, True
        (new, old, discarded, moved), result = decide(run)
        if new or old or moved:
            added, removed = ({record.key: record.sentences for record in group} for group in (new, old))
            tried.append((log.append(run, state, added, removed, announce, moved), result))
        records.publish(run, state["memory"], new)
        kept = {record.header.id for record in new}
        records.unpublish(
            run, state["memory"], [record.header.id for record in old if record.header.id not in kept]
        )
        more = False
        if old or discarded:
            drafts.record(run, presence, dict.fromkeys([*(r.key for r in old), *discarded], -1))
            if more := drafts.remove_some(run, state, [presence.writer]):
                presence.show()
        return result, more

    try:
        result, more = presence.connection.locked(work)
        if more:
            drafts.remove(presence.connection, [presence.writer])
    except StoreError as error:
        if not tried:
            raise
        advice = "The change may have been stored: look before you repeat it, or repeat it under the same id."
        raise StoreError(f"{error} {advice}") from error
    return result
