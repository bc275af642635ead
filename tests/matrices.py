"""Small random memories beside their dense weight matrices, for measures that have a closed form."""

from contextlib import contextmanager

import numpy as np
from hypothesis import strategies as st

from distgraph import Memory
from tests.oracle import trees, written

CORPORA = st.lists(trees(), min_size=1, max_size=6)
KINDS = st.sampled_from(
    [
        ({"graph": "constituent"}, "log"),
        ({"graph": "constituent"}, "raw"),
        ({"graph": "cooccurrence"}, "log"),
        ({"graph": "cooccurrence", "window": 2, "full_stop": True}, "ppmi"),
    ]
)


@contextmanager
def dense(corpus, kind):
    """A memory that has also learned and forgotten something, its weights, and each word's row."""
    settings, weights = kind
    with Memory(":memory:", **settings) as memory:
        memory.add_trees(["(z (a b))"], "forgotten")
        memory.stats()
        memory.add_trees(map(written, corpus))
        memory.forget("forgotten")
        matrix, labels = memory.to_scipy(weights=weights)
        yield memory, matrix.toarray(), {label: row for row, label in enumerate(labels) if label.isalpha()}


def scaled(matrix, norm):
    """Rows of length 1; a row of zeros stays."""
    lengths = np.linalg.norm(matrix, norm, axis=1, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)


def disagreements(memory, rows, expected, **options):
    """The pairs for which `score` or `related` is not the cell of `expected`."""
    pairs = [(a, b) for a in rows for b in rows]
    found = [(pair, result.score) for pair, result in zip(pairs, memory.score(pairs, **options), strict=True)]
    for a in rows:
        ranked = {target.word: target.score for target in memory.related(a, 100, **options)}
        found += [((a, b), ranked.get(b, 0)) for b in rows if b != a]
    wanted = {(a, b): expected[rows[a], rows[b]] for a, b in pairs}
    return [
        (pair, score, wanted[pair])
        for pair, score in found
        if abs(score - wanted[pair]) > 1e-10 * wanted[pair]
    ]
