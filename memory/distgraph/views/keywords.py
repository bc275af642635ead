"""The words that are most typical of each of two memories."""

from collections import Counter

import numpy as np

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.selection import largest
from distgraph.errors import InputError
from distgraph.query.cost import WHOLE_GRAPH
from distgraph.results.bench import Keyword
from distgraph.results.notebook import Results

Counted = tuple[Counter[str], float]  # the uses of some words, and how many words were read in all


def counted(graph: Graph, pos: str | None) -> Counted:
    """With `pos`, only the uses that had that tag."""
    budget.spend(WHOLE_GRAPH)
    counts = graph.lexicon.uses_as(pos) if pos else graph.counts
    found = np.flatnonzero(counts)
    texts = map(graph.words.texts.__getitem__, found.tolist())
    return Counter(dict(zip(texts, counts[found].astype(int).tolist(), strict=True))), graph.tokens


def keywords(own: Counted, other: Counted, limit: int) -> Results[Keyword]:
    """At most `limit` for each, by log-likelihood (Rayson and Garside 2000), from the first's to the second's."""
    sizes = np.array([[own[1]], [other[1]]])
    if not sizes.all():
        raise InputError(f"there is no text {'to compare with' if own[1] else 'here'}; check the filters")
    texts = list(own[0].keys() | other[0].keys())
    counts = np.array([[each[0][text] for text in texts] for each in (own, other)], float).reshape(2, -1)
    expected = counts.sum(axis=0) * sizes / sizes.sum()
    likelihoods = 2 * (counts * np.log(np.maximum(counts, 1) / expected)).sum(axis=0)
    likelihoods = (np.sign(counts[0] - expected[0]) * likelihoods).round(4)
    rates = counts / sizes * 1e6
    ratios = np.subtract(*np.log2(np.maximum(counts, 0.5) / sizes))

    def best(sign: int) -> list[int]:
        places = [at for at in largest(sign * likelihoods, limit).tolist() if sign * likelihoods[at] > 0]
        return sorted(places, key=lambda at: (-sign * likelihoods[at], texts[at]))[:limit]

    return Results(
        Keyword(
            texts[at],
            int(counts[0, at]),
            int(counts[1, at]),
            *(
                round(float(figure), 4)
                for figure in (rates[0, at], rates[1, at], ratios[at], likelihoods[at])
            ),
        )
        for at in best(1) + best(-1)[::-1]
    )
