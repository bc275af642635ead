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

_ROUNDING = 1e-9  # a bound may fall short of its score by this much


def best_targets(
    graph: Graph, source: Tree, limit: int, pos: str | None, options: Options, min_count: int | None = None
) -> list[RelatedWord]:
    """The best words outside the source. Ties break by text."""
    measure = scorer(options.measure)
    by_association = options.measure == "association"
    wanted = graph.counts >= (min_count or (least_count(graph, source) if by_association else 1))
    wanted[[graph.words[word] for word in words(source)]] = False
    if pos:
        wanted &= main_tags(graph) == TAGS.index(pos)
    if by_association:
        bounds = _association_bounds(graph, source, limit, options, wanted, has_pos=bool(pos))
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
    if not best and by_association and not min_count and least_count(graph, source) > 1:
        return best_targets(graph, source, limit, pos, options, 1)
    return [RelatedWord(text, -score, graph.frequency(text)) for score, text, _ in best]


def least_count(graph: Graph, source: Tree) -> int:
    """How often a word must occur to be listed by `association`.

    The more text, and the more of it around the source, the more typos and names score high by chance.
    """
    if association.smallness(graph):
        return 1
    rarest = min(map(graph.frequency, words(source)))
    return max(2, round(math.sqrt(tokens(graph)) / 100), round(1.5 * math.sqrt(rarest)))


def _association_bounds(
    graph: Graph, source: Tree, limit: int, options: Options, wanted: NDArray[np.bool_], has_pos: bool
) -> Floats:
    """Of the wanted words, list no preposition unasked, and for a role only those that fill it somewhere."""
    tags = main_tags(graph)
    if not has_pos:
        wanted = wanted & (tags != TAGS.index("ADP"))
    if role := association.usable_role(graph, options.role):
        wanted = wanted & (roles.totals(graph, role) >= (0.1 if role == "time" else 0.01) * graph.counts)
        if not association.smallness(graph):  # there is text enough to pass over the parser's slips
            wanted &= roles.totals(graph, role) > 1
            if not has_pos and role != "modifier":
                wanted &= (tags == TAGS.index("NOUN")) | (tags == TAGS.index("PROPN"))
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
