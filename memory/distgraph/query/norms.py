"""Figures that compare across items: percentiles and Zipf frequencies, and control words that are matched on them."""

import math

import numpy as np

from distgraph import budget
from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.selection import largest
from distgraph.arrays.types import Floats, Integers
from distgraph.errors import InputError
from distgraph.measures import Pair
from distgraph.measures.association import many
from distgraph.measures.association.phrases import content
from distgraph.options import Options, Role, check_range
from distgraph.query.cost import SLOW_PAIR
from distgraph.query.reading import Reader, likely_tags
from distgraph.results.bench import Control
from distgraph.results.notebook import Ranking
from distgraph.results.scores import from_log
from distgraph_ingest.tree import Tree, tag_of, words

_REMEMBERED = 8  # sources
_POOL = 300  # the words of most like frequency, among which controls are chosen
_MISSED = 10  # percentiles
_LIKE = 0.5  # on the Zipf scale: the most by which a control may differ
_ROUNDING = 1e-9


def zipf(graph: Graph, count: float) -> float:
    """log₁₀ of the uses in a billion words kept (van Heuven et al. 2014)."""
    return round(math.log10(count / graph.tokens) + 9, 4)


def norms(graph: Graph, pair: Pair, log_score: float) -> tuple[float | None, ...]:
    """A pair's percentile, and the Zipf frequency of each side that occurs."""
    counts = map(graph.lexicon.occurrences, pair[:2])
    peers, scores = _peers(graph, pair.source, pair.role, _tag(graph, pair.target))
    if len(pair.target) == 1 and not tag_of(pair.target):  # it has a place of its own among them
        log_score = next(iter(scores[peers == graph.words[pair.target[0][0]]]), log_score)
    percentile = _percentile(scores, log_score) if len(scores) else None
    return percentile, *(zipf(graph, count) if count else None for count in counts)


def controls(
    graph: Graph, reader: Reader, source: str, target: str, limit: int, percentile: float, options: Options
) -> Ranking[Control]:
    """Among the words that are nearest to the target in frequency, those that are nearest to a percentile."""
    check_range("limit", limit, 1, _POOL)
    if isinstance(percentile, bool) or not (isinstance(percentile, int | float) and 0 <= percentile <= 100):
        raise InputError(f"percentile must be a number from 0 to 100, not {percentile!r}")
    budget.spend(SLOW_PAIR)
    likely = likely_tags(options.role)
    cue, word = reader.known(source, "source", likely[0]), reader.known(target, "target", likely[1])
    if len(word.tree) > 1:
        raise InputError(f"controls are for one word, but the target was read as {word.text}")
    peers, scores = _peers(graph, cue.tree, options.role, _tag(graph, word.tree))
    gaps = np.abs(np.log10(graph.counts[peers] / (word.occurrences or graph.lexicon.frequency(word.text))))
    texts, found = graph.words.texts, []
    for at in largest(-gaps.round(9), _POOL).tolist():
        if gaps[at] <= _LIKE and (text := texts[peers[at]]) != word.text:
            found.append((abs(_percentile(scores, scores[at]) - percentile), round(gaps[at], 9), text, at))
    # Fragments and slips of the tagger would not do in an experiment.
    usable = (each for each in sorted(found) if each[2][1:].isalpha() and reader.spellings.is_itself(each[2]))
    places = np.array([at for (*_, at), _ in zip(usable, range(limit), strict=False)], np.int64)
    exact = many.pair_by_pair(graph, cue.tree, options.role, peers[places])
    listed = [
        Control(
            texts[each],
            from_log(score),
            _percentile(scores, own),
            count,
            zipf(graph, count),
            len(texts[each]),
        )
        for each, score, own in zip(
            peers[places].tolist(), exact.tolist(), scores[places].tolist(), strict=True
        )
        for count in [int(graph.counts[each])]
    ]
    notes = cue.notes + word.notes
    if percentile and listed and abs(listed[0].percentile - percentile) > _MISSED:
        notes.append(f"no word of like frequency is near percentile {percentile:g}; these are the nearest")
    return Ranking(listed, cue.text, notes)


def _tag(graph: Graph, target: Tree) -> int:
    """A phrase goes by its last word."""
    tag = tag_of(target)
    return TAGS.index(tag) if tag else int(graph.lexicon.main_tags[content(graph, target)[-1]])


def _peers(graph: Graph, source: Tree, role: Role | None, tag: int) -> tuple[Integers, Floats]:
    """The words that mostly have this tag, but for the source's own, and their log scores, from the lowest."""

    def scored() -> tuple[Integers, Floats]:
        is_peer = (graph.lexicon.main_tags == tag) & (graph.counts > 0)
        is_peer[[graph.words[word] for word in words(source)]] = False
        peers = np.flatnonzero(is_peer)
        scores = many.log_scores_of_all(graph, source, role, peers) if len(peers) else np.empty(0)
        order = scores.argsort()
        return peers[order], scores[order]

    return graph.memo.recent("peers", _REMEMBERED, (source, role, tag), scored)


def _percentile(ordered: Floats, score: float) -> float:
    """Those that tie count half."""
    below, within = ordered.searchsorted(score - _ROUNDING), ordered.searchsorted(score + _ROUNDING, "right")
    return round(50 * float(below + within) / len(ordered), 4)
