"""Count the company that words keep: which words stand near which, within one paragraph."""

from collections.abc import Iterator

import numpy as np

from distgraph.arrays.counting import Counter, Work
from distgraph.arrays.counts import Counts
from distgraph.arrays.forest import Forest
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.types import Ids, Offsets

# Words on either side. A word also keeps its own company, so that two which stand together have contexts in common.
WINDOW = 12


def _count(work: Work) -> Iterator[tuple[str, Counts]]:
    return (("company", counts) for counts in work.in_windows(WINDOW + 1, _company))


COUNTER = Counter({"company": "counts"}, _count)


def _company(forest: Forest) -> Counts:
    """A symmetric table from word to word. It is built as rows, since the pairs are too many to list."""
    is_word = forest.codes >= 0
    known, words = np.unique(
        forest.codes[is_word], return_inverse=True
    )  # no array is as long as the vocabulary
    sentences = np.repeat(np.arange(len(forest.paragraphs), dtype=np.int32), np.diff(forest.starts))[is_word]
    breaks = (np.diff(forest.paragraphs, prepend=0) != 0) | (np.diff(forest.documents, prepend=0) != 0)
    paragraphs = breaks.cumsum(dtype=np.int32)[sentences]
    places = np.argsort(words, kind="stable")

    height = len(known)
    ends, latest = np.zeros(height, np.int64), np.full(height, -1, np.int32)
    _fill(words, paragraphs, places, latest, ends, np.empty(0, np.int32), np.empty(0, np.int32))
    indptr = np.concatenate(([0], ends.cumsum()))
    columns, values = np.empty(indptr[-1], np.int32), np.zeros(indptr[-1], np.int32)
    latest.fill(-1)
    _fill(words, paragraphs, places, latest, indptr[:-1].copy(), columns, values)
    return Counts(np.repeat(known, ends), known[columns], values)


@borrowing
def _fill(
    words: Offsets,
    paragraphs: Ids,
    places: Offsets,
    latest: Ids,
    ends: Offsets,
    columns: Ids,
    values: Ids,
) -> None:
    """Append each word to the rows of its neighbours. Given no `columns`, only measure the rows.

    `places` visits the words in ascending order, so each row comes out sorted and needs no search: a word is
    either the `latest` in it or new to it.
    """
    for place in places:
        word = words[place]
        for other in range(max(place - WINDOW, 0), min(place + WINDOW + 1, len(words))):
            if paragraphs[other] != paragraphs[place]:
                continue
            neighbour = words[other]
            ends[neighbour] += latest[neighbour] != word
            latest[neighbour] = word
            if len(columns):
                cell = ends[neighbour] - 1
                columns[cell] = word
                values[cell] += 1
