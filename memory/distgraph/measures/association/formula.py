"""The formula: weigh the facts of some pairs into cues, whose sum is the strength of each association."""

from functools import cache
from typing import Literal

import numpy as np

from distgraph.arrays.types import Floats, Mask
from distgraph.measures.association.constants import CONSTANTS, Constants
from distgraph.measures.association.facts import Facts, Filling, Fit
from distgraph.measures.association.profiles import Overlaps, ratio
from distgraph.measures.association.roles import ADJUNCTS

Cue = Literal["topic", "kind", "nearness", "seen", "like-fillers", "like-heads", "same", "path"]
Cues = dict[Cue, Floats]  # what each adds, in the shape of `Facts`


def strengths(facts: Facts, constants: Constants = CONSTANTS) -> Floats:
    """One for each pair."""
    return _sum(cues(facts, constants))


def cues(facts: Facts, constants: Constants = CONSTANTS) -> Cues:
    """What each cue adds, between each word of the source and each word of the target."""
    topic, nearness = alike(facts.company, constants), constants.nearness * facts.nearness
    if isinstance(facts.grammar, Fit):
        return _with_role(facts.grammar, {"topic": topic, "nearness": nearness}, constants)
    rarity = _rarity(facts.source_counts, facts.target_counts, constants)
    kind = rarity * alike(facts.grammar, constants) * (constants.kind + constants.verb * facts.verbs)
    likeness: Cues = {"topic": rarity * topic * (1 - facts.verbs), "kind": kind}
    sources, _, targets = topic.shape
    if sources == 1 or targets == 1:
        return _times(
            likeness, _ramp(sources, constants.last)[:, None, None] * _ramp(targets, constants.last)
        )
    # A word that both phrases have counts as a very close pair does, however common it is. The other words then decide.
    likeness = {**_times(likeness, ~facts.is_same), "same": np.where(facts.is_same, 2 * constants.half, 0.0)}
    aligned, crossed = _places(sources, targets)
    context: Cues = {**likeness, "nearness": nearness * ~facts.is_same}
    return _both(_times(likeness, aligned), _times(context, crossed), 1 / 2, constants)


def _rarity(sources: Floats, targets: Floats, constants: Constants) -> Floats:
    """Given two words' counts: a few uses prove little, and many inflate every cosine."""
    sources, targets = sources / constants.few, targets / constants.few
    fewer = np.minimum(sources, targets) ** 2
    return np.asarray(fewer / (fewer + 1) * ((1 + sources) * (1 + targets)) ** -constants.discount)


def alike(overlaps: Overlaps, constants: Constants = CONSTANTS) -> Floats:
    """A cosine, times the share of it that is not chance."""
    cosines, breadths = overlaps
    return ratio(cosines**2, cosines + constants.chance * breadths) ** constants.power


def _with_role(fit: Fit, context: Cues, constants: Constants) -> Cues:
    """What the head prefers in this role. The rest of a phrase sets a scene, and the target must suit both."""
    is_head = np.arange(len(context["topic"]))[:, None, None] == 0
    preferences = _filled(fit.own, constants)
    own = constants.floor + sum(preferences.values())
    trust = own / (own + sum(_filled(fit.opposed, constants).values()))  # this role's share of the evidence
    if fit.role in ADJUNCTS:
        preferences = {"seen": preferences["seen"], **_times(context, constants.adjunct)}
    else:
        preferences["like-heads"] = constants.heads * alike(fit.heads, constants)[:, None]
        trust *= fit.proneness[:, None] ** constants.prone
    preferences = _times(preferences, is_head * trust)
    if len(is_head) == 1:
        return preferences
    return _both(preferences, _times(context, ~is_head / (len(is_head) - 1)), constants.head, constants)


def _filled(filling: Filling, constants: Constants) -> Cues:
    return {
        "seen": constants.seen * filling.seen[:, None],
        "like-fillers": constants.fillers * alike(filling.fillers, constants)[:, None],
    }


def _both(main: Cues, scene: Cues, exponent: float, constants: Constants) -> Cues:
    """A weighted geometric mean of two sums, shared out among their cues as the exponents are."""
    first = _sum(main)
    second = _sum(scene) + constants.floor * first
    mean = first**exponent * second ** (1 - exponent)
    per_scene = ratio((1 - exponent) * mean, second)
    per_main = ratio(exponent * mean, first) + constants.floor * per_scene
    shared = _times(main, per_main[:, None])
    for cue, amounts in _times(scene, per_scene[:, None]).items():
        shared[cue] = shared.get(cue, 0) + amounts
    return shared


@cache
def _ramp(words: int, last: float) -> Floats:
    weights = np.linspace(1, last, words)
    return np.asarray(weights / weights.sum())


@cache
def _places(sources: int, targets: int) -> tuple[Floats, Floats]:
    """Weights for the words of two phrases that stand in the same relative place, and for the others."""
    gaps = np.abs(np.subtract.outer(np.linspace(0, 1, sources), np.linspace(0, 1, targets)))[:, None]
    same = np.maximum(1 - gaps * (min(sources, targets) - 1), 0).round(12)
    return same / same.sum(), (1 - same) / (1 - same).sum()


def _times(cues: Cues, factor: Floats | Mask | float) -> Cues:
    return {cue: amounts * factor for cue, amounts in cues.items()}


def _sum(cues: Cues) -> Floats:
    return np.asarray(np.sum(sum(cues.values()), axis=(0, 2)))
