"""Activation goes from the question to passages, and from the best of those on through the names that they hold."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from distgraph import budget
from distgraph.arrays.types import Floats, Ids, Integers, Mask
from distgraph.recall.hops import ways_on
from distgraph.recall.index import Index
from distgraph.recall.likeness import pooled
from distgraph.recall.matching import POOL, SURE, Match, Matcher
from distgraph.recall.question import Question
from distgraph.recall.weights import WEIGHTS, Weights

SEEDS = 5  # the best passages, which pass activation on

_FLOOR = 0.1  # of the best activation: a passage with less is not listed
_DIGITS = 10  # so that the order in which sums were taken breaks no tie


class Hop(NamedTuple):
    """How a passage was reached: from another, through a name that it is about or merely has."""

    source: "Found"
    name: str
    is_about: bool


class Found(NamedTuple):
    """A passage and its activation. It is the row `at` of `match`."""

    passage: int
    score: float
    match: Match
    at: int
    subject: str = ""  # of its own, which the question names
    hop: Hop | None = None

    @property
    def covered(self) -> Floats:
        """What each of the question's words weighs in its whole chain."""
        own = self.match.words[self.at]
        return np.asarray(np.maximum(own, self.hop.source.covered) if self.hop else own)


def spread(
    index: Index, question: Question, allowed: Mask, limit: int, weights: Weights = WEIGHTS
) -> list[Found]:
    """The active passages, best first. There may be more than `limit`."""
    matcher = Matcher(index, question, allowed, weights)
    if not len(candidates := matcher.candidates(size := max(POOL, limit))):
        return []
    match = matcher.match(candidates)
    # A question about a topic is answered by many passages that are alike, and one about a name by a chain.
    pooling = weights.likeness * (1 - matcher.focus) * min(len(candidates) / POOL, 1) ** 2
    scores = _direct(matcher, match, pooling)
    order = _ranked(index, candidates, scores)[: size // 2 + limit].tolist()
    found = {each.passage: each for each in (_found(matcher, match, at, scores[at]) for at in order)}
    seeds, floor = list(found.values())[:SEEDS], _FLOOR * scores.max()
    for strength in filter(None, (1, weights.further)):
        budget.check()
        for each in _hops(matcher, seeds, strength, candidates, scores, floor) if seeds else ():
            if each.passage not in found or each.score > found[each.passage].score:
                found[each.passage] = each
        used = {seed.passage for seed in seeds}
        seeds = [each for each in _in_order(index, found.values())[:SEEDS] if each.passage not in used]
    return [each for each in _in_order(index, found.values()) if each.score > floor]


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
    return scores.round(_DIGITS)


def _hops(
    matcher: Matcher, seeds: list[Found], strength: float, candidates: Ids, scores: Floats, floor: float
) -> Iterator[Found]:
    """The passages that some seeds lift. `scores` is what the `candidates` had without them."""
    weights = matcher.weights
    ways = ways_on(
        matcher, [(seed.passage, seed.hop.source.passage if seed.hop else seed.passage) for seed in seeds]
    )
    if not len(ways.passages):
        return
    reached, rows = np.unique(ways.passages, return_inverse=True)
    match = matcher.match(reached)
    places = np.minimum(candidates.searchsorted(reached), len(candidates) - 1)
    own = np.where(candidates[places] == reached, scores[places], match.scores)[rows]
    sources = np.array([seed.score for seed in seeds])[ways.seeds]
    news = np.maximum(match.words[rows] - np.array([seed.covered for seed in seeds])[ways.seeds], 0).sum(
        axis=1
    )
    flows = (strength * sources * ways.strengths * (weights.hop + weights.news * news)).round(_DIGITS)
    stronger = ((flows > flows[:, None]) & (ways.seeds == ways.seeds[:, None])).sum(axis=1)
    lifted = weights.kept * own + flows * weights.siblings**stronger
    # Past the ceiling a hop adds only enough to tell its passages apart.
    ceilings = np.maximum(own, weights.ceiling * sources)
    past = ceilings + 0.03 * sources * (1 - ceilings / np.maximum(lifted, 1e-9))
    lifted = np.maximum(np.where(lifted > ceilings, past, lifted), own).round(_DIGITS)
    for way in np.flatnonzero(lifted > floor).tolist():
        hop = Hop(
            seeds[ways.seeds[way]], matcher.index.names.texts[ways.names[way]], bool(ways.is_about[way])
        )
        # A passage that owes little to the hop is explained by its own words.
        yield _found(matcher, match, rows[way], lifted[way], hop if lifted[way] > 1.1 * own[way] else None)


def _found(matcher: Matcher, match: Match, at: int, score: float, hop: Hop | None = None) -> Found:
    passage = int(match.passages[at])
    subject = matcher.index.names.texts[matcher.subjects[passage][1]] if passage in matcher.subjects else ""
    return Found(passage, float(score), match, at, subject, hop)


def _ranked(index: Index, passages: Ids, scores: Floats) -> Integers:
    """Of equals, the later comes first."""
    return np.lexsort((-index.passages.lots[passages], -index.passages.moments[passages], -scores))


def _in_order(index: Index, found: Iterable[Found]) -> list[Found]:
    found = list(found)
    passages = np.array([each.passage for each in found], np.int32)
    return [found[at] for at in _ranked(index, passages, np.array([each.score for each in found])).tolist()]
