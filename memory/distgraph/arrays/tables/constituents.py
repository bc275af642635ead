"""Merge trees into the constituent tree network: one node for each distinct word and each distinct phrase.

A phrase is its ordered children, and is always numbered above them. So a node's row of edges starts with its
children, and the `phrases` table, which files a phrase under its higher child, has no long rows at hubs.
"""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.kernels import borrowing, inlined, wide
from distgraph.arrays.rows import Counts, Rows, row, search
from distgraph.arrays.types import Floats, Ids


class Constituents(NamedTuple):
    """What some trees add to the network."""

    edges: Counts
    phrases: Counts  # only those that had no number
    nodes: int  # the next free number


@inlined
def phrase_cell(left: int, right: int) -> tuple[int, int]:
    """Where the `phrases` table keeps a phrase's number. Half of the column is the lower child."""
    return max(left, right), 2 * min(left, right) + (left > right)


@borrowing
def find_phrase(phrases: Rows, left: int, right: int) -> int:
    """The number of a phrase, or -1. A phrase that has been forgotten keeps its number and has no edges."""
    index, column = phrase_cell(left, right)
    columns, numbers = row(phrases, index)
    place = search(columns, column)
    return int(numbers[place]) if place < len(columns) and columns[place] == column else -1


def count_constituents(codes: Ids, phrases: Rows, nodes: int) -> Constituents:
    """Count the edges of postfix trees. `nodes` is the first number that new phrases may take."""
    joins = int(np.count_nonzero(codes < 0))
    found, counts = np.empty((5, joins), np.int32), np.zeros(joins)
    slots = np.zeros(1 << (2 * joins).bit_length(), np.int32)
    distinct, end = _merge_trees(codes, phrases, nodes, found, counts, slots, np.empty(len(codes), np.int32))
    number, left, right, index, column = found[:, :distinct]
    edges = Counts(
        np.concatenate((number, number, left, right)),
        np.concatenate((left, right, number, number)),
        np.tile(counts[:distinct], 4),
    )
    is_new = number >= nodes
    return Constituents(edges, Counts(index[is_new], column[is_new], number[is_new].astype(np.float64)), end)


@inlined
def _scrambled(left: int, right: int) -> int:
    """A hash of two numbers: multiplying by large odd constants mixes their bits into the middle ones."""
    return (left * 0x1E3779B97F4A7C15 + right) * 0x3F58476D1CE4E5B9 >> 31


@borrowing
def _merge_trees(
    codes: Ids, phrases: Rows, nodes: int, found: Ids, counts: Floats, slots: Ids, stack: Ids
) -> tuple[int, int]:
    """Fill `found` with a column for each distinct phrase. `slots` is a hash table of those columns, from 1."""
    depth = distinct = 0
    for code in codes:
        if code >= 0:
            stack[depth] = code
            depth += 1
            continue
        depth -= 1
        left, right = wide(stack[depth - 1]), wide(stack[depth])
        slot = _scrambled(left, right) & (len(slots) - 1)
        while slots[slot] and (found[1, slots[slot] - 1] != left or found[2, slots[slot] - 1] != right):
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            number = find_phrase(phrases, left, right)
            if number < 0:
                number = nodes
                nodes += 1
            found[0, distinct], found[1, distinct], found[2, distinct] = number, left, right
            found[3, distinct], found[4, distinct] = phrase_cell(left, right)
            distinct += 1
            slots[slot] = distinct
        counts[slots[slot] - 1] += 1
        stack[depth - 1] = found[0, slots[slot] - 1]
    return distinct, nodes
