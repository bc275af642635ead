"""What a memory answers. The command line and HTTP give these same fields as JSON."""

import math
from dataclasses import dataclass
from typing import Any

from distgraph.notebook import Shown
from distgraph.options import Measure, Role


@dataclass
class Relatedness(Shown):
    """How related a target is to a source.

    `score` is 0 for known words with no path between them. It is None if `unknown` names words never seen, or
    if `cut_short` names a limit that stopped the query. `activation` is the dissertation's number whatever the
    measure, and `distance` the length of the shortest path between two single words. The counts say how often
    each side occurs, and the readings how it was understood.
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


@dataclass
class RelatedWord:
    """One of the best targets for a source, and how often it occurs."""

    word: str
    score: float
    count: int


@dataclass
class ParsedSentence:
    """A sentence, and the tree that would be learned from it."""

    text: str
    tree: str


@dataclass
class Stats(Shown):
    """The size of a memory. `fingerprint` covers its texts, parsers and settings, but no ids and no order."""

    documents: int
    sentences: int
    tokens: int
    words: int
    phrases: int
    edges: int
    settings: dict[str, Any]
    parsers: list[str]
    fingerprint: str


def rounded(value: float) -> float:
    """To 12 digits, which hides the order of summing, so that equal values tie."""
    return float(f"{value:.12g}")


def from_log(log_score: float) -> float:
    """A `rounded` score. Only no path gives 0."""
    return 0.0 if log_score == -math.inf else rounded(math.exp(log_score)) or math.ulp(0.0)
