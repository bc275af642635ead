"""Find the names in a text that some passage is about, and how strongly each leads there."""

from collections.abc import Sequence

import numpy as np

from distgraph.arrays.types import Floats, Ids, Integers
from distgraph.recall.index import Index
from distgraph.recall.weights import Weights

MOST_SUBJECTS = 200  # passages: a name that more are about leads to their first passages, or else nowhere


def named(index: Index, terms: Sequence[str]) -> list[tuple[int, int, int]]:
    """The start, end and number of each run of terms that may be a subject: in order, and the longest first."""
    found, get = [], index.names.get
    for start, name in enumerate(terms):
        own, end = [(start, start + 1, get(name))], start + 1
        while end < len(terms) and get(opening := name + " ") is not None:
            name, end = opening + terms[end], end + 1
            own.append((start, end, get(name)))
        found += [(start, end, number) for start, end, number in own[::-1] if number is not None]
    is_subject = index.tables.subjects.lengths(np.array([number for *_, number in found], np.int32)).tolist()
    return [each for each, is_one in zip(found, is_subject, strict=True) if is_one]


def about(index: Index, names: Integers, weights: Weights) -> tuple[Integers, Ids, Floats]:
    """For each passage about one of some names: which of them, the passage, and how surely it is the one meant."""
    table = index.tables.subjects
    lengths = table.lengths(names)
    _, passages, grades = table.gather(names)
    which, is_first = np.repeat(np.arange(len(names)), lengths), grades > 1
    rivals = np.maximum(np.bincount(which, is_first, len(names)), 1)[which]
    kept = np.where(is_first, rivals, lengths[which]) <= MOST_SUBJECTS
    sureness = np.where(is_first, 1, weights.topic) / rivals**weights.rivals
    return which[kept], passages[kept], sureness[kept]
