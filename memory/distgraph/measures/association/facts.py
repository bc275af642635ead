"""What the counts say of some pairs, before any constant weighs it. Pairs of one shape are read together."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.types import Floats, Integers, Mask
from distgraph.measures.association import profiles, roles
from distgraph.measures.association.profiles import Compare, Contexts, Overlaps, Space, ratio
from distgraph.measures.association.vocabulary import Vocabulary, of_words
from distgraph.options import Role


class Side(NamedTuple):
    """The sources or the targets. `words` has a row for each pair. With a role, the head is the first in it."""

    vocabulary: Vocabulary
    words: Integers


class Filling(NamedTuple):
    """How each target goes with what has filled one role of its head."""

    seen: Floats
    fillers: Overlaps  # of the target with the usual ones


class Fit(NamedTuple):
    """How each target suits a role of its head."""

    role: Role
    own: Filling
    opposed: Filling  # as a patient; or for a patient, as an agent
    heads: Overlaps  # of the head with the target's usual heads
    proneness: Floats


class Facts(NamedTuple):
    """Arrays have a cell for each word of the source, each pair, and each word of the target; or broadcast to that."""

    source_counts: Floats
    target_counts: Floats
    is_same: Mask
    verbs: Floats  # the chance that both words are verbs
    nearness: Floats
    company: Overlaps
    grammar: Overlaps | Fit  # shared links; or with a role, the fit


def gather(
    graph: Graph, source: Side, target: Side, role: Role | None, compare: Compare | None = None
) -> Facts:
    """`compare` is another way to find overlaps, for pairs that all have one source."""
    own, theirs = source.vocabulary, target.vocabulary
    sources, targets = source.words.T[:, :, None], target.words[None]
    shape = (source.words.shape[1], *target.words.shape)
    flat_sources, flat_targets = np.empty((2, *shape), np.int32)
    flat_sources[:], flat_targets[:] = sources, targets
    flat = flat_sources.ravel(), flat_targets.ravel()

    has_context = role or min(shape[0], shape[2]) > 1  # or else nearness does not count

    def overlaps(space: Space, contexts: Callable[[Vocabulary], Contexts]) -> Overlaps:
        if not compare:
            found = profiles.pair_overlaps(space, contexts(own), flat[0], contexts(theirs), flat[1])
            return Overlaps(found.cosines.reshape(shape), found.breadths.reshape(shape))
        given = (profiles.profile(space, contexts(own), word) for word in source.words[0].tolist())
        rows = [compare(space, each, contexts(theirs), target.words.ravel()) for each in given]
        return Overlaps(*(np.reshape(each, shape) for each in zip(*rows, strict=True)))

    return Facts(
        own.counts[sources],
        theirs.counts[targets],
        (sources == targets) & (own is theirs),
        own.verbs[sources] * theirs.verbs[targets],
        nearness(graph, own, flat[0], theirs, flat[1]).reshape(shape) if has_context else np.zeros((1, 1, 1)),
        overlaps(profiles.company(graph), lambda each: each.company),
        _fit(graph, role, own, source.words[:, 0], target.words[:, 0], compare)
        if role
        else overlaps(profiles.links(graph), lambda each: each.links),
    )


def nearness(
    graph: Graph, own: Vocabulary, sources: Integers, theirs: Vocabulary, targets: Integers
) -> Floats:
    """How much more often than chance two words stand together. Only words are counted as company, and no terms."""
    tables, words = (own.company.table, theirs.company.table), of_words(graph)
    if theirs is words:
        met = tables[0].at(sources, targets)
    else:
        met = tables[1].at(targets, sources) if own is words else np.zeros(len(sources))
    chance = ratio(tables[0].sums(sources) * tables[1].sums(targets), profiles.company(graph).whole)
    return roles.surprise(met, chance)


def _fit(
    graph: Graph, role: Role, source: Vocabulary, heads: Integers, targets: Integers, compare: Compare | None
) -> Fit:
    own, opposed = (
        _filling(graph, each, source.links, heads, targets, compare or profiles.overlaps)
        for each in (role, roles.opposite(role))
    )
    if (
        compare or role in roles.ADJUNCTS
    ):  # too costly to estimate, and goes much as the fillers do; or not used
        like_heads = own.fillers
    else:
        (owners, _, shares), found = roles.like_heads(graph, role, source, heads, targets)
        like_heads = Overlaps(
            *(np.bincount(owners, shares * each, len(targets)).astype(np.float64) for each in found)
        )
    return Fit(role, own, opposed, like_heads, roles.proneness(graph, role, targets))


def _filling(
    graph: Graph, role: Role, links: Contexts, heads: Integers, targets: Integers, compare: Compare
) -> Filling:
    space, words = profiles.links(graph), of_words(graph).links
    seen, cosines, breadths = np.zeros((3, len(targets)))
    for head in np.unique(heads).tolist():
        own = np.flatnonzero(heads == head)
        seen[own] = roles.seen(graph, role, links, head, targets[own])
        cosines[own], breadths[own] = compare(
            space, roles.prototype(graph, role, links, head), words, targets[own]
        )
    return Filling(seen, Overlaps(cosines, breadths))
