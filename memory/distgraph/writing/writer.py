"""Carry documents from the pipeline into the store, and keep the arrays ready for the next query."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from distgraph.changes import Head
from distgraph.errors import DistgraphError, InputError
from distgraph.follower import Followers
from distgraph.results.documents import Forgotten, Outcome
from distgraph.settings import check_settings, new_settings
from distgraph.stores.base import Announce, Move, Store, status, unchanged
from distgraph_ingest.document import Analysed, Document, Header, Streamed, Unchanged
from distgraph_ingest.parsing.parsers import ParserChoice, without_rules

FindMoves = Callable[[list[Header]], list[Move]]  # given new documents, the stored ones that they really are


@dataclass
class Writer:
    """The writing half of a `Memory`."""

    store: Store
    followers: Followers
    settings: Mapping[str, Any]
    parser: ParserChoice
    workers: int | None
    scheduler: str | None
    notify: Callable[[str], None]
    holds_arrays: bool

    def create(self) -> Head:
        head = self.store.head() or self.store.create(new_settings(self.settings).stored())
        check_settings(self.settings, head.settings)
        return head

    def learn(
        self, documents: Iterable[Document], progress: bool, find_moves: FindMoves = lambda _: []
    ) -> Iterator[Outcome]:
        """Store documents, and yield each one's outcome once it is certain."""
        from distgraph_ingest.running.pipeline import analyse

        held = _Held(self.store, lambda headers: self._move(find_moves(headers)))
        writes = analyse(
            self._suitable(documents),
            self.parser,
            held=held,
            workers=self.workers,
            scheduler=self.scheduler,
            progress=progress,
            notify=self.notify,
        )
        learned = 0
        with closing(writes):
            for write in writes:
                for outcome in (
                    self._put_streamed(write) if isinstance(write, Streamed) else self._put(write, held)
                ):
                    held.outcomes[outcome.id] = replace(outcome, status="unchanged")
                    learned += outcome.sentences * (outcome.status in ("added", "replaced"))
                    yield outcome
        if not learned and self.store.head():
            # A store clears up after a crashed writer when it is next written to.
            with self._committing() as announce:
                self.store.put([], announce)
                self._erase()
        self._report(held, "lost")
        self.prepare(learned)

    def preview(self, documents: Iterable[Document], find_moves: FindMoves) -> Iterator[Outcome]:
        """What `learn` would do. Nothing is parsed, so a new document has 0 sentences."""
        from distgraph_ingest.running.pipeline import preview

        held = _Held(self.store, find_moves)
        for each in preview(self._suitable(documents), self.parser, held, self.notify):
            if isinstance(each, Unchanged):
                yield held.outcome(each.id)
            else:
                id, has_text = each
                yield Outcome(id, "replaced" if id in held.outcomes else status(None, has_text), 0)
        self._report(held, "would lose")

    def forget(self, ids: Sequence[str]) -> Forgotten:
        forgotten = Forgotten(ids)
        if ids:
            with self._committing() as announce:
                self.store.forget(ids, announce)
                forgotten.warning = self._erase()
            self.prepare(0)
        elif self.store.head():
            self.finish_erasing()
        return forgotten

    def finish_erasing(self) -> None:
        """What a process left undone if it died just after a removal. Asking again for that removal comes here."""
        self._erase()

    def prepare(self, sentences: int) -> None:
        """After a write of so many, see to it that the first query need not build the arrays."""
        if self.holds_arrays and self.store.head():
            self.followers.settle(sentences)

    def _report(self, held: "_Held", verb: str) -> None:
        if held.undone:
            self.notify(
                f"replaced documents {verb} {', '.join(sorted(held.undone)[:10])}; "
                "an option holds for one ingest, so give it again to keep what it gave"
            )

    def _suitable(self, documents: Iterable[Document]) -> Iterable[Document]:
        head = self.store.head()
        settings = check_settings(self.settings, head.settings) if head else new_settings(self.settings)
        if settings.graph != "constituent":
            return documents
        checked = map(_with_structure, documents)
        return list(checked) if isinstance(documents, Sequence) else checked

    def _put(self, write: list[Analysed | Unchanged], held: "_Held") -> list[Outcome]:
        """Small documents, which share a commit."""
        documents = [each for each in write if isinstance(each, Analysed)]
        written = iter(self._written(partial(self.store.put, documents)) if documents else ())
        return [next(written) if isinstance(each, Analysed) else held.outcome(each.id) for each in write]

    def _put_streamed(self, document: Streamed) -> list[Outcome]:
        """A large one, which is parsed as it goes in."""
        from distgraph_ingest.running.pipeline import Withdrawn

        with suppress(Withdrawn):
            return self._written(lambda announce: [self.store.put_streamed(document, announce)])
        return []

    def _written(self, put: Callable[[Announce], list[Outcome]]) -> list[Outcome]:
        self.create()
        with self._committing() as announce:
            outcomes = put(announce)
            if any(outcome.status == "replaced" for outcome in outcomes):
                self._erase()
        return outcomes

    def _move(self, moves: list[Move]) -> list[Move]:
        if not moves:
            return []
        with self._committing() as announce:
            return self.store.move(moves, announce)

    @contextmanager
    def _committing(self) -> Iterator[Announce]:
        """Until the arrays have caught up with this write, queries get the state before it, and do not wait."""
        graph = self.followers.graph  # the index of `recall` catches up when it is next asked
        with graph.own_write() as announce:
            yield announce
            if graph.is_loaded:
                graph.catch_up()

    def _erase(self) -> str | None:
        """After a removal, leave its text in no file; or say why that has to wait."""
        warnings = [
            f"the forgotten text no longer counts, but is still in {path}, which can be neither written nor deleted."
            for path in self.followers.scrub()
        ]
        if warning := " ".join(filter(None, [self.store.erase(), *warnings])):
            self.notify(warning)
        return warning or None


