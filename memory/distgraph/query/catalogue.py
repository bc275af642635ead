"""List, search and read the documents of a store. None of this needs the graph."""

import json
import os
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from distgraph import budget
from distgraph.errors import DamagedError, InputError
from distgraph.options import check_range
from distgraph.query.cost import WHOLE_GRAPH
from distgraph.query.filters import Condition, Where, matches, read_filter
from distgraph.results.documents import Link, ParsedSentence, StoredDocument, StoredPassage
from distgraph.results.notebook import Page
from distgraph.stores.base import Record, Store, missing
from distgraph_ingest.document import Passage, Sentence
from distgraph_ingest.reading.files import is_text
from distgraph_ingest.reading.sources import resolved
from distgraph_ingest.tree import Join, bracketed, decode, fold

_MOST = 2**53


def documents(
    store: Store, offset: int, limit: int | None, where: Where | None, search: str | None
) -> Page[StoredDocument]:
    """A page of those that meet a filter and hold every word of a search."""
    _check_page(offset, limit)
    conditions = read_filter(where)
    if not isinstance(search, str | None):
        raise InputError(f"the search must be text, not {search!r:.60}")
    if not conditions and not (search and search.strip()):
        found = store.records(offset, limit)
        return Page(map(described, found), len(found) if limit is None and not offset else store.count())
    budget.spend(WHOLE_GRAPH)
    found = [record for record in store.records() if matches(record.header, conditions)]
    found = _holding(store, found, _folded(search or "").split())
    return Page(map(described, found[offset:][:limit]), len(found))


def record(store: Store, id: str) -> Record:
    """One document."""
    if isinstance(id, str) and is_text(id) and (found := store.find([id])):
        return found[id]
    raise missing([id])


def picked(
    store: Store, names: Sequence[str | os.PathLike[str]], conditions: list[Condition], dry_run: bool
) -> list[str]:
    """The ids to forget. Plain ids are not read first, so that a damaged document can go too."""
    for name in names:
        if not isinstance(name, str | os.PathLike):
            raise InputError(
                f"an id is a string, not {name!r:.60}; to forget a list of them, write forget(*ids)"
            )
    ids = [name for name in names if isinstance(name, str) and is_text(name)]
    if ids == list(names) and not (conditions or dry_run):
        return list(dict.fromkeys(ids))
    records = _named(store, names) if names else store.records()
    return [each.header.id for each in records if matches(each.header, conditions, strictly=True)]


def _named(store: Store, names: Sequence[str | os.PathLike[str]]) -> list[Record]:
    """The documents with these ids. A path object stands for a file, a table's rows or all that is under a folder."""
    ids = [name for name in names if not isinstance(name, os.PathLike)]
    found = store.find([id for id in ids if isinstance(id, str) and is_text(id)])
    absent = [id for id in ids if id not in found]
    paths = [name for name in names if isinstance(name, os.PathLike)]
    everything = store.records() if paths else []
    for path in paths:
        whole, table = resolved(path), f"{os.fspath(path)}#"
        own = [
            each
            for each in everything
            if is_within(each.header.path, whole) or each.header.id.startswith(table)
        ]
        found |= {each.header.id: each for each in own}
        absent += [] if own else [os.fspath(path)]
    if absent:
        raise missing(absent)
    return list(found.values())


def is_within(path: str | None, top: str) -> bool:
    """Whether a resolved path is another, or is under it."""
    return path is not None and (path == top or path.startswith(top.rstrip(os.sep) + os.sep))


def described(record: Record) -> StoredDocument:
    header = record.header
    about = header.title, json.loads(header.metadata), header.path, header.added
    return StoredDocument(header.id, record.sentences, header.parser, header.digest, *about)


def passages(store: Store, record: Record, offset: int, limit: int | None) -> Page[StoredPassage]:
    """A page of a document's passages."""
    _check_page(offset, limit)
    listed = (passage for passage in _passages(store, record, offset) if passage.position > offset)
    page = [
        StoredPassage(position, headings[-1] if headings else None, text, kind, line, list(headings))
        for position, _, line, kind, headings, text, *_ in islice(listed, limit)
    ]
    total = record.passages or max(passage.position for passage in _passages(store, record))
    return Page(page, total)


def sentences(store: Store, record: Record) -> Iterator[ParsedSentence]:
    """Every sentence of a document, those of its title and headings too."""
    for passage in _passages(store, record):
        try:
            found = list(map(parsed, passage.sentences()))
        except (ValueError, IndexError) as error:
            raise DamagedError(store.address, "a tree is malformed") from error
        yield from found


def parsed(sentence: Sentence) -> ParsedSentence:
    tree, links = decode(sentence.tree), []

    def joined(left: str, right: str, how: Join) -> str:
        head, dependent = (right, left) if how.head_is_right else (left, right)
        if how.relation:
            links.append(Link(head, str(how.relation), dependent))
        return head

    fold(tree, lambda word: word.text, joined)
    return ParsedSentence(sentence.text, bracketed(tree), links)


def _passages(store: Store, record: Record, after: int = 0) -> Iterator[Passage]:
    return chain.from_iterable(store.passages(record, after))


def _holding(store: Store, records: list[Record], terms: list[str]) -> list[Record]:
    """Those whose id, title, metadata and text have every term between them."""
    lacking = {}
    for each in records:
        values = json.loads(each.header.metadata).values()
        about = _folded(" ".join(map(str, [each.header.id, each.header.title or "", *values])))
        lacking[each.key] = [term for term in terms if term not in about]
    for key, text in store.texts([key for key, own in lacking.items() if own]):
        budget.check()
        if lacking[key]:
            text = _folded(text)
            lacking[key] = [term for term in lacking[key] if term not in text]
    return [each for each in records if not lacking[each.key]]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _check_page(offset: int, limit: int | None) -> None:
    check_range("offset", offset, 0, _MOST)
    if limit is not None:
        check_range("limit", limit, 0, _MOST)
