"""Find the names in a question or a passage, and the passages that each leads to."""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.kernels import borrowing, wide
from distgraph.arrays.rows import Rows, row, value
from distgraph.arrays.types import Floats, Ids, Integers, Mask
from distgraph.recall import places as p
from distgraph.recall.index import Index
from distgraph.recall.phrases import followed
from distgraph.recall.places import LONGEST_PHRASE
from distgraph.recall.weights import Weights

MOST_SUBJECTS = 200  # passages: a name that more are about leads to their first passages, or else nowhere
MOST_HOLDERS = 50  # a name that more passages have leads only to those that are about it

_ROOM = 20_000  # ways; where some texts would need more, their later names are not followed


class Words(NamedTuple):
    """Those of some texts, one after another. A term is -1 where there is none, or the memory lacks it."""

    terms: Ids
    follows: Mask  # whether it comes straight after the word before
    names: Ids  # the term of the capitalised run that it starts
    nouns: Ids  # likewise, of a run of nouns


class Names(NamedTuple):
    """Each is the words from a start to an end. Its strength is how surely they are a name."""

    starts: Ids
    ends: Ids
    terms: Ids
    strengths: Floats


class Ways(NamedTuple):
    """Each leads from one of some `Names` to a passage, which is about it or merely has it too."""

    names: Ids
    passages: Ids
    is_about: Mask
    strengths: Floats


def words_of(index: Index, passages: Ids) -> tuple[Words, Integers]:
    """The words of some passages' text, and which of the passages each is from."""
    table = index.tables.terms
    _, places, values = table.gather(passages)
    is_text = places < p.TITLE << p.FIELD_SHIFT
    owners, places = np.repeat(np.arange(len(passages)), table.lengths(passages))[is_text], places[is_text]
    is_word = places & p.SLOTS == p.WORD
    slots = np.full((4, np.count_nonzero(is_word)), -1, np.int32)
    slots[places & p.SLOTS, is_word.cumsum() - 1] = values[is_text] - 1
    offsets = places[is_word] >> p.OFFSET_SHIFT
    follows = (offsets - 1 == np.roll(offsets, 1)) & (offsets % p.MOST > 0)
    return Words(slots[p.WORD], follows, slots[p.NAME], slots[p.NOUNS]), owners[is_word]


def names_in(index: Index, words: Words, capitals: Ids, weights: Weights) -> Names:
    """The marked runs, and any other that a passage is about. `capitals` may say how long a name each starts."""
    room = 3 * len(words.terms) + LONGEST_PHRASE
    names = Names(
        np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room)
    )
    tables, path = index.tables, np.empty(LONGEST_PHRASE, np.int32)
    size = _find_names(
        tables.longer, tables.subjects, words, capitals, (weights.part, weights.plain), path, names
    )
    return Names._make(column[:size] for column in names)


def ways_from(index: Index, terms: Ids, allowed: Mask, weights: Weights, is_a_hop: bool) -> Ways:
    """To the passages about each term; and for a hop, also to those that have it."""
    ways = Ways(np.empty(_ROOM, np.int32), np.empty(_ROOM, np.int32), np.empty(_ROOM, bool), np.empty(_ROOM))
    constants = weights.topic, weights.rivals, weights.common * is_a_hop, weights.word, weights.crowd
    size = _find_ways(index.tables.subjects, index.tables.holders, terms, allowed, constants, is_a_hop, ways)
    return Ways._make(column[:size] for column in ways)


@borrowing
def _find_names(
    longer: Rows,
    subjects: Rows,
    words: Words,
    capitals: Ids,
    doubts: tuple[float, float],
    path: Ids,
    names: Names,
) -> int:
    """`path` is room for the phrases that start at one word. `doubts` are for a part, and for no capitals."""
    size, reach, capitals_start, capitals_end = 0, 0, 0, 0
    for start in range(len(words.terms)):
        depth, term = 0, wide(words.terms[start])
        while term >= 0 and depth < len(path):
            path[depth], depth = term, depth + 1
            end = start + depth
            term = (
                wide(followed(longer, term, words.terms[end]))
                if end < len(words.terms) and words.follows[end]
                else -1
            )
        length = wide(capitals[start]) if len(capitals) else 0
        for at in range(depth):
            length = at + 1 if path[at] == words.names[start] else length
        if length:
            capitals_start, capitals_end = start, start + length
        for at in range(depth - 1, -1, -1):
            end, is_subject = start + at + 1, len(row(subjects, path[at])[0]) > 0
            is_marked = path[at] == words.names[start] or path[at] == words.nouns[start]
            if (is_subject or is_marked) and size < len(names.terms):
                is_whole = start == capitals_start and end == capitals_end
                is_part = not is_whole and end <= max(reach, capitals_end)
                names.starts[size], names.ends[size], names.terms[size] = start, end, path[at]
                names.strengths[size] = (doubts[0] if is_part else 1) * (
                    1 if start < capitals_end else doubts[1]
                )
                size, reach = size + 1, max(reach, end * is_subject)
    return size


@borrowing
def _find_ways(
    subjects: Rows,
    holders: Rows,
    terms: Ids,
    allowed: Mask,
    constants: tuple[float, ...],
    is_a_hop: bool,
    ways: Ways,
) -> int:
    topic, rivals, common, word, crowd = constants
    size = 0
    for name in range(len(terms)):
        if size + 2 * MOST_SUBJECTS + MOST_HOLDERS > len(ways.passages):
            break
        about, grades = row(subjects, terms[name])
        sharing = row(holders, terms[name])[0]
        others, firsts = max(len(sharing) - 1, 1), 0
        for cell in range(len(about)):
            firsts += value(grades, cell) > 1
        sureness = 1 / max(firsts, 1) ** rivals / others**common
        for cell in range(len(about) if firsts <= MOST_SUBJECTS else 0):
            if allowed[about[cell]] and (value(grades, cell) > 1 or len(about) <= MOST_SUBJECTS):
                ways.names[size], ways.passages[size], ways.is_about[size] = name, about[cell], True
                ways.strengths[size], size = sureness * (1 if value(grades, cell) > 1 else topic), size + 1
        shared = (1 if terms[name] % 2 else word) / others**crowd
        for cell in range(len(sharing) if is_a_hop and len(sharing) <= MOST_HOLDERS else 0):
            if allowed[sharing[cell]]:
                ways.names[size], ways.passages[size], ways.is_about[size] = name, sharing[cell], False
                ways.strengths[size], size = shared, size + 1
    return size
