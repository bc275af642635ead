"""Carry documents from the pipeline into the store, and keep the arrays ready for the next query."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

from distgraph.changes import Head
from distgraph.errors import InputError
from distgraph.follower import Follower
from distgraph.results.documents import Outcome, StoredDocument
from distgraph.settings import check_settings, new_settings
from distgraph.stores.base import Store
from distgraph_ingest.document import Analysed, Document, Sentence
from distgraph_ingest.parsing.parsers import ParserChoice

_BULK = 5000  # sentences: after this many the arrays are saved at once, so that the first query is quick


@dataclass
class Writer:
    """The writing half of a `Memory`."""

    store: Store
    follower: Follower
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

    def learn(self, documents: Iterable[Document], progress: bool) -> list[Outcome]:
        from distgraph_ingest.running.pipeline import analyse

        head = self.store.head()
        settings = check_settings(self.settings, head.settings) if head else new_settings(self.settings)
        stored: dict[str, StoredDocument] = {}

        def digests(ids: list[str]) -> dict[str, str]:
            found = self.store.find(ids) if head else {}
            stored.update(found)
            return {id: document.digest for id, document in found.items()}

        if settings.graph == "constituent":
            checked = map(_with_structure, documents)
            documents = list(checked) if isinstance(documents, Sequence) else checked
        batches = analyse(
            documents,
            self.parser,
            stored=digests,
            workers=self.workers,
            scheduler=self.scheduler,
            progress=progress,
            notify=self.notify,
        )
        outcomes = []
        with closing(batches):
            for batch in batches:
                written = iter(self._put([document for document in batch if isinstance(document, Analysed)]))
                outcomes += [
                    next(written)
                    if isinstance(document, Analysed)
                    else Outcome(
                        document.id,
                        "unchanged",
                        stored[document.id].sentences if document.id in stored else 0,
                    )
                    for document in batch
                ]
        if head and all(outcome.status == "unchanged" for outcome in outcomes):
            self.store.put([])  # a store clears up after a crashed writer when it is next written to
        self._prepare(outcomes)
        return outcomes

    def forget(self, ids: Sequence[str], head: Head) -> None:
        with self.follower.slow_write():
            self.store.forget(list(dict.fromkeys(ids)))
            self._after_commit(head, removed=True)

    def copy_from(self, source: Store, head: Head) -> list[Outcome]:
        if self.store.head() and self.store.documents(limit=1):
            raise InputError(f"{self.store.address} already holds documents; copy into an empty memory")
        check_settings(head.settings, self.store.create(head.settings).settings)
        outcomes: list[Outcome] = []
        small: list[Analysed] = []
        waiting = 0
        for document in source.documents():
            copied = Analysed(document.id, document.digest, document.parser, source.sentences(document.id))
            if document.sentences > _BULK:
                outcomes += self._put([copied])
                continue
            small.append(copied._replace(parts=list(copied.parts)))
            if (waiting := waiting + document.sentences) > _BULK:
                outcomes += self._put(small)
                small, waiting = [], 0
        outcomes += self._put(small)
        if (now := source.head()) is None or now.token != head.token:
            self.notify(f"{source.address} changed during the copy, which may lack those changes")
        self._prepare(outcomes)
        return outcomes

    def _put(self, documents: list[Analysed]) -> list[Outcome]:
        if not documents:
            return []
        head = self.create()
        with ExitStack() as stack:

            def then_commit(parts: Iterable[list[Sentence]]) -> Iterator[list[Sentence]]:
                yield from parts
                stack.enter_context(self.follower.slow_write())

            if not isinstance(documents[0].parts, list):  # a large document, which comes alone
                documents = [documents[0]._replace(parts=then_commit(documents[0].parts))]
            outcomes = self.store.put(documents)
            self._after_commit(head, removed=any(outcome.status == "replaced" for outcome in outcomes))
        return outcomes

    def _after_commit(self, head: Head, removed: bool) -> None:
        if removed:
            self.follower.scrub(head)
        if self.follower.is_loaded:
            self.follower.catch_up()

    def _prepare(self, outcomes: list[Outcome]) -> None:
        learned = sum(outcome.sentences for outcome in outcomes if outcome.status != "unchanged")
        if self.holds_arrays and learned > _BULK:
            self.follower.catch_up()


def _with_structure(document: Document) -> Document:
    if document.format == "tokens":
        raise InputError(
            "tokens have no trees to merge; start the memory with graph=cooccurrence (--graph cooccurrence)"
        )
    return document
