"""Pack documents into tasks of bounded size, leaving out those that the store already holds."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from distgraph_ingest.document import Document, Header, Passage
from distgraph_ingest.errors import DistgraphError, InputError, excerpt, place
from distgraph_ingest.formats.given import GIVEN_FORMATS
from distgraph_ingest.formats.prose import ends_a_sentence
from distgraph_ingest.grammar.languages import UNKNOWN_LANGUAGE, language_code
from distgraph_ingest.grammar.sentences import Voice
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.running.analysis import Piece, analyser_name
from distgraph_ingest.spool import Spool, spooled
from distgraph_ingest.treebanks.conllu import conllu_language

# Work is counted in characters of prose under spaCy. A task takes a fraction of a second.
TASK_WORK = 64_000
_TASK_PASSAGES = 4000
_TASK_DOCUMENTS = 1000
_SAMPLE = 200  # sentences that tell a language
_NAME = 4  # words of a speaker's name
_NOTICES = 10  # a document

Held = Callable[[list[Header]], Collection[str]]  # the ids of those that the store has, with the same digest


class Entry(NamedTuple):
    """A document in a task. `piece` is None if the store holds it already."""

    header: Header
    piece: Piece | None
    replaces: str
    refuse: Callable[[InputError], None] | None


@dataclass
class Task:
    """Whole small documents with distinct ids, or one part of a large one, of which `more` are to come."""

    entries: list[Entry] = field(default_factory=list)
    work: float = 0
    large: bool = False
    more: int = 0


class Packer:
    """Tasks run ahead of the store, so it remembers what has been packed and is not yet `written`."""

    def __init__(self, choice: ParserChoice, held: Held, notify: Callable[[str], None]) -> None:
        self._choice = choice
        self._held = held
        self._notify = notify
        self._name = cache(lambda format: analyser_name(format, choice))
        self._unwritten: dict[str, str] = {}

    def tasks(self, documents: Iterable[Document]) -> Generator[Task | DistgraphError, None, None]:
        """An error comes as the last item, so that the documents before it are stored whatever the timing."""
        small: dict[str, Entry] = {}
        work = 0.0
        try:
            for document in documents:
                with ExitStack() as stack:
                    try:
                        entry, pieces = self._read(document, stack)
                    except InputError as error:
                        if not document.refuse:
                            raise
                        document.refuse(error)
                        continue
                    if pieces or document.id in small or work >= TASK_WORK or len(small) >= _TASK_DOCUMENTS:
                        full, small, work = small, {}, 0
                        yield from self._whole(full)
                    if pieces:
                        yield from self._parts(entry, pieces)
                    elif entry.piece:
                        small[document.id] = entry
                        work += max(
                            self._work(entry.piece), len(entry.piece.passages) * TASK_WORK / _TASK_PASSAGES
                        )
        except DistgraphError as error:
            yield from self._whole(small)
            yield error
        else:
            yield from self._whole(small)

    def written(self, task: Task) -> None:
        """Note that the store has had the documents of a task."""
        for header, piece, *_ in task.entries:
            if piece and self._unwritten.get(header.id) is header.digest:
                del self._unwritten[header.id]

    def _read(self, document: Document, stack: ExitStack) -> tuple[Entry, Spool[Piece] | None]:
        """Read a document to its end, for its digest. The pieces of a large one wait in a spool."""
        given = document.header
        parser = self._name(given.format)
        digest = hashlib.sha256(f"{given.format}\0{parser}\0".encode())
        content = hashlib.sha256()

        def update(data: bytes) -> None:
            digest.update(data)
            content.update(data)

        pieces = self._pieces(document, update)
        first = list(islice(pieces, 2))
        spool = stack.enter_context(spooled(chain(first, pieces))) if len(first) > 1 else None
        if given.title or given.metadata != "{}":
            digest.update(json.dumps([given.title, given.metadata, given.row]).encode())
        added = given.added if given.digest else datetime.now(UTC).isoformat(timespec="seconds")
        header = given._replace(parser=parser, digest=digest.hexdigest(), added=added)
        if given.id == given.path:
            header = header._replace(content=content.hexdigest()[:32])
        return Entry(header, None if spool else first[0], given.digest, document.refuse), spool

    def _whole(self, small: dict[str, Entry]) -> Iterator[Task]:
        if small:
            new = self._new([entry.header for entry in small.values()])
            entries = [entry if id in new else entry._replace(piece=None) for id, entry in small.items()]
            yield Task(entries, sum(self._work(entry.piece) for entry in entries if entry.piece))

    def _parts(self, entry: Entry, pieces: Spool[Piece]) -> Iterator[Task]:
        if not self._new([entry.header]):
            yield Task([entry])
            return
        for piece in pieces:
            yield Task([entry._replace(piece=piece)], self._work(piece), large=True, more=pieces.left)

    def _new(self, headers: list[Header]) -> set[str]:
        held = self._held([header for header in headers if header.id not in self._unwritten])
        new = {h.id: h.digest for h in headers if h.id not in held and self._unwritten.get(h.id) != h.digest}
        self._unwritten.update(new)
        return set(new)

    def _rate(self, format: str) -> float:
        """The work in one character."""
        if format in GIVEN_FORMATS:
            return 1 / 16
        return 32 if self._choice.parser == "benepar" else 1

    def _work(self, piece: Piece) -> float:
        return self._rate(piece.format) * sum([len(passage.text) for passage in piece.passages])

    def _pieces(self, document: Document, digest: Callable[[bytes], None]) -> Iterator[Piece]:
        """At least one piece, each of which has gone into the digest."""
        room = TASK_WORK / self._rate(document.header.format)
        passages = iter(document.passages)
        opening = list(islice(passages, _SAMPLE))
        piece = Piece(document.header.format, document.origin, [], self._voice(document, opening))
        size = 0
        told: set[int] = set()
        last = None
        for passage in chain(opening, passages):
            if size >= room or len(piece.passages) == _TASK_PASSAGES:
                yield _digested(piece, digest)
                piece, size = piece._replace(passages=[]), 0
            piece.passages.append(passage)
            size += len(passage.text)
            if last and last.paragraph == passage.paragraph and len(told) < _NOTICES:
                self._report_a_broken_sentence(document, last, told)
            last = passage
        yield _digested(piece, digest)

    def _voice(self, document: Document, opening: list[Passage]) -> Voice:
        """Metadata names the speaker, and may name the language. A treebank otherwise shows its own."""
        header = document.header
        stated = json.loads(header.metadata) if header.metadata != "{}" else {}
        speaker, language = (
            str(value) if type(value := stated.get(key)) in (str, int) else ""
            for key in ("speaker", "language")
        )
        code = language_code(language)
        if header.format == "conllu" and not code:
            code = "" if language else conllu_language(passage.text for passage in opening)
            if not code and opening:
                self._notify(f"{document.origin or 'the text'}: {UNKNOWN_LANGUAGE}")
        return Voice(" ".join(re.findall(r"[^\W_]+(?:[-_.'][^\W_]+)*", speaker.lower())[:_NAME]), code)

    def _report_a_broken_sentence(self, document: Document, cut: Passage, told: set[int]) -> None:
        if cut.kind == "paragraph" and cut.line not in told and not ends_a_sentence(cut.text):
            told.add(cut.line)
            self._notify(
                f"{place(document.origin, cut.line)}: no sentence ends for thousands of characters "
                f'from "{excerpt(cut.text)}", so that stretch was split between words'
                + ("; later ones go unreported" if len(told) == _NOTICES else "")
            )


def _digested(piece: Piece, digest: Callable[[bytes], None]) -> Piece:
    entries = [
        f"{line}\0{text}\0" if kind == "paragraph" else f"{line} {kind} {len(headings)}\0{text}\0"
        for _, _, line, kind, headings, text, _, _ in piece.passages
    ]
    digest("".join(entries).encode())
    return piece
