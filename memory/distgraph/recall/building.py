"""Make an index from a store's passages, or from the index before it and what has changed."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from distgraph.arrays.assembling import assembled, changed, table_of
from distgraph.arrays.counts import Counts
from distgraph.arrays.names import Names
from distgraph.arrays.spill import Column, Spill
from distgraph.arrays.types import Ids, Integers, Mask, Values
from distgraph.changes import Changes
from distgraph.recall import places as p
from distgraph.recall.entries import batches
from distgraph.recall.index import HOLDINGS, TYPES, Index, Passages, Tables
from distgraph.recall.phrases import Phrases
from distgraph.stores.base import Store

_ROWS = 1 << 18  # of the trie, that are read at a time


def build(store: Store, changes: Changes, spill: Spill) -> Index:
    names, phrases = Names(), Phrases(table_of(None, "numbers"), 0)
    columns = [Column(spill, kind) for kind in TYPES]

    def counts() -> Iterator[tuple[str, Counts]]:
        for own, cells in batches(store, list(changes.added), names, phrases, 0):
            for column, values in zip(columns, list[Values](own), strict=True):
                column.append(values)
            yield from counted(cells)
        for start in range(0, phrases.longer.height, _ROWS):
            yield "longer", Counts(*phrases.longer.gather(np.arange(start, start + _ROWS)))

    tables = Tables(**assembled(counts(), HOLDINGS, spill))
    passages = Passages._make(column.finish() for column in columns)
    thread(passages, names, np.arange(len(passages.keys)))
    return Index(changes.head, names, passages, tables, phrases.count)


def advance(store: Store, index: Index, changes: Changes) -> Index:
    """A moved document is taken out and put in again, as its id may give its title, and its place in a thread."""
    old, names, phrases = index.passages, index.names, Phrases(index.tables.longer, index.phrases)
    gone = np.flatnonzero(old.is_live & np.isin(old.keys, [*changes.removed, *changes.moved]))
    tables = changed(index.tables._asdict(), counted(Counts(*index.tables.terms.gather(gone))), -1)
    columns = [old]
    for own, cells in batches(store, sorted({*changes.moved, *changes.added}), names, phrases, len(old.keys)):
        columns.append(own)
        tables = changed(tables, counted(cells), 1)
    passages = Passages._make(map(np.concatenate, zip(*columns, strict=True)))
    passages.is_live[gone] = False
    thread(passages, names, np.concatenate((gone, np.arange(len(old.keys), len(passages.keys)))))
    tables["longer"] = phrases.longer
    return replace(
        index, head=changes.head, passages=passages, tables=Tables(**tables), phrases=phrases.count
    )


def counted(cells: Counts) -> Iterator[tuple[str, Counts]]:
    """What whole passages add to each table, from their cells of `terms`, in order."""
    rows, terms = cells.rows, np.asarray(cells.values, np.int32) - 1
    fields, slots = (
        (cells.columns >> p.FIELD_SHIFT).astype(np.int8),
        (cells.columns & p.SLOTS).astype(np.int8),
    )
    lemmas, is_about = np.flatnonzero(slots == p.LEMMA), fields >= p.SUBJECT  # each lemma follows its word

    def inverse(is_kept: Mask) -> Counts:
        return Counts(terms[is_kept], rows[is_kept])

    yield "terms", cells
    yield "holders", inverse(((fields <= p.SPEAKER) & (slots <= p.LEMMA)) | (terms % 2 == 1))
    yield "subjects", inverse(is_about)._replace(values=2.0 - (fields[is_about] == p.TOPIC))
    yield "speakers", inverse(fields == p.SPEAKER)
    yield "lemmas", Counts(terms[lemmas - 1], terms[lemmas])


def thread(passages: Passages, names: Names, some: Integers) -> Integers:
    """Set `before` and `after` throughout the threads of some passages, and say which passages those have."""
    own = np.flatnonzero(passages.is_live & np.isin(passages.threads, passages.threads[some]))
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
    return own


def _ranked(ids: Ids, names: Names) -> Ids:
    """Numbers that are in the order of the ids."""
    distinct, which = np.unique(ids, return_inverse=True)
    texts = json.loads(
        f"[{','.join([names.texts[id] if id >= 0 else json.dumps('') for id in distinct.tolist()])}]"
    )
    return np.argsort(sorted(range(len(texts)), key=texts.__getitem__)).astype(np.int32)[which]
