"""Activation goes from the question to passages, and from the best of those on through the names that they hold."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from distgraph import budget
from distgraph.arrays.types import Floats, Ids, Integers
from distgraph.recall.hops import hops_from
from distgraph.recall.index import Index
from distgraph.recall.likeness import pooled
from distgraph.recall.matching import POOL, SURE, Match, Matcher

SEEDS = 5  # the best passages, which pass activation on

_REVERSED = 0.8
_FLOOR = 0.1  # of the best activation: a passage with less is not listed
_DIGITS = 10  # so that the order in which sums were taken breaks no tie


class Hop(NamedTuple):
    """How a passage was reached: from another, through a name that it is about or merely has."""

    source: "Found"
    term: int
    words: Ids
    is_about: bool


class Found(NamedTuple):
    """A passage and its activation. It is the row `at` of `match`."""

    passage: int
    score: float
    match: Match
    at: int
    hop: Hop | None = None

    @property
    def covered(self) -> Floats:
        """What each of the question's words weighs in its whole chain."""
        own = self.match.words[self.at]
        return np.asarray(np.maximum(own, self.hop.source.covered) if self.hop else own)


def spread(matcher: Matcher, limit: int) -> list[Found]:
    """The active passages, best first. There may be more than `limit`."""
    index, weights = matcher.index, matcher.weights
    if not len(candidates := matcher.candidates(size := max(POOL, limit))):
        return []
    match = matcher.match(candidates)
    # A question about a topic is answered by many passages that are alike, and one about a name by a chain.
    scores = _direct(
        matcher, match, weights.likeness * (1 - matcher.focus) * min(len(candidates) / POOL, 1) ** 2
    )
    order = _ranked(index, candidates, scores)[: size // 2 + limit]
    rows = zip(candidates[order].tolist(), scores[order].tolist(), order.tolist(), strict=True)
    found = {passage: Found(passage, score, match, at) for passage, score, at in rows}
    best, used, floor = list(found.values()), set[int](), _FLOOR * scores.max()
    for strength in filter(None, (1, weights.further)):
        budget.check()
        if seeds := [each for each in best[:SEEDS] if each.passage not in used]:
            for each in _hops(matcher, seeds, strength, candidates, scores, floor):
                if each.passage not in found or each.score > found[each.passage].score:
                    found[each.passage] = each
            best, used = _in_order(index, found.values()), {seed.passage for seed in seeds}
    return [each for each in best if each.score > floor]


def _direct(matcher: Matcher, match: Match, share: float) -> Floats:
    """The activation of the candidates before any hop. They pool a `share` of it."""
    index, weights, scores = matcher.index, matcher.weights, match.scores.copy()
    if share:
        order = _ranked(index, match.passages, scores.round(_DIGITS))
        best, rest = order[:POOL], order[POOL:]
        scores[best] = pooled(index, match.passages[best], scores[best], share)
        scores[rest] *= 1 - share
    # A question may name two things, and the one with the shorter name matters as much.
    scores += weights.standing * (scores.max() - scores) * np.minimum(match.named / SURE, 1) ** 2
    # A passage that has who did what to whom the wrong way round yields to one that has it right, and all its words.
    capped = scores.copy()
    for link in np.flatnonzero(match.links.any(axis=0) & match.reversals.any(axis=0)).tolist():
        right, wrong = match.links[:, link] > 0, match.reversals[:, link] > match.links[:, link]
        lacking = (match.own[wrong] > 0) @ (match.own[right] == 0).T
        rivals = (scores[right] * ~lacking).max(axis=1)
        capped[wrong] = np.minimum(capped[wrong], np.where(rivals > 0, _REVERSED * rivals, np.inf))
    return capped.round(_DIGITS)


def _hops(
    matcher: Matcher, seeds: list[Found], strength: float, candidates: Ids, scores: Floats, floor: float
) -> Iterator[Found]:
    """The passages that some seeds lift. `scores` is what the `candidates` had without them."""
    weights = matcher.weights
    hops = hops_from(
        matcher, [(each.passage, each.hop.source.passage if each.hop else each.passage) for each in seeds]
    )
    if not len(hops.passages):
        return
    match = matcher.match(hops.passages)
    places = np.minimum(candidates.searchsorted(hops.passages), len(candidates) - 1)
    own = np.where(candidates[places] == hops.passages, scores[places], match.scores.round(_DIGITS))
    sources = np.array([seed.score for seed in seeds])[hops.seeds]
    news = np.maximum(match.words - np.array([seed.covered for seed in seeds])[hops.seeds], 0).sum(axis=1)
    flows = (strength * sources * hops.strengths * (weights.hop + weights.news * news)).round(_DIGITS)
    stronger = ((flows > flows[:, None]) & (hops.seeds == hops.seeds[:, None])).sum(axis=1)
    lifted = weights.kept * own + flows * weights.siblings**stronger
    # Past the ceiling a hop adds only enough to tell its passages apart.
    ceilings = np.maximum(own, weights.ceiling * sources)
    past = ceilings + 0.03 * sources * (1 - ceilings / np.maximum(lifted, 1e-9))
    lifted = np.maximum(np.where(lifted > ceilings, past, lifted), own).round(_DIGITS)
    for at in np.flatnonzero((lifted > floor) & (lifted > own)).tolist():
        name = int(hops.terms[at]), hops.words[hops.starts[at] : hops.ends[at]]
        # A passage that owes little to the hop is explained by its own words.
        hop = (
            Hop(seeds[hops.seeds[at]], *name, bool(hops.is_about[at])) if lifted[at] > 1.1 * own[at] else None
        )
        yield Found(int(hops.passages[at]), float(lifted[at]), match, at, hop)


def _ranked(index: Index, passages: Ids, scores: Floats) -> Integers:
    """Of equals, the later comes first."""
    return np.lexsort((-index.passages.lots[passages], -index.passages.moments[passages], -scores))


def _in_order(index: Index, found: Iterable[Found]) -> list[Found]:
    found = list(found)
    passages = np.array([each.passage for each in found], np.int32)
    return [found[at] for at in _ranked(index, passages, np.array([each.score for each in found])).tolist()]