class _Held:
    """Tells the pipeline which documents need no parsing: the store has them, or had them under an earlier path."""

    def __init__(self, store: Store, move: FindMoves) -> None:
        self._store, self._move = store, move
        self.outcomes: dict[str, Outcome] = {}  # for each id that is stored: what adding it again comes to
        self.undone: set[str] = set()  # what earlier options gave to files, and this write takes away

    def __call__(self, headers: list[Header]) -> set[str]:
        if not (headers and self._store.head()):
            return set()
        found = self._store.find([header.id for header in headers])
        for id, record in found.items():
            self.outcomes.setdefault(id, unchanged(id, record))
        for move in self._move([header for header in headers if header.id not in found]):
            self.outcomes[move.id] = Outcome(move.id, "moved", move.record.sentences)
            found[move.id] = move.record
        pairs = [(found[new.id].header, new) for new in headers if new.id in found]
        self.undone.update(
            loss for old, new in pairs if old.digest != new.digest for loss in _losses(old, new)
        )
        return {new.id for old, new in pairs if old.digest == new.digest}

    def outcome(self, id: str) -> Outcome:
        return self.outcomes.get(id) or unchanged(id, None)


def _losses(old: Header, new: Header) -> Iterator[str]:
    """How a file comes out worse because an option was not repeated."""
    if new.path:
        for key in json.loads(old.metadata).keys() - json.loads(new.metadata).keys():
            yield f'the metadata "{key}"'
        if without_rules(old.parser) != without_rules(new.parser):
            yield f"the trees of {without_rules(old.parser)}"


def _with_structure(document: Document) -> Document:
    if document.header.format == "tokens":
        raise InputError(
            "tokens have no trees to merge; start the memory with graph=cooccurrence (--graph cooccurrence)"
        )
    return document


def collected(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """All the outcomes of a write. If it fails, the error's `stored` has those that it did finish."""
    finished: list[Outcome] = []
    try:
        for outcome in outcomes:
            finished.append(outcome)
    except DistgraphError as error:
        error.stored = finished
        raise
    return finished
