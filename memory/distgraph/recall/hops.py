"""Find the ways on from some passages, through the names that they hold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from distgraph.arrays.selection import largest
from distgraph.arrays.types import Floats, Ids, Integers, Mask
from distgraph.recall.matching import Matcher
from distgraph.recall.names import names_in, ways_from, words_of

_MOST_WAYS, _MOST_HOPS = (
    150,
    50,
)  # the strongest ways are looked at, and the strongest to each passage are taken
_UNKNOWN = np.empty(0, np.int32)


class Hops(NamedTuple):
    """Each leads from one of some seeds, through a name, to a passage."""

    seeds: Integers
    passages: Ids
    terms: Ids
    starts: Ids  # of the name in `words`
    ends: Ids
    is_about: Mask
    strengths: Floats
    words: Ids


def hops_from(matcher: Matcher, seeds: Sequence[tuple[int, int]]) -> Hops:
    """Through names that the question lacks. A seed is a passage, and the one that led to it or itself again."""
    index, columns, passages = matcher.index, matcher.index.passages, np.array(seeds, np.int32)
    words, owners = words_of(index, passages[:, 0])
    names = names_in(index, words, _UNKNOWN, matcher.weights)
    unasked = np.concatenate(
        ([0], np.cumsum((words.terms[:, None] != matcher.sought.terms[:, 0]).all(axis=1)))
    )
    # Each name of a seed counts once, where it is surest.
    order = np.argsort(-names.strengths, kind="stable")
    order = order[unasked[names.ends[order]] > unasked[names.starts[order]]]
    kept = order[
        np.sort(np.unique(owners[names.starts[order]] << 32 | names.terms[order], return_index=True)[1])
    ]

    ways = ways_from(index, names.terms[kept], matcher.allowed, matcher.weights, is_a_hop=True)
    name, seed = kept[ways.names], owners[names.starts[kept]][ways.names]
    # Neither a repeat of a seed nor the passage that led to it is a way on.
    prints, (own, earlier) = columns.prints[ways.passages], columns.prints[passages].T
    strengths = ways.strengths * names.strengths[name] * ((prints != own[seed]) & (prints != earlier[seed]))
    best = largest(strengths, _MOST_WAYS)
    best = best[strengths[best] > 0]
    best = best[np.lexsort((columns.lots[ways.passages[best]], -strengths[best]))]
    best = best[np.sort(np.unique(seed[best] << 32 | ways.passages[best], return_index=True)[1])[:_MOST_HOPS]]
    terms, starts, ends = (column[name[best]] for column in (names.terms, names.starts, names.ends))
    return Hops(
        seed[best],
        ways.passages[best],
        terms,
        starts,
        ends,
        ways.is_about[best],
        strengths[best],
        words.terms,
    )
