"""Score phrases by a measure that is defined between two words."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.types import Floats, Ids
from distgraph.measures import Pair
from distgraph.measures.phrases import combine, depth_weights
from distgraph_ingest.tree import Tree, words

Wanted = dict[int, Ids]  # each source word's targets
Scoring = Callable[[Wanted], Iterable[Floats]]  # their scores, in the same order


def score_pairs(graph: Graph, pairs: Sequence[Pair], scoring: Scoring) -> list[float]:
    """The log score of each pair. Two words are scored once, however many phrases they stand in."""
    number = graph.words
    wanted = by_source(
        (number[a], number[b]) for pair in pairs for a in words(pair.source) for b in words(pair.target)
    )
    scores = by_pair(wanted, scoring)

    def log_score(a: str, b: str) -> float:
        return math.log(score) if (score := scores[number[a], number[b]]) else -math.inf

    return [combine(pair.source, pair.target, log_score) for pair in pairs]


def score_vocabulary(graph: Graph, source: Tree, scoring: Scoring) -> Floats:
    """The log score of every word."""
    exponents: dict[int, float] = defaultdict(float)
    for word, exponent in depth_weights(source):
        exponents[graph.words[word]] += exponent
    logs = np.zeros(len(graph.counts))
    found = scoring(dict.fromkeys(exponents, np.arange(len(logs), dtype=np.int32)))
    for exponent, scores in zip(exponents.values(), found, strict=True):
        logs += exponent * np.log(scores, out=np.full(len(logs), -np.inf), where=scores > 0)
    return logs


def by_source(pairs: Iterable[tuple[int, int]]) -> Wanted:
    """Gather the distinct targets of each source."""
    targets = defaultdict(set)
    for source, target in pairs:
        targets[source].add(target)
    return {source: np.array(sorted(own), np.int32) for source, own in targets.items()}


def by_pair(wanted: Wanted, scoring: Scoring) -> dict[tuple[int, int], float]:
    """The score of each (source, target)."""
    return {
        (source, target): score
        for (source, targets), scores in zip(wanted.items(), scoring(wanted), strict=True)
        for target, score in zip(targets.tolist(), scores.tolist(), strict=True)
    }
