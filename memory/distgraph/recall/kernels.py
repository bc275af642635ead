"""The loops that carry activation from a question to passages."""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.kernels import borrowing, inlined, wide
from distgraph.arrays.rows import Rows, row, value
from distgraph.arrays.types import Floats, Ids, Mask, Offsets
from distgraph.recall.places import (
    FIELD_SHIFT,
    LEMMA,
    LINK,
    NAME,
    OFFSET_SHIFT,
    SEGMENT_SHIFT,
    SLOTS,
    SPEAKER,
    TEXT,
)

SIEVE = 2048  # slots, by the low bits of a term


class Sought(NamedTuple):
    """A question's words, as the kernels take them."""

    terms: Ids  # for each word: its own, and its lemma's
    weights: Floats
    in_text: Floats  # what each counts where it is written, and is not the speaker's name
    sieve: Mask  # true at the low bits of each of `terms`
    pairs: Ids  # two words, and 1 for a link or else 0
    damping: tuple[float, float]  # BM25's, as a constant and a rate for length


class Around(NamedTuple):
    """Each passage's neighbours, and the shares of their words that it borrows."""

    before: Ids
    after: Ids
    asks: Mask
    allowed: Mask
    shares: tuple[
        float, float, float
    ]  # from a question before it, from any other before it, and from the rest


@borrowing
def activate(holders: Rows, sought: Sought, lengths: Ids, scores: Floats) -> None:
    """Add each word's BM25 to the passages that have it. A word with another lemma gives half to each."""
    for word in range(len(sought.terms)):
        kinds = 1 + (sought.terms[word, 0] != sought.terms[word, 1])
        weight, (constant, rate) = sought.weights[word] / kinds, sought.damping
        for kind in range(kinds):
            passages, counts = row(holders, sought.terms[word, kind])
            for cell in range(len(passages)):
                passage, count = np.uint64(passages[cell]), value(counts, cell)
                scores[passage] += weight * count / (count + constant + rate * lengths[passage])


@inlined
def _is_ahead(one: int, other: int, scores: Floats, moments: Floats, lots: Offsets) -> bool:
    if scores[one] != scores[other]:
        return bool(scores[one] > scores[other])
    return bool(moments[one] > moments[other] or (moments[one] == moments[other] and lots[one] > lots[other]))


@borrowing
def select(
    scores: Floats, allowed: Mask, prints: Offsets, moments: Floats, lots: Offsets, best: Ids, own: Offsets
) -> int:
    """Fill `best` in order, and return how many there are. Of passages with one print, only the best is taken.

    `own` is room for their prints.
    """
    size, floor = 0, 1e-300
    for passage in range(len(scores)):
        if scores[passage] < floor or not allowed[passage]:
            continue
        gap = min(size, len(best) - 1)  # the place that it would free or take
        for at in range(size):
            if own[at] == prints[passage]:
                gap = at
        if gap < size and not _is_ahead(passage, best[gap], scores, moments, lots):
            continue
        size += gap == size
        while gap and _is_ahead(passage, best[gap - 1], scores, moments, lots):
            best[gap], own[gap] = best[gap - 1], own[gap - 1]
            gap -= 1
        best[gap], own[gap] = passage, prints[passage]
        if size == len(best):
            floor = scores[best[size - 1]]
    return size


