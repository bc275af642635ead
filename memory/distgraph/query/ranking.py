"""Find the best targets for a source, with the very scores that each pair would get."""

import numpy as np

from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.types import Ids
from distgraph.measures import Pair, scorer
from distgraph.options import Options
from distgraph.results import RelatedWord, from_log
from distgraph_ingest.tree import Tree, Word, words

_ROUNDING = 1e-9  # a bound may fall short of its score by this much


def best_targets(
    graph: Graph, source: Tree, limit: int, pos: str | None, options: Options
) -> list[RelatedWord]:
    """The best words outside the source. Ties break by text."""
    measure = scorer(options.measure)
    bounds = measure.log_bounds(graph, source, options)
    wanted = (bounds > -np.inf) & (graph.counts > 0)
    wanted[[graph.words[word] for word in words(source)]] = False
    if pos:
        wanted &= main_tags(graph) == TAGS.index(pos)
    waiting = np.flatnonzero(wanted)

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


def main_tags(graph: Graph) -> Ids:
    """Each word's commonest part of speech, as an index of `TAGS`."""

    def compute() -> Ids:
        rows, tags, counts = graph.tables["tags"].gather(np.arange(len(graph.counts)))
        ranks = np.zeros(len(graph.counts), np.int64)  # the count, and then the earlier tag
        np.maximum.at(ranks, rows, counts.astype(np.int64) * len(TAGS) + (len(TAGS) - 1 - tags))
        return (len(TAGS) - 1 - ranks % len(TAGS)).astype(np.int32)

    return graph.derived("main tags", compute)
