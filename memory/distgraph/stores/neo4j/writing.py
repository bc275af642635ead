"""Publish and forget documents, in transactions of bounded size.

Small documents share a transaction. A large one grows as a draft, and its last transaction publishes it.
What is forgotten or replaced is unpublished by one commit, and then shrinks as a draft.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from distgraph.errors import StoreError
from distgraph.stores.base import Head, Outcome, missing, status
from distgraph.stores.neo4j import drafts, graph, log, parts
from distgraph.stores.neo4j.connection import Connection, Run
from distgraph.stores.neo4j.counting import Tally, tally
from distgraph.stores.neo4j.parts import Part
from distgraph.stores.neo4j.presence import Presence
from distgraph.stores.neo4j.schema import text_key
from distgraph_ingest.document import Analysed

T = TypeVar("T")


class _Piece(NamedTuple):
    """What one transaction stores of a document: its parts after the first `before` sentences."""

    document: Analysed
    key: int
    before: int
    parts: list[Part]
    is_last: bool

    @property
    def sentences(self) -> int:
        return self.before + sum(len(part.sentences) for part in self.parts)


class _Edit(NamedTuple):
    """What a commit does. `discarded` are the keys of new documents that turned out to be there already."""

    added: log.Sizes
    removed: log.Sizes
    discarded: Sequence[int] = ()


def published(run: Run, memory: str, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The properties of those of these documents that exist."""
    query = (
        "UNWIND $handles AS handle MATCH (d:DistgraphDocument {handle: handle}) RETURN collect(properties(d))"
    )
    found = run(query, handles=[text_key(memory, id) for id in ids])[0][0]
    return {document["id"]: document for document in found if len(document) == 7}


def put(connection: Connection, documents: Sequence[Analysed]) -> list[Outcome]:
    """Publish documents. While the server works on one transaction, the next is parsed and counted."""
    outcomes = {}
    known = published(connection.run, connection.memory, [document.id for document in documents])
    for document in documents:
        if (old := known.get(document.id)) and old["digest"] == document.digest:
            outcomes[document.id] = Outcome(document.id, "unchanged", old["sentences"])
    new = [document for document in documents if document.id not in outcomes]
    with _writer(connection) as presence, ThreadPoolExecutor(1, "distgraph-write") as thread:
        first_key, settings = _reserve(connection, len(new))
        writes: list[Future[list[Outcome]]] = []
        for batch in _batches(new, first_key):
            trees = (s.tree for piece in batch for part in piece.parts for s in part.sentences)
            counted = tally(trees, connection.memory, settings)
            if writes:
                writes[-1].result()
            writes.append(thread.submit(_publish if batch[0].is_last else _stage, presence, batch, counted))
        outcomes |= {outcome.id: outcome for write in writes for outcome in write.result()}
    return [outcomes[document.id] for document in documents]


def forget(connection: Connection, ids: Sequence[str]) -> None:
    """Unpublish all of these documents or none, then uncount them."""

    def unpublish(run: Run) -> tuple[_Edit, None]:
        found = published(run, connection.memory, ids)
        if absent := [id for id in dict.fromkeys(ids) if id not in found]:
            raise missing(absent)
        _write_documents(run, connection.memory, dict.fromkeys(found))
        return _Edit({}, {old["key"]: old["sentences"] for old in found.values()}), None

    with _writer(connection) as presence:
        _commit(presence, unpublish)


@contextmanager
def _writer(connection: Connection) -> Iterator[Presence]:
    """A write that fails leaves no draft. After Ctrl-C, which must be prompt, the next write removes it."""
    drafts.remove_abandoned(connection)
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


def _reserve(connection: Connection, count: int) -> tuple[int, Mapping[str, Any]]:
    """The first of `count` unused document keys, and the memory's settings."""

    def work(run: Run, state: dict[str, Any]) -> tuple[int, Mapping[str, Any]]:
        run("MATCH (m:DistgraphMemory {memory: $memory}) SET m.keys = m.keys + $count", count=count)
        return state["keys"] + 1, log.head_of(state).settings

    return connection.locked(work)


def _batches(documents: Sequence[Analysed], first_key: int) -> Iterator[list[_Piece]]:
    """Each batch is either one piece of a draft, or last pieces only."""
    batch: list[_Piece] = []
    size = 0
    for key, document in enumerate(documents, first_key):
        for piece in _pieces(document, key):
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


def _pieces(document: Analysed, key: int) -> Iterator[_Piece]:
    piece = _Piece(document, key, 0, [], is_last=True)
    size = 0
    for part in parts.cut(key, chain.from_iterable(document.parts)):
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
    graph.apply(run, connection.memory, counted, 1)


def _decide(
    connection: Connection, batch: list[_Piece], counted: Tally, run: Run
) -> tuple[_Edit, list[Outcome]]:
    _store(connection, run, batch, counted)
    known = published(run, connection.memory, [piece.document.id for piece in batch])
    added, removed, discarded, outcomes = {}, {}, [], []
    rows: dict[str, dict[str, Any] | None] = {}
    for piece in batch:
        (id, digest, parser, _), count = piece.document, piece.sentences
        old = known.get(id)
        if piece.before:
            drafts.drop(run, piece.key)
        if old and old["digest"] == digest:
            discarded.append(piece.key)
            count = old["sentences"]
        else:
            if old:
                removed[old["key"]] = old["sentences"]
                rows[id] = None
            if count:
                added[piece.key] = count
                rows[id] = {
                    "id": id,
                    "key": piece.key,
                    "digest": digest,
                    "parser": parser,
                    "sentences": count,
                }
        outcomes.append(Outcome(id, status(old["digest"] if old else None, digest, count), count))
    _write_documents(run, connection.memory, rows)
    return _Edit(added, removed, discarded), outcomes


def _write_documents(run: Run, memory: str, rows: Mapping[str, Mapping[str, Any] | None]) -> None:
    """None deletes. A replaced document keeps its node, so that a reader never finds its id missing."""
    query = """
        UNWIND $rows AS row MERGE (d:DistgraphDocument {handle: row[0]})
        SET d += coalesce(row[1], {}), d.memory = $memory
        WITH d, row WHERE row[1] IS NULL DELETE d"""
    run(query, rows=[(text_key(memory, id), row) for id, row in rows.items()])


def _commit(presence: Presence, decide: Callable[[Run], tuple[_Edit, T]]) -> T:
    """Make and log an edit exactly once, then uncount what it unpublished."""
    tried: list[tuple[Head, T]] = []

    def work(run: Run, state: dict[str, Any]) -> tuple[T, bool]:
        for head, result in tried:
            if log.holds(run, head):
                return result, True
        (added, removed, discarded), result = decide(run)
        if added or removed:
            tried.append((log.append(run, state, added, removed), result))
        if not (removed or discarded):
            return result, False
        drafts.record(run, presence.writer, dict.fromkeys([*removed, *discarded], -1))
        if more := drafts.remove_some(run, state, [presence.writer]):
            presence.show()
        return result, more

    result, more = presence.connection.locked(work)
    if more:
        drafts.remove(presence.connection, [presence.writer])
    return result
