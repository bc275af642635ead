"""Scores, and how well they agree with ratings."""

import math
from dataclasses import dataclass, field

from distgraph.options import Measure, Role
from distgraph.results.notebook import Shown


@dataclass
class Relatedness(Shown):
    """How related a target is to a source.

    `score` is 0 for known words with no path between them. It is None if `unknown` names words never seen, if
    `cut_short` names a limit that stopped the query, or if `notes` says that a side has only function words. `notes`
    also tells of an ambiguous word, a negation, or a role that cannot be known. `activation` is the dissertation's
    number whatever the measure, and `distance` the length of the shortest path between two single words. The counts
    say how often each side occurs, and the readings how it was understood. The last three fields are there only if
    `percentile` was asked for.
    """

    source: str
    target: str
    measure: Measure
    role: Role | None
    score: float | None
    log_score: float | None
    activation: float | None
    distance: int | None
    unknown: list[str]
    suggestions: dict[str, list[str]]
    source_count: int
    target_count: int
    source_reading: str
    target_reading: str
    cut_short: str | None
    notes: list[str]
    percentile: float | None = field(default=None, kw_only=True)
    source_zipf: float | None = field(default=None, kw_only=True)
    target_zipf: float | None = field(default=None, kw_only=True)


@dataclass
class RelatedWord:
    """One of the best targets for a source, and how often it occurs."""

    word: str
    score: float
    count: int


@dataclass
class Evaluation(Shown):
    """Figures cover the `scored` rows: those with no unknown word. One that cannot be worked out is None.

    `low` and `high` bound a 95% interval for `spearman`. `accuracy` is the share of `pairs` whose two rows are
    scored in the order that they were rated; a tie counts half. `unknown` has the commonest words first.
    """

    rows: int
    scored: int
    coverage: float
    spearman: float | None
    low: float | None
    high: float | None
    pairs: int
    accuracy: float | None
    unknown: list[str]


def rounded(value: float) -> float:
    """To 12 digits, which hides the order of summing, so that equal values tie."""
    return float(f"{value:.12g}")


def from_log(log_score: float) -> float:
    """A `rounded` score. Only no path gives 0."""
    return 0.0 if log_score == -math.inf else rounded(math.exp(log_score)) or math.ulp(0.0)
