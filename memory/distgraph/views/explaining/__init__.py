"""Say why a pair scores as it does: split the score into parts, and lead each to the user's own sentences."""

import math
from dataclasses import replace
from functools import partial

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.errors import CutShortError
from distgraph.measures import Pair
from distgraph.options import Options, check_range
from distgraph.query.pairs import Question, answer, measure_pairs
from distgraph.query.reading import Reader
from distgraph.results.explanations import Explanation, Part
from distgraph.results.scores import Relatedness, rounded
from distgraph.stores.base import Store
from distgraph.views.explaining.contexts import by_contexts
from distgraph.views.explaining.evidence import quote
from distgraph.views.explaining.products import by_paths, by_words

MAX_PARTS = 1000


def explain(
    graph: Graph, reader: Reader, store: Store, source: str, target: str, limit: int, options: Options
) -> Explanation:
    """The score is the very one that `relatedness` gives, and the parts are shares of it."""
    check_range("limit", limit, 1, MAX_PARTS)
    budget.spend(limit)
    (result,) = answer(
        reader, [Question(source, target, options.role)], options, partial(measure_pairs, graph)
    )
    try:
        if result.score is not None:
            sides = reader.pair(source, target, options.role)
            pair = Pair(sides[0].tree, sides[1].tree, options.role)
            return _explained(graph, store, pair, result, limit, options)
    except CutShortError as error:
        result = replace(result, score=None, log_score=None, activation=None, cut_short=str(error))
    return Explanation(**vars(result), words=[], parts=[], remainder=None)


def _explained(
    graph: Graph, store: Store, pair: Pair, result: Relatedness, limit: int, options: Options
) -> Explanation:
    assert result.score is not None
    split = {"activation": by_paths, "association": by_contexts}.get(options.measure, by_words)
    words, reasons = split(graph, pair, limit, options)
    reasons.sort(key=lambda reason: (-float(f"{reason.share:.9g}"), reason.nodes, reason.reason))
    del reasons[limit if result.score else 0 :]
    parts = [
        Part(kind, nodes, edge_shares, reason, rounded(share * result.score), rounded(share), sentences)
        for (kind, nodes, edge_shares, reason, share, _), sentences in zip(
            reasons, quote(graph, store, [reason.claims for reason in reasons]), strict=True
        )
    ]
    rest = max(round(1 - math.fsum(reason.share for reason in reasons), 11), 0.0)
    return Explanation(**vars(result), words=words, parts=parts, remainder=rounded(rest * result.score) + 0.0)
