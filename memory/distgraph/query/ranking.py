"""Find the best targets for a source, with the very scores that each pair would get."""

from typing import NamedTuple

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
from distgraph.query.terms import terms_of
from distgraph.results.notebook import Ranking
from distgraph.results.scores import RelatedWord, from_log, rounded
from distgraph_ingest.tree import Tree, Word, bracketed, words

_ROUNDING = 1e-9  # a bound may fall short of its score by this much
_CANDIDATES = 300  # words that each of several cues puts forward
_SEEDS = 40  # words whose terms are tried


class Wanted(NamedTuple):
    """What is to be listed."""

    limit: int
    pos: str | None = None
    min_count: int | None = None
    terms: bool = False


def related(
    graph: Graph, reader: Reader, signed: list[tuple[str, int]], wanted: Wanted, options: Options
) -> Ranking[RelatedWord]:
    """`signed` has each cue with +1 or -1. Several give the sum of their signed scores, over how many are positive."""
    read = [(reader.known(text, "source", likely_tags(options.role)[0]), sign) for text, sign in signed]
    cues = [(reading.tree, sign) for reading, sign in read]
    is_plain = len(cues) == 1 and not wanted.terms
    wider = (
        wanted if is_plain else wanted._replace(limit=max(wanted.limit, _CANDIDATES if cues[1:] else _SEEDS))
    )
    best = [
        each
        for tree, sign in cues
        if sign > 0
        for each in best_targets(graph, reader.spellings, tree, *wider[:2], options, wanted.min_count)
    ]
    if not is_plain:
        best = _together(graph, cues, [each.word for each in best], wanted, options)
    text = " ".join(f"{'+' if sign > 0 else '-'} {reading.text}" for reading, sign in read).removeprefix("+ ")
    notes = [
        note
        for reading, _ in read
        for note in reading.notes + caveats(graph, reading.tree, (), options.role, options.measure)
    ]
    return Ranking(best, text, dict.fromkeys(notes))


def _together(
    graph: Graph, cues: list[tuple[Tree, int]], texts: list[str], wanted: Wanted, options: Options
) -> list[RelatedWord]:
    """The best of some words, and of the terms that those make."""
    own = {word for tree, _ in cues for word in words(tree)}
    trees: list[Tree] = [(Word(text),) for text in dict.fromkeys(texts) if text not in own]
    if wanted.terms:
        trees += terms_of(graph, trees[:_SEEDS], own, wanted.min_count)
    totals = np.zeros(len(trees))
    for tree, sign in cues:
        budget.spend(len(trees) // 4)
        pairs = [Pair(tree, target, options.role) for target in trees]
        totals += sign * np.exp(scorer(options.measure).log_scores(graph, pairs, options))
    scores = map(rounded, (totals / sum(sign > 0 for _, sign in cues)).tolist())
    best = sorted(
        (-score, bracketed(tree), tree) for score, tree in zip(scores, trees, strict=True) if score > 0
    )
    return [
        RelatedWord(text, -score, graph.lexicon.occurrences(tree))
        for score, text, tree in best[: wanted.limit]
    ]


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
