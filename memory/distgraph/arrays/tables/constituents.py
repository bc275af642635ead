"""Merge trees into the constituent tree network: one node for each distinct word and each distinct phrase.

A phrase is its ordered children, and is always numbered above them. So a node's row of edges starts with its
children, and the `phrases` table, which files a phrase under its higher child, has no long rows at hubs.
"""

from collections.abc import Iterator

import numpy as np

from distgraph.arrays.counting import Counter, Work
from distgraph.arrays.counts import LARGEST, Counts, check_fits
from distgraph.arrays.kernels import borrowing, inlined, wide
from distgraph.arrays.rows import Rows, row, search, value
from distgraph.arrays.types import Ids

# Most nodes are no phrase's higher child, or only one's, so this many bits' worth of them share a row of `phrases`.
SHARED = 2

_NUMBER, _LEFT, _RIGHT, _TIMES = range(4)  # what is known of each distinct phrase
_BATCH = 1 << 18  # phrases


@inlined
def phrase_cell(left: int, right: int) -> tuple[int, int]:
    """Where `phrases` keeps a phrase's number. The column is the lower child, the order, and the rest of the higher."""
    higher, lower = max(left, right), min(left, right)
    return higher >> SHARED, (2 * lower + (left > right)) << SHARED | higher & (1 << SHARED) - 1


@inlined
def sister(node: int, column: int) -> int:
    """The lower child in a cell of a node's row of `phrases`; or -1, if the higher one is another node."""
    return column >> SHARED + 1 if (node ^ column) & (1 << SHARED) - 1 == 0 else -1


@borrowing
def find_phrase(phrases: Rows, left: int, right: int) -> int:
    """The number of a phrase, or -1."""
    index, column = phrase_cell(left, right)
    columns, numbers = row(phrases, index)
    place = search(columns, column)
    return int(value(numbers, place)) if place < len(columns) and columns[place] == column else -1


def _count(work: Work) -> Iterator[tuple[str, Counts]]:
    """A phrase gets its number when it first occurs, and gives it up with its last occurrence."""
    edges, phrases = work.tables["edges"], work.tables["phrases"]
    joins = int((work.corpus.lengths(work.numbers) // 2).sum())  # no tree has more
    found = work.spill.zeros(4 * joins, np.int32).reshape(-1, 4)
    slots = work.spill.zeros(1 << (joins + joins // 4).bit_length(), np.int32)
    distinct, nodes = 0, (first_new := max(work.first_phrase, edges.height))
    for forest in work.forests():
        distinct, nodes = _merge_trees(
            forest.codes, phrases, distinct, nodes, found, slots, forest.codes.copy()
        )
        check_fits("the number of distinct words and phrases", nodes, LARGEST >> SHARED + 1)
    del slots
    for start in range(0, distinct, _BATCH):
        number, left, right, times = own = found[start : min(start + _BATCH, distinct)].T.copy()
        starts, ends = (
            np.concatenate((number, number, left, right)),
            np.concatenate((left, right, number, number)),
        )
        yield "edges", Counts(starts, ends, np.tile(times, 4))
        is_last = work.sign < 0 and edges.at(number, left) == times * (1 + (left == right))
        own = np.ascontiguousarray(own[:, (number >= first_new) | is_last])
        _locate(own, cells := np.empty((2, own.shape[1]), np.int32))
        yield "phrases", Counts(cells[0], cells[1], own[_NUMBER])


COUNTER = Counter({"edges": "counts", "phrases": "numbers"}, _count, "constituent")


@inlined
def _scrambled(left: int, right: int) -> int:
    """A hash of two numbers: multiplying by large odd constants mixes their bits into the middle ones."""
    return (left * 0x1E3779B97F4A7C15 + right) * 0x3F58476D1CE4E5B9 >> 31


@borrowing
def _merge_trees(
    codes: Ids, phrases: Rows, distinct: int, nodes: int, found: Ids, slots: Ids, stack: Ids
) -> tuple[int, int]:
    """Give `found` a row for each distinct phrase. `slots` is a hash table of those rows, from 1."""
    depth = 0
    for code in codes:
        if code >= 0:
            stack[depth] = code
            depth += 1
            continue
        depth -= 1
        left, right = wide(stack[depth - 1]), wide(stack[depth])
        slot = _scrambled(left, right) & (len(slots) - 1)
        while slots[slot] and (
            found[slots[slot] - 1, _LEFT] != left or found[slots[slot] - 1, _RIGHT] != right
        ):
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            number = find_phrase(phrases, left, right)
            if number < 0:
                number = nodes
                nodes += 1
            found[distinct, _NUMBER], found[distinct, _LEFT], found[distinct, _RIGHT] = number, left, right
            distinct += 1
            slots[slot] = distinct
        found[slots[slot] - 1, _TIMES] += 1
        stack[depth - 1] = found[slots[slot] - 1, _NUMBER]
    return distinct, nodes


@borrowing
def _locate(phrases: Ids, cells: Ids) -> None:
    for at in range(phrases.shape[1]):
        cells[0, at], cells[1, at] = phrase_cell(wide(phrases[_LEFT, at]), wide(phrases[_RIGHT, at]))
