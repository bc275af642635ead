"""An index as the arrays of a file."""

from collections.abc import Collection
from itertools import chain, islice

import numpy as np
import Stemmer

from distgraph.arrays.counts import Counts
from distgraph.arrays.erasing import subtract
from distgraph.arrays.keeping import Kind, layout_of
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.names import ERASED, Names
from distgraph.arrays.rows import Base, Rows, row
from distgraph.arrays.snapshot import Erasure, Saved
from distgraph.arrays.types import Integers, Mask, Values
from distgraph.recall import building
from distgraph.recall.index import Index, Passages, Tables
from distgraph.stores.base import Store
from distgraph_ingest.grammar.languages import LANGUAGES

_LAYOUT = layout_of(
    "arrays/**/*.py recall/building.py recall/cells.py recall/entries.py recall/index.py recall/p*.py "
    "recall/saving.py recall/terms.py",
    [(sorted(language.function_words), language.prepositions) for language in LANGUAGES.values()],
    Stemmer.version(),
)


def indexes(store: Store) -> Kind[Index]:
    """How to keep the index of a store. It reads whole passages, so it has no use for the blocks of trees."""
    return Kind(
        lambda changes, _, spill: building.build(store, changes, spill),
        lambda index, changes, _: building.advance(store, index, changes),
        _saved,
        _loaded,
        _erase,
        _LAYOUT,
    )


def _saved(index: Index) -> Saved:
    texts = index.names.texts.copy()
    for number in _unused(
        index
    ).tolist():  # it was numbered and then not kept, so no erasure would think of it
        texts[number] = ERASED
    arrays = list(chain[Values](index.passages, *(table.base for table in index.tables)))
    return Saved(index.head, [Names(texts)], [index.phrases], arrays)


def _loaded(saved: Saved) -> Index:
    (names,), (phrases,), arrays = saved.names, saved.numbers, iter(saved.arrays)
    passages = Passages(*islice(arrays, len(Passages._fields)))
    tables = Tables._make(Rows.over(Base(*islice(arrays, len(Base._fields)))) for _ in Tables._fields)
    return Index(saved.head, names, passages, tables, phrases)


def _erase(index: Index, keys: Collection[int], erasure: Erasure) -> None:
    """Subtract some documents' passages, and overwrite their facts, and the phrases and words that only they had."""
    passages, tables = index.passages, index.tables
    gone = np.flatnonzero(passages.is_live & np.isin(passages.keys, list(keys)))
    cells = Counts(*tables.terms.gather(gone))
    subtract(erasure, tables._asdict(), building.counted(cells))

    terms = np.unique(np.asarray(cells.values, np.int32) - 1)
    spent = terms[tables.holders.lengths(terms) == 0]
    _prune(tables, spent[spent % 2 == 1], erasure)
    has_own_names = len(spent) or (passages.ids[gone] >= 0).any()

    erasure.overwrite(passages.is_live, gone, False)
    rest = building.thread(passages, index.names, gone)
    erasure.changed(passages.before, rest, rest + 1)
    erasure.changed(passages.after, rest, rest + 1)
    for column in passages[1:]:
        erasure.overwrite(column, gone, 0)
    if has_own_names:
        erasure.erase_names(index.names, _unused(index))


def _prune(tables: Tables, phrases: Integers, erasure: Erasure) -> None:
    """Take out of the trie whichever of some phrases are now unused, and then what led only to those."""
    trie = tables.longer.base
    while len(phrases := phrases[tables.holders.lengths(phrases) + tables.longer.lengths(phrases) == 0]):
        places = np.flatnonzero(np.isin(trie.values, phrases))
        shorter = trie.indptr.searchsorted(places.astype(np.uint32), "right") - 1
        subtract(
            erasure,
            tables._asdict(),
            [("longer", Counts(shorter, trie.columns[places], trie.values[places]))],
        )
        phrases = np.unique(shorter[shorter % 2 == 1])


def _unused(index: Index) -> Integers:
    """The numbers of the names that no passage has: as a word, in a phrase, as its thread or as its id."""
    passages, tables = index.passages, index.tables
    is_used = np.zeros(len(index.names.texts), bool)
    _mark_words(tables.terms, tables.longer, is_used)
    labels = np.concatenate(
        (passages.threads[passages.is_live], passages.ids[passages.is_live]), dtype=np.int64
    )
    is_used[labels[labels >= 0]] = True
    return np.flatnonzero(~is_used)


@borrowing
def _mark_words(terms: Rows, longer: Rows, is_used: Mask) -> None:
    for cell in terms.base.values:  # 1 + a term, or 0 where one was erased
        if cell & 1:
            is_used[cell >> 1] = True
    for term in range(len(longer.base.indptr) - 1):
        for word in row(longer, term)[0]:
            is_used[word >> 1] = True
            if not term & 1:
                is_used[term >> 1] = True
