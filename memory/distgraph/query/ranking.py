"""Find the best targets for a source, with the very scores that each pair would get."""

import math

import numpy as np
from numpy.typing import NDArray

from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.types import Floats, Ids
from distgraph.measures import Pair, association, roles, scorer, shortlist
from distgraph.measures.cues import tokens
from distgraph.options import Options
from distgraph.results import RelatedWord, from_log
from distgraph_ingest.tree import Tree, Word, words

LEAST_ROLE_SHARE = 0.01
_ROUNDING = 1e-9  # a bound may fall short of its score by this much


def best_targets(
    graph: Graph, source: Tree, limit: int, pos: str | None, options: Options, min_count: int | None = None
) -> list[RelatedWord]:
    """The best words outside the source. Ties break by text."""
    measure = scorer(options.measure)
    by_association = options.measure == "association"
    wanted = graph.counts >= (min_count or (least_count(graph) if by_association else 1))
    wanted[[graph.words[word] for word in words(source)]] = False
    if pos:
        wanted &= main_tags(graph) == TAGS.index(pos)
    if by_association:
        bounds = _association_bounds(graph, source, limit, options, wanted, with_prepositions=bool(pos))
    else:
        bounds = measure.log_bounds(graph, source, options)
    waiting = np.flatnonzero(wanted & (bounds > -np.inf))

    best: list[tuple[float, str, float]] = []
    step = limit
    while len(waiting):
        order = np.argpartition(-bounds[waiting], min(step, len(waiting) - 1))
        texts = [graph.words.texts[word] for word in waiting[order[:step]].tolist()]
        scores = measure.log_scores(
            graph, [Pair(source, (Word(text),), options.role) for text in texts], options
        )
        found = [(-from_log(score), text, score) for text, score in zip(texts, scores, strict=True)]
        best = sorted(best + [entry for entry in found if entry[0]])[:limit]
        waiting, step = waiting[order[step:]], 2 * step
        if len(best) == limit:
            waiting = waiting[bounds[waiting] >= best[-1][2] - _ROUNDING]
    return [RelatedWord(text, -score, graph.frequency(text)) for score, text, _ in best]


def least_count(graph: Graph) -> int:
    """How often a word must occur to be listed. The more text, the more typos and names score high by chance."""
    return 1 if association.smallness(graph) else max(2, round(math.sqrt(tokens(graph)) / 100))


def _association_bounds(
    graph: Graph,
    source: Tree,
    limit: int,
    options: Options,
    wanted: NDArray[np.bool_],
    with_prepositions: bool,
) -> Floats:
    """Of the wanted words, list no preposition unasked, and for a role only those that have filled it somewhere."""
    if not with_prepositions:
        wanted = wanted & (main_tags(graph) != TAGS.index("ADP"))
    if role := association.usable_role(graph, options.role):
        wanted = wanted & (roles.totals(graph, role) >= LEAST_ROLE_SHARE * graph.counts)
    bounds = np.full(len(wanted), -np.inf)
    if wanted.any():
        bounds[wanted] = shortlist.log_bounds(graph, source, role, np.flatnonzero(wanted), limit)
    return bounds


def main_tags(graph: Graph) -> Ids:
    """Each word's commonest part of speech, as an index of `TAGS`."""

    def compute() -> Ids:
        rows, tags, counts = graph.tables["tags"].gather(np.arange(len(graph.counts)))
        ranks = np.zeros(len(graph.counts), np.int64)  # the count, and then the earlier tag
        np.maximum.at(ranks, rows, counts.astype(np.int64) * len(TAGS) + (len(TAGS) - 1 - tags))
        return (len(TAGS) - 1 - ranks % len(TAGS)).astype(np.int32)

    return graph.derived("main tags", compute)
