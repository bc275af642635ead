"""Make an index from a store's passages, or from the index before it and what has changed."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from hashlib import blake2b
from itertools import chain, islice
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import Stemmer

from distgraph.arrays.forest import Names
from distgraph.arrays.keeping import Kind, layout_of
from distgraph.arrays.rows import Counts, Rows
from distgraph.arrays.snapshot import Saved
from distgraph.arrays.types import Ids, Integers, Mask, Values
from distgraph.changes import Changes
from distgraph.recall import places as p
from distgraph.recall.cells import CellMaker, Setting
from distgraph.recall.index import NO_DAY, Index, Passages, Tables
from distgraph.recall.phrases import Phrases
from distgraph.stores.base import GoneError, Record, Store
from distgraph.stores.packing import groups
from distgraph_ingest.document import Passage
from distgraph_ingest.grammar.languages import LANGUAGES

_DOCUMENTS, _CHARACTERS = 500, 1 << 22  # that are read, and counted, at a time
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_BRIEF = 100  # characters: a shorter passage, as in a form, says another thing under another title
_SPEAKER = 80  # characters of a speaker's name
_TYPES = (
    np.int64,
    *[np.int32] * 3,
    np.int64,
    np.int64,
    bool,
    np.int32,
    float,
    np.int64,
    np.int64,
    *[np.int32] * 3,
    bool,
)


class _Entry(NamedTuple):
    record: Record
    first: int  # the position of its first sentence
    passage: Passage
    setting: Setting
    thread: tuple[int, float, int, int, int]  # as `Passages` has it, from `days` to `ids`


def indexes(store: Store) -> Kind[Index]:
    """How to keep the index of a store."""
    return Kind(partial(_build, store), partial(_advance, store), _saved, _loaded, _LAYOUT)


def _build(store: Store, changes: Changes) -> Index:
    none = Passages._make(np.empty(0, kind) for kind in _TYPES)
    empty = Index(changes.head, Names(), none, Tables._make(Rows.of(dtype=np.int32) for _ in Tables._fields))
    index = _advance(store, empty, changes)
    return replace(index, size=index.drift, drift=0)


def _advance(store: Store, index: Index, changes: Changes) -> Index:
    """A moved document is taken out and put in again, as its id may give its title, and its place in a thread."""
    old, tables, names = index.passages, index.tables, index.names
    gone = np.flatnonzero(old.is_live & np.isin(old.keys, [*changes.removed, *changes.moved]))
    rows, places, values = tables.terms.gather(gone)
    tables = _counted(tables, Counts(rows, places, values), -1)

    keys = sorted({*changes.moved, *chain.from_iterable(block.documents for block in changes.added)})
    maker = CellMaker(names, phrases := Phrases(tables.longer, index.phrases))
    columns, cells, start = [old], [], len(old.keys)
    for entries in groups(
        _entries(store, keys, names), lambda entry: len(entry.passage.text) + 100, _CHARACTERS
    ):
        own, counts = _indexed(entries, maker, start)
        columns.append(own)
        cells.append(counts)
        start += len(entries)
    if cells:
        tables = _counted(tables, Counts(*map(np.concatenate, zip(*cells, strict=True))), 1)
    passages = Passages._make(map(np.concatenate, zip(*columns, strict=True)))
    passages.is_live[gone] = False
    _thread(passages, names, np.concatenate((gone, np.arange(len(old.keys), start))))
    drift = index.drift + len(rows) + sum(len(counts.rows) for counts in cells)
    tables = tables._replace(longer=_settled(phrases.longer) if not len(old.keys) else phrases.longer)
    return replace(
        index, head=changes.head, passages=passages, tables=tables, drift=drift, phrases=phrases.count
    )


def _settled(table: Rows) -> Rows:
    """The same counts, all in the base, which is what gets saved."""
    return Rows.of(Counts(*table.gather(np.arange(table.height))), np.int32)


def _entries(store: Store, keys: Sequence[int], names: Names) -> Iterator[_Entry]:
    """A document that goes meanwhile may be cut short. The next state removes it."""
    for start in range(0, len(keys), _DOCUMENTS):
        some = keys[start : start + _DOCUMENTS]
        records, openings = store.by_key(some), store.openings(some)
        for _, record in sorted(records.items()):
            passages: Iterable[Passage] = openings.get(record.key, ())
            if sum(passage.size for passage in passages) != record.sentences:
                passages = chain.from_iterable(store.passages(record))
            with suppress(GoneError):
                rest = iter(passages)  # its names are numbered only once it is sure to have a passage
                yield from _document(record, chain([next(rest)], rest), names)


def _document(record: Record, passages: Iterable[Passage], names: Names) -> Iterator[_Entry]:
    header, metadata = record.header, json.loads(record.header.metadata)
    # A file with no title is known by its name.
    name = PurePath(header.id).name.partition(".")[0] if header.id == header.path else ""
    title = header.title or name
    thread, id = None, -1
    if "thread" in metadata:  # JSON keeps these apart from any term
        thread, id = names[json.dumps(str(metadata["thread"]))], names[json.dumps(header.id)]
    in_name = _DAY.search(name)
    time = _time(metadata.get("time", metadata.get("date", in_name and in_name[0])))
    speaker = str(metadata.get("speaker", ""))[:_SPEAKER]
    first, last, section = 1, None, 0
    for passage in passages:
        if passage.position:
            headings = [heading for heading in passage.headings if heading != title]
            subjects = [(title, last is None), *[(each, passage.headings != last) for each in headings[-1:]]]
            section += passage.headings != last
            place = (*time, -(record.key << 24 | section) if thread is None else thread, header.row, id)
            yield _Entry(record, first, passage, Setting([title, *headings], subjects, speaker), place)
            last = passage.headings
        first += passage.size


def _time(value: Any) -> tuple[int, float]:
    """The day as it was written, and the moment."""
    try:
        time = datetime.fromisoformat(value)
        return time.toordinal(), time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    except (TypeError, ValueError, OverflowError):
        return NO_DAY, -np.inf


def _indexed(entries: list[_Entry], maker: CellMaker, start: int) -> tuple[Passages, Counts]:
    """The columns of some passages, and their cells of `terms`."""
    facts = []
    for record, first, passage, setting, thread in entries:
        titles = [record.header.title or "", *passage.headings] * (len(passage.text) < _BRIEF)
        words = " ".join(" ".join([*titles, setting.speaker, passage.text]).casefold().split()).rstrip(".!")
        lots = _hashed(words), _hashed(f"{passage.position} {record.header.id}")
        facts.append(
            (record.key, first, passage.position, 0, *lots, "?" in passage.text, *thread, -1, -1, True)
        )
    columns = Passages._make(map(np.array, zip(*facts, strict=True), _TYPES))
    rows, places, values = maker.cells(
        [entry.passage for entry in entries], [entry.setting for entry in entries]
    )
    is_word = (places >> p.FIELD_SHIFT <= p.TITLE) & (places & p.SLOTS == p.WORD)
    columns.lengths[:] = np.bincount(rows[is_word], minlength=len(entries))
    order = np.argsort(rows << 32 | places)
    return columns, Counts(
        *(np.asarray(column)[order].astype(np.int32) for column in (rows + start, places, values))
    )


def _hashed(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest())


def _counted(tables: Tables, cells: Counts, sign: int) -> Tables:
    """Add whole passages to every table, or take them away. The cells are in order."""
    if not len(cells.rows):
        return tables
    rows, terms = cells.rows, np.asarray(cells.values, np.int32) - 1
    fields, slots = (
        (cells.columns >> p.FIELD_SHIFT).astype(np.int8),
        (cells.columns & p.SLOTS).astype(np.int8),
    )
    lemmas = np.flatnonzero(slots == p.LEMMA)  # each follows its word

    def inverse(is_kept: Mask) -> Counts:
        return Counts(terms[is_kept], rows[is_kept])

    return Tables(
        tables.longer,
        tables.terms.plus(cells, sign),
        tables.holders.plus(inverse(((fields <= p.SPEAKER) & (slots <= p.LEMMA)) | (terms % 2 == 1)), sign),
        tables.subjects.plus(
            inverse(is_about := fields >= p.SUBJECT)._replace(values=2.0 - (fields[is_about] == p.TOPIC)),
            sign,
        ),
        tables.speakers.plus(inverse(fields == p.SPEAKER), sign),
        tables.lemmas.plus(Counts(terms[lemmas - 1], terms[lemmas]), sign),
    )


def _thread(passages: Passages, names: Names, changed: Integers) -> None:
    """Set `before` and `after` throughout the threads of some passages."""
    own = np.flatnonzero(passages.is_live & np.isin(passages.threads, passages.threads[changed]))
    keys: list[Any] = [column[own] for column in (passages.rows, passages.moments, passages.threads)]
    order = np.lexsort(keys)
    is_tied = np.logical_and.reduce([key[order][1:] == key[order][:-1] for key in keys])
    ids = passages.ids[own]
    if (is_tied & (ids[order][1:] != ids[order][:-1])).any():
        ids = _ranked(ids, names)
    own = own[np.lexsort([passages.positions[own], ids, *keys])]
    passages.before[own] = passages.after[own] = -1
    follows = np.flatnonzero(passages.threads[own][1:] == passages.threads[own][:-1])
    passages.before[own[follows + 1]], passages.after[own[follows]] = own[follows], own[follows + 1]


def _ranked(ids: Ids, names: Names) -> Ids:
    """Numbers that are in the order of the ids."""
    distinct, which = np.unique(ids, return_inverse=True)
    texts = json.loads(
        f"[{','.join([names.texts[id] if id >= 0 else json.dumps('') for id in distinct.tolist()])}]"
    )
    return np.argsort(sorted(range(len(texts)), key=texts.__getitem__)).astype(np.int32)[which]


def _saved(index: Index) -> Saved:
    tables: list[Values] = [
        part for table in index.tables for part in (table.indptr, table.columns, table.values)
    ]
    return Saved(
        index.head,
        np.unique(index.passages.keys),
        [index.size, index.phrases],
        [index.names.packed(), *index.passages, *tables],
    )


def _loaded(saved: Saved) -> Index:
    arrays = iter(saved.arrays)
    names, passages = Names.unpacked(next(arrays)), Passages(*islice(arrays, len(Passages._fields)))
    no_totals = np.empty((0, 2))
    tables = Tables._make(
        Rows.from_csr(next(arrays), next(arrays), next(arrays), no_totals) for _ in Tables._fields
    )
    size, phrases = saved.numbers
    return Index(saved.head, names, passages, tables, size, 0, phrases, saved.is_intact)


_LAYOUT = layout_of(
    "arrays/**/*.py recall/building.py recall/cells.py recall/index.py recall/p*.py recall/terms.py",
    [(sorted(language.function_words), language.prepositions) for language in LANGUAGES.values()],
    Stemmer.version(),
)