@borrowing
def weigh(
    table: Rows,
    lengths: Ids,
    sought: Sought,
    around: Around,
    passages: Ids,
    counts: Floats,
    found: Floats,
    paired: Floats,
) -> None:
    """For each passage and word, `found` gets: its weight there, the same with what is borrowed, and 1 for a speaker.

    `paired` gets 1 for each pair that it has. `counts` is room for three numbers a word.
    """
    for at in range(len(passages)):
        passage = wide(passages[at])
        damping = sought.damping[0] + sought.damping[1] * lengths[passage]
        _count(table, passage, sought, counts, paired[at])
        for word in range(len(sought.terms)):
            found[2, at, word] = is_speaker = counts[word, 2] > 0
            own = max(
                _weight(sought, counts, word, damping), sought.weights[word] * is_speaker / (1 + damping)
            )
            found[0, at, word] = found[1, at, word] = own
        for side in range(2):
            other = passage
            for step in range(2):
                other = wide(around.after[other] if side else around.before[other])
                if other < 0 or not around.allowed[other]:
                    break
                share = around.shares[2 if side or step else 0 if around.asks[other] else 1]
                damping = sought.damping[0] + sought.damping[1] * lengths[other]
                _count(table, other, sought, counts, paired[at, :0])
                for word in range(len(sought.terms)):
                    found[1, at, word] = max(
                        found[1, at, word], share * _weight(sought, counts, word, damping)
                    )


@inlined
def _weight(sought: Sought, counts: Floats, word: int, damping: float) -> float:
    times = max(counts[word, 0], counts[word, 1]) * sought.in_text[word]
    return sought.weights[word] * times / (times + damping)  # type: ignore[no-any-return]


@inlined
def _count(table: Rows, passage: int, sought: Sought, counts: Floats, paired: Floats) -> None:
    """How often a passage has each word's term, its lemma, and either as a speaker; and which pairs it has."""
    for word in range(len(counts)):
        counts[word, 0] = counts[word, 1] = counts[word, 2] = 0
    places, values = row(table, passage)
    for cell in range(len(places)):
        term = value(values, cell) - 1
        if not sought.sieve[np.uint64(term & (SIEVE - 1))]:
            continue
        field = places[cell] >> FIELD_SHIFT
        if places[cell] & SLOTS > LEMMA or field > LINK:
            continue
        for word in range(len(counts) if field < LINK else 0):
            for kind in range(2):
                counts[word, 2 if field == SPEAKER else kind] += sought.terms[word, kind] == term
        for earlier in range(max(cell - 5, 0), cell if len(paired) else 0):
            is_next = (places[earlier] >> OFFSET_SHIFT) + 1 == places[cell] >> OFFSET_SHIFT
            for pair in range(len(paired) if is_next and places[earlier] & SLOTS <= LEMMA else 0):
                first, second, is_link = sought.pairs[pair, 0], sought.pairs[pair, 1], sought.pairs[pair, 2]
                if (
                    is_link == (field == LINK)
                    and _is(sought, second, term)
                    and _is(sought, first, value(values, earlier) - 1)
                ):
                    paired[pair] = 1


@inlined
def _is(sought: Sought, word: int, term: int) -> bool:
    return bool(sought.terms[word, 0] == term or sought.terms[word, 1] == term)


@borrowing
def best_segments(
    table: Rows, passages: Ids, terms: Ids, weights: Floats, names: Ids, firsts: Floats, seen: Ids, best: Ids
) -> None:
    """For each passage: its first sentence with the most of its own row of `weights`, and then with its name.

    `terms` is as in `Sought`, `firsts` is what each one's first sentence counts, and `seen` is room for the words.
    """
    for at in range(len(passages)):
        places, values = row(table, passages[at])
        for word in range(len(seen)):
            seen[word] = -1
        best[at] = segment = 0
        total = most = 0.0
        for cell in range(len(places)):
            if places[cell] >> FIELD_SHIFT != TEXT:
                break
            if places[cell] >> SEGMENT_SHIFT != segment:
                segment, total = wide(places[cell] >> SEGMENT_SHIFT), 0.0
            term, is_word = value(values, cell) - 1, places[cell] & SLOTS < NAME
            total += 1e-3 * (term == names[at])
            for word in range(len(terms) if is_word else 0):
                if (terms[word, 0] == term or terms[word, 1] == term) and seen[word] != segment:
                    seen[word] = segment
                    total += weights[at, word] * (1 if segment else firsts[at])
            if total > most + 1e-9:
                best[at] = segment
                most = total
