"""Passages that are alike tend to answer the same question, so they pool some of their activation."""

import numpy as np

from distgraph.arrays.kernels import borrowing
from distgraph.arrays.rows import Rows, row, value
from distgraph.arrays.types import Floats, Ids, Offsets
from distgraph.recall.index import Index
from distgraph.recall.places import FIELD_SHIFT, SLOTS, TITLE, WORD

NEIGHBOURS = 5

_BITS = 16  # for a passage's place among the others
_MASK = (1 << _BITS) - 1


def pooled(index: Index, passages: Ids, scores: Floats, share: float) -> Floats:
    """Move each score towards those of the passages most like its own. The first passage stays the best."""
    cells = np.empty(int(index.passages.lengths[passages].sum()), np.int64)
    _list_words(index.tables.terms, passages, cells)
    cells.sort()
    products = np.zeros((len(passages), len(passages)))
    _multiply(
        index.tables.holders,
        index.count,
        cells,
        np.empty(len(passages), np.int32),
        np.empty(len(passages)),
        products,
    )
    lengths = np.sqrt(products.diagonal()) + 1e-9
    cosines = ((products + products.T) / lengths / lengths[:, None]).round(9)
    np.fill_diagonal(cosines, 0)
    if len(passages) > NEIGHBOURS:
        cosines *= cosines >= np.partition(cosines, -NEIGHBOURS)[:, -NEIGHBOURS, None]
    mixed = (1 - share) * scores + share * (cosines @ scores) / (cosines.sum(axis=1) + 1e-9)
    mixed *= scores[0] / max(mixed[0], 1.02 * mixed[1:].max(initial=0))
    return np.append(scores[0], mixed[1:])


@borrowing
def _list_words(table: Rows, passages: Ids, cells: Offsets) -> None:
    """A cell for each word of each passage: its term, and then the passage's place."""
    size = 0
    for at in range(len(passages)):
        places, values = row(table, passages[at])
        for cell in range(len(places)):
            if places[cell] >> FIELD_SHIFT <= TITLE and places[cell] & SLOTS == WORD:
                cells[size] = np.int64(value(values, cell) - 1) << _BITS | at
                size += 1


@borrowing
def _multiply(
    holders: Rows, count: int, cells: Offsets, owners: Ids, weights: Floats, products: Floats
) -> None:
    """The lower half of the passages' dot products. A term weighs log(1 + its count) times its rarity."""
    start = 0
    while start < len(cells):
        term, size = cells[start] >> _BITS, 0
        rarity = np.log((count + 1) / (len(row(holders, term)[0]) + 0.5))
        while start < len(cells) and cells[start] >> _BITS == term:
            end = start + 1
            while end < len(cells) and cells[end] == cells[start]:
                end += 1
            owners[size], weights[size] = cells[start] & _MASK, np.log1p(end - start) * rarity
            for other in range(size + 1):
                products[owners[size], owners[other]] += weights[size] * weights[other]
            start, size = end, size + 1
