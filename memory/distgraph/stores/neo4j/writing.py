"""Publish and forget documents, in transactions of bounded size.

Small documents share a transaction. A large one grows as a draft, and its last transaction publishes it.
What is forgotten or replaced is unpublished by one commit, and then shrinks as a draft.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from distgraph.changes import Head
from distgraph.errors import StoreError
from distgraph.results.documents import Outcome
from distgraph.settings import Settings
from distgraph.stores.base import missing, status
from distgraph.stores.neo4j import drafts, graph, log, parts, records
from distgraph.stores.neo4j.connection import Connection, Run
from distgraph.stores.neo4j.counting import Tally, tally
from distgraph.stores.neo4j.parts import PartNode
from distgraph.stores.neo4j.presence import Presence
from distgraph.stores.neo4j.records import Record
from distgraph_ingest.document import Analysed

T = TypeVar("T")


class _Piece(NamedTuple):
    """What one transaction stores of a document: its parts after the first `before` sentences."""

    document: Analysed
    key: int
    before: int
    parts: list[PartNode]
    is_last: bool

    @property
    def sentences(self) -> int:
        return self.before + sum(len(part.sentences) for part in self.parts)


class _Edit(NamedTuple):
    """What a commit does. `discarded` are the keys of new documents that turned out to be there already."""

    new: Sequence[Record]
    old: Sequence[Record]
    discarded: Sequence[int] = ()


def put(connection: Connection, documents: Sequence[Analysed]) -> list[Outcome]:
    """Publish documents. While the server works on one transaction, the next is parsed and counted."""
    outcomes = {}
    known = records.find(connection.run, connection.memory, [document.id for document in documents])
    for document in documents:
        if (old := known.get(document.id)) and old.digest == document.digest:
            outcomes[document.id] = Outcome(document.id, "unchanged", old.sentences)
    new = [document for document in documents if document.id not in outcomes]
    with _writer(connection) as presence, ThreadPoolExecutor(1, "distgraph-write") as thread:
        first_key, settings = _reserve(connection, len(new))
        drafts.remove_abandoned(connection)  # after the lock, so that a dead writer's last commit is in
        writes: list[Future[list[Outcome]]] = []
        for batch in _batches(new, first_key, settings):
            counted = tally(
                (part.stretch for piece in batch for part in piece.parts), connection.memory, settings
            )
            if writes:
                writes[-1].result()
            writes.append(thread.submit(_publish if batch[0].is_last else _stage, presence, batch, counted))
        outcomes |= {outcome.id: outcome for write in writes for outcome in write.result()}
    return [outcomes[document.id] for document in documents]


def forget(connection: Connection, ids: Sequence[str]) -> None:
    """Unpublish all of these documents or none, then uncount them."""

    def unpublish(run: Run) -> tuple[_Edit, None]:
        found = records.find(run, connection.memory, ids)
        if absent := [id for id in dict.fromkeys(ids) if id not in found]:
            raise missing(absent)
        return _Edit([], list(found.values())), None

    drafts.remove_abandoned(connection)
    with _writer(connection) as presence:
        _commit(presence, unpublish)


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


def _reserve(connection: Connection, count: int) -> tuple[int, Settings]:
    """The first of `count` unused document keys, and the memory's settings."""

    def work(run: Run, state: dict[str, Any]) -> tuple[int, Settings]:
        run("MATCH (m:DistgraphMemory {memory: $memory}) SET m.keys = m.keys + $count", count=count)
        return state["keys"] + 1, Settings(**log.head_of(state).settings)

    return connection.locked(work)


def _batches(documents: Sequence[Analysed], first_key: int, settings: Settings) -> Iterator[list[_Piece]]:
    """Each batch is either one piece of a draft, or last pieces only."""
    batch: list[_Piece] = []
    size = 0
    for key, document in enumerate(documents, first_key):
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


def _pieces(document: Analysed, key: int, settings: Settings) -> Iterator[_Piece]:
    piece = _Piece(document, key, 0, [], is_last=True)
    size = 0
    for part in parts.cut(key, chain.from_iterable(document.parts), settings):
        if piece.parts and size + part.size > parts.TRANSACTION_SIZE:
            yield piece._replace(is_last=False)
            piece, size = piece._replace(before=piece.sentences, parts=[]), 0
        piece.parts.append(part)
        size += part.size
    yield piece


def _stage(presence: Presence, batch: list[_Piece], counted: Tally) -> list[Outcome]:
    (piece,) = batch

    def work(run: Run, _: dict[str, Any]) -> None:
        if drafts.progress(run, piece.key) != piece.sentences:  # or else a lost commit did take place
            _store(presence.connection, run, batch, counted)
            drafts.record(run, presence.writer, {piece.key: piece.sentences})

    presence.show()
    presence.connection.locked(work)
    return []


def _publish(presence: Presence, batch: list[_Piece], counted: Tally) -> list[Outcome]:
    return _commit(presence, partial(_decide, presence.connection, batch, counted))


def _store(connection: Connection, run: Run, batch: list[_Piece], counted: Tally) -> None:
    for piece in batch:
        if piece.before and drafts.progress(run, piece.key) != piece.before:
            raise StoreError(
                f'the connection to {connection.address} was lost while "{piece.document.id}" went in, '
                "and what had been written of it was undone. Add it again."
            )
    parts.write(run, [part for piece in batch for part in piece.parts], counted.roots)
    graph.apply(run, counted, 1)


def _decide(
    connection: Connection, batch: list[_Piece], counted: Tally, run: Run
) -> tuple[_Edit, list[Outcome]]:
    _store(connection, run, batch, counted)
    known = records.find(run, connection.memory, [piece.document.id for piece in batch])
    new, replaced, discarded, outcomes = [], [], [], []
    for piece in batch:
        (id, digest, parser, _), count = piece.document, piece.sentences
        old = known.get(id)
        if piece.before:
            drafts.drop(run, piece.key)
        if old and old.digest == digest:
            discarded.append(piece.key)
            count = old.sentences
        else:
            replaced += [old] if old else []
            new += [Record(id, count, parser, digest, piece.key)] if count else []
        outcomes.append(Outcome(id, status(old.digest if old else None, digest, count), count))
    return _Edit(new, replaced, discarded), outcomes


def _commit(presence: Presence, decide: Callable[[Run], tuple[_Edit, T]]) -> T:
    """Make and log an edit exactly once, then uncount what it unpublished."""
    tried: list[tuple[Head, T]] = []

    def work(run: Run, state: dict[str, Any]) -> tuple[T, bool]:
        for head, result in tried:
            if log.holds(run, head):
                return result, True
        (new, old, discarded), result = decide(run)
        if new or old:
            added, removed = ({record.key: record.sentences for record in group} for group in (new, old))
            tried.append((log.append(run, state, added, removed), result))
        unused = records.replace(run, state["memory"], old, new)
        more = False
        if old or discarded:
            drafts.record(run, presence.writer, dict.fromkeys([*(r.key for r in old), *discarded], -1))
            if more := drafts.remove_some(run, state, [presence.writer]):
                presence.show()
        graph.delete(run, unused)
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
