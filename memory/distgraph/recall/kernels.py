"""The loops of `recall` that touch many passages."""

import numpy as np

from distgraph.arrays.kernels import borrowing, inlined
from distgraph.arrays.rows import Rows, row
from distgraph.arrays.types import Floats, Ids, Mask, Offsets
from distgraph.recall.fields import FIELD_BITS, STEP, Field

SIEVE = 1024  # slots, by the low bits of a term

_TITLE, _LINK = int(Field.TITLE), int(Field.LINK)


@borrowing
def activate(
    holders: Rows, terms: Ids, weights: Floats, lengths: Ids, damping: tuple[float, float], scores: Floats
) -> None:
    """Add each term's BM25 to the passages that have it. `damping` is a constant, and a rate for length."""
    for at in range(len(terms)):
        passages, counts = row(holders, terms[at])
        for cell in range(len(passages)):
            passage, count = np.uint64(passages[cell]), counts[cell]
            scores[passage] += weights[at] * count / (count + damping[0] + damping[1] * lengths[passage])


@inlined
def _is_ahead(one: int, other: int, scores: Floats, moments: Floats, lots: Offsets) -> bool:
    if scores[one] != scores[other]:
        return bool(scores[one] > scores[other])
    return bool(moments[one] > moments[other] or (moments[one] == moments[other] and lots[one] > lots[other]))


@borrowing
def select(scores: Floats, allowed: Mask, prints: Offsets, moments: Floats, lots: Offsets, best: Ids) -> int:
    """Fill `best` in order, and return how many there are. Of passages with one print, only the best is taken."""
    size, floor = 0, 1e-300
    for passage in range(len(scores)):
        if scores[passage] < floor or not allowed[passage]:
            continue
        gap = min(size, len(best) - 1)  # the place that it would free or take
        for at in range(size):
            if prints[best[at]] == prints[passage]:
                gap = at
        if gap < size and not _is_ahead(passage, best[gap], scores, moments, lots):
            continue
        size += gap == size
        while gap and _is_ahead(passage, best[gap - 1], scores, moments, lots):
            best[gap] = best[gap - 1]
            gap -= 1
        best[gap] = passage
        if size == len(best):
            floor = scores[best[size - 1]]
    return size


@borrowing
def count(
    table: Rows, passages: Ids, terms: Ids, sieve: Mask, pairs: Ids, counts: Floats, paired: Floats
) -> None:
    """Count `terms` in some passages, as `counts[field, passage, term]`. `sieve` is true at the low bits of each.

    A row of `pairs` is two terms, 1 for a link or else 0, and the column of `paired` to set if a passage has them.
    """
    for at in range(len(passages)):
        places, values = row(table, passages[at])
        for cell in range(len(places)):
            term, field = values[cell] - 1, places[cell] >> FIELD_BITS
            if field > _LINK:
                break
            if not sieve[np.uint64(term & (SIEVE - 1))]:
                continue
            for own in range(len(terms)):
                counts[field, at, own] += terms[own] == term
            for earlier in range(max(cell - 3, 0), cell):  # a lemma stands in its word's place
                if places[earlier] // STEP + 1 == places[cell] // STEP:
                    _mark(pairs, values[earlier] - 1, term, field == _LINK, paired[at])


@inlined
def _mark(pairs: Ids, first: int, second: int, is_link: bool, paired: Floats) -> None:
    for at in range(len(pairs)):
        if pairs[at, 0] == first and pairs[at, 1] == second and pairs[at, 2] == is_link:
            paired[pairs[at, 3]] = 1
