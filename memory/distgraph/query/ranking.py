"""Find the best targets for a source, with the very scores that each pair would get."""

import numpy as np

from distgraph import budget
from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.measures import Listing, Pair, scorer
from distgraph.options import Options
from distgraph.query.caveats import caveats
from distgraph.query.cost import listing_cost
from distgraph.query.reading import Reader, likely_tags
from distgraph.query.spellings import Spellings
from distgraph.results.notebook import Ranking
from distgraph.results.scores import RelatedWord, from_log
from distgraph_ingest.tree import Tree, Word, words

_ROUNDING = 1e-9  # a bound may fall short of its score by this much


def related(
    graph: Graph,
    reader: Reader,
    source: str,
    limit: int,
    pos: str | None,
    options: Options,
    min_count: int | None,
) -> Ranking[RelatedWord]:
    read = reader.known(source, "source", likely_tags(options.role)[0])
    best = best_targets(graph, reader.spellings, read.tree, limit, pos, options, min_count)
    return Ranking(best, read.text, read.notes + caveats(graph, read.tree, (), options.role, options.measure))


def best_targets(
    graph: Graph,
    spellings: Spellings,
    source: Tree,
    limit: int,
    pos: str | None,
    options: Options,
    min_count: int | None = None,
) -> list[RelatedWord]:
    """The best words outside the source. Ties break by text.

    A word that would be read as another if it were asked for, such as a stray `dogs`, is left out.
    """
    budget.spend(listing_cost(source, limit, options))
    measure = scorer(options.measure)
    wanted = graph.counts >= (min_count or 1)
    wanted[[graph.words[word] for word in words(source)]] = False
    if pos:
        wanted &= graph.lexicon.main_tags == TAGS.index(pos)
    bounds = measure.log_bounds(graph, source, options, Listing(wanted, limit, bool(pos), bool(min_count)))
    waiting = np.flatnonzero(wanted & (bounds > -np.inf))

    best: list[tuple[float, str, float]] = []
    step = limit
    while len(waiting):
        budget.check()
        order = np.argpartition(-bounds[waiting], min(step, len(waiting) - 1))
        texts = [graph.words.texts[word] for word in waiting[order[:step]].tolist()]
        texts = list(filter(spellings.is_itself, texts))
        scores = measure.log_scores(
            graph, [Pair(source, (Word(text),), options.role) for text in texts], options
        )
        found = [(-from_log(score), text, score) for text, score in zip(texts, scores, strict=True)]
        best = sorted(best + [entry for entry in found if entry[0]])[:limit]
        waiting, step = waiting[order[step:]], 2 * step
        if len(best) == limit:
            waiting = waiting[bounds[waiting] >= best[-1][2] - _ROUNDING]
    return [RelatedWord(text, -score, graph.lexicon.frequency(text)) for score, text, _ in best]
