"""Score every one of some sources against every one of some targets."""

from collections.abc import Iterable

import numpy as np

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.errors import InputError, LimitError
from distgraph.measures import Pair, scorer
from distgraph.measures.association import many
from distgraph.options import Options
from distgraph.query.cost import pair_cost
from distgraph.query.reading import Reader, Reading, likely_tags
from distgraph.results.bench import Matrix
from distgraph_ingest.tree import tag_of

MAX_CELLS = 25_000_000


def listed(texts: Iterable[str], name: str) -> list[str]:
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise InputError(f'the {name} must be a list of words or phrases, such as ["dog", "cat"]')
    return list(texts)


def matrix(graph: Graph, reader: Reader, sources: list[str], targets: list[str], options: Options) -> Matrix:
    if (cells := len(sources) * len(targets)) > MAX_CELLS:
        raise LimitError(
            f"the matrix would have {cells:,} cells, and the limit is {MAX_CELLS:,}; ask it in parts"
        )
    budget.spend(len(sources) + len(targets))
    rows, columns = (
        [reader.read(text, f"{name} {at}", likely) for at, text in enumerate(texts, 1)]
        for texts, name, likely in zip(
            (sources, targets), ("source", "target"), likely_tags(options.role), strict=True
        )
    )
    known_rows, known_columns = _known(rows), _known(columns)
    trees, logs = [rows[at].tree for at in known_rows], np.full((len(rows), len(columns)), np.nan)
    is_quick = options.measure == "association"
    plain = [
        at for at in known_columns if is_quick and len(columns[at].tree) == 1 and not tag_of(columns[at].tree)
    ]
    if plain and trees:
        budget.spend(len(trees) * len(plain) // 20)
        words = np.array([graph.words[columns[at].text] for at in plain])
        logs[np.ix_(known_rows, plain)] = many.log_score_matrix(graph, trees, options.role, words)
    for at in sorted({*known_columns} - {*plain}):
        pairs = [Pair(tree, columns[at].tree, options.role) for tree in trees]
        budget.spend(sum(pair_cost(*pair[:2], options) for pair in pairs))
        budget.check()
        logs[known_rows, at] = scorer(options.measure).log_scores(graph, pairs, options)
    scores = np.exp(logs).astype(object)
    scores[np.isnan(logs)] = None
    unknown = dict.fromkeys(word for reading in rows + columns for word in reading.unknown)
    return Matrix(sources, targets, scores.tolist(), list(unknown))


def _known(readings: list[Reading]) -> list[int]:
    return [at for at, reading in enumerate(readings) if reading.tree and not reading.unknown]
