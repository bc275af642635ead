"""Pack documents into tasks of bounded size, leaving out those that the store already holds."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from distgraph_ingest.document import Document
from distgraph_ingest.errors import DistgraphError, excerpt, place
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.reading.passages import PARSED_FORMATS
from distgraph_ingest.running.analysis import Piece, analyser_name
from distgraph_ingest.spool import Spool, spooled

# Work is counted in characters of prose under spaCy. A task takes a fraction of a second.
TASK_WORK = 64_000
_TASK_PASSAGES = 4000
_TASK_DOCUMENTS = 1000
_NOTICES = 10  # a document


class Entry(NamedTuple):
    """A document in a task. `piece` is None if the store holds it already."""

    id: str
    digest: str
    parser: str
    piece: Piece | None


@dataclass
class Task:
    """Whole small documents with distinct ids, or one part of a large one, of which `more` are to come."""

    entries: list[Entry] = field(default_factory=list)
    work: float = 0
    large: bool = False
    more: int = 0


class Packer:
    """Tasks run ahead of the store, so it remembers what has been packed and is not yet `written`."""

    def __init__(
        self,
        choice: ParserChoice,
        stored: Callable[[list[str]], Mapping[str, str]],
        notify: Callable[[str], None],
    ) -> None:
        self._choice = choice
        self._stored = stored
        self._notify = notify
        self._name = cache(lambda format: analyser_name(format, choice))
        self._unwritten: dict[str, str] = {}

    def tasks(self, documents: Iterable[Document]) -> Generator[Task | DistgraphError, None, None]:
        """An error comes as the last item, so that the documents before it are stored whatever the timing."""
        small: dict[str, Entry] = {}
        work = 0.0
        try:
            for document in documents:
                parser = self._name(document.format)
                digest = hashlib.sha256(f"{document.format}\0{parser}\0".encode())
                pieces = self._pieces(document, digest.update)
                first = list(islice(pieces, 2))
                if (
                    len(first) > 1
                    or document.id in small
                    or work >= TASK_WORK
                    or len(small) >= _TASK_DOCUMENTS
                ):
                    full, small, work = small, {}, 0
                    yield from self._whole(full)
                if len(first) == 1:
                    small[document.id] = Entry(document.id, digest.hexdigest(), parser, first[0])
                    work += max(self._work(first[0]), len(first[0].texts) * TASK_WORK / _TASK_PASSAGES)
                    continue
                with spooled(chain(first, pieces)) as spool:  # the digest is needed before the first part
                    yield from self._parts(Entry(document.id, digest.hexdigest(), parser, None), spool)
        except DistgraphError as error:
            yield from self._whole(small)
            yield error
        else:
            yield from self._whole(small)

    def written(self, task: Task) -> None:
        """Note that the store has had the documents of a task."""
        for entry in task.entries:
            if entry.piece and self._unwritten.get(entry.id) is entry.digest:
                del self._unwritten[entry.id]

    def _whole(self, small: dict[str, Entry]) -> Iterator[Task]:
        if small:
            new = self._new(list(small.values()))
            entries = [entry if id in new else entry._replace(piece=None) for id, entry in small.items()]
            yield Task(entries, sum(self._work(entry.piece) for entry in entries if entry.piece))

    def _parts(self, entry: Entry, pieces: Spool[Piece]) -> Iterator[Task]:
        if not self._new([entry]):
            yield Task([entry])
            return
        for piece in pieces:
            yield Task([entry._replace(piece=piece)], self._work(piece), large=True, more=pieces.left)

    def _new(self, entries: list[Entry]) -> set[str]:
        held = self._stored([entry.id for entry in entries])
        new = {e.id: e.digest for e in entries if self._unwritten.get(e.id, held.get(e.id)) != e.digest}
        self._unwritten.update(new)
        return set(new)

    def _rate(self, format: str) -> float:
        """The work in one character."""
        if format not in PARSED_FORMATS:
            return 1 / 16
        return 32 if self._choice.parser == "benepar" else 1

    def _work(self, piece: Piece) -> float:
        return self._rate(piece.format) * sum(map(len, piece.texts))

    def _pieces(self, document: Document, digest: Callable[[bytes], None]) -> Iterator[Piece]:
        """At least one piece, each of which has gone into the digest."""
        room = TASK_WORK / self._rate(document.format)
        piece = Piece(document.format, document.origin, [], [])
        size = 0
        told: set[int] = set()
        for line, text, broken in document.passages:
            if size >= room or len(piece.lines) == _TASK_PASSAGES:
                yield _digested(piece, digest)
                piece, size = piece._replace(lines=[], texts=[]), 0
            piece.lines.append(line)
            piece.texts.append(text)
            size += len(text)
            if broken and line not in told and len(told) < _NOTICES:
                told.add(line)
                self._notify(
                    f"{place(document.origin, line)}: no sentence ends for thousands of characters "
                    f'from "{excerpt(text)}", so that stretch was split between words'
                    + ("; later ones go unreported" if len(told) == _NOTICES else "")
                )
        yield _digested(piece, digest)


def _digested(piece: Piece, digest: Callable[[bytes], None]) -> Piece:
    digest("".join(map("{}\0{}\0".format, piece.lines, piece.texts)).encode())
    return piece
