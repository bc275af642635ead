"""Find the ways from some passages to others, through the names that they hold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from distgraph.arrays.types import Floats, Ids, Integers, Mask
from distgraph.recall import subjects
from distgraph.recall.fields import FIELD_BITS, Field
from distgraph.recall.index import Index
from distgraph.recall.matching import Matcher
from distgraph.recall.weights import Weights

_MOST_HOLDERS = 50  # a name that more passages have leads only to those that are about it
_MOST_HOPS = 60  # the strongest of these are followed


class Ways(NamedTuple):
    """From seeds to other passages."""

    seeds: Integers
    passages: Ids
    names: Integers
    strengths: Floats
    is_about: Mask


def ways_on(matcher: Matcher, seeds: Sequence[tuple[int, int]]) -> Ways:
    """The strongest ways on, through names that the question does not have.

    A seed is a passage, and the one that led to it or else itself again.
    """
    index, weights, holders = matcher.index, matcher.weights, matcher.index.tables.holders
    asked = set(matcher.question.terms)
    mentions = [
        (at, name, strength)
        for at, (seed, _) in enumerate(seeds)
        for name, strength in _mentions(index, seed, weights).items()
        if not asked.issuperset(index.names.texts[name].split())
    ]
    owners, names = (np.array([each[at] for each in mentions], np.int32) for at in (0, 1))
    strengths, crowds = np.array([each[2] for each in mentions]), holders.lengths(names)

    to_about, about, sureness = subjects.about(index, names, weights)
    rare = np.flatnonzero(crowds <= _MOST_HOLDERS)
    to_holders, sharing = np.repeat(rare, crowds[rare]), holders.gather(names[rare])[1]
    others = np.maximum(crowds - 1, 1)
    is_one_word = np.array([" " not in index.names.texts[name] for name in names.tolist()], bool)
    shared = np.where(is_one_word, weights.word, 1) / others**weights.crowd

    which, passages = np.concatenate((to_about, to_holders)), np.concatenate((about, sharing))
    strengths = strengths[which] * np.concatenate(
        (sureness / others[to_about] ** weights.common, shared[to_holders])
    )
    # Neither a repeat of a seed nor the passage that led to it is a way on.
    prints = index.passages.prints
    is_new = (prints[np.array(seeds)][owners[which]] != prints[passages][:, None]).all(axis=1)
    kept = np.flatnonzero(matcher.allowed[passages] & is_new & (strengths > 0))
    kept = kept[np.lexsort((index.passages.lots[passages[kept]], -strengths[kept]))]
    _, firsts = np.unique(
        passages[kept].astype(np.int64) * len(seeds) + owners[which[kept]], return_index=True
    )
    kept = kept[np.sort(firsts)[:_MOST_HOPS]]
    return Ways(owners[which[kept]], passages[kept], names[which[kept]], strengths[kept], kept < len(about))


def _mentions(index: Index, passage: int, weights: Weights) -> dict[int, float]:
    """The names in a passage, and how surely each is one."""
    places, values = index.tables.terms.row(passage)
    fields, terms = places >> FIELD_BITS, values - 1
    proper = terms[fields == Field.NAME].tolist()
    found = dict.fromkeys(proper, 1.0) | dict.fromkeys(terms[fields == Field.NOUNS].tolist(), weights.plain)
    texts = index.names.texts
    words = [texts[term] for term in terms[(fields == Field.TEXT) & (places % 2 == 0)].tolist()]
    capitalised, reach = {word for name in proper for word in texts[name].split()}, 0
    for start, end, name in subjects.named(index, words):
        if name not in found:
            is_part = end <= reach
            found[name] = (weights.part if is_part else 1) * (
                1 if words[start] in capitalised else weights.plain
            )
        reach = max(reach, end)
    return found
