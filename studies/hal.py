"""HAL: word vectors from a window's counts, and three ways to score a phrase with them (section 6.3)."""

from collections.abc import Sequence

import numpy as np

from distgraph import Memory
from studies.instruments import INSTRUMENTS, ITEMS, Sentence, Table
from studies.preference import unit_rows

WINDOW = 4
DIMENSIONS = 30


def hal(sentences: Sequence[Sentence]) -> dict[str, Table]:
    """Scores by each composition. As in the authors' program, sentences have no `with`."""
    text = "\n".join(" ".join(sentence.tokens(preposition=False)) for sentence in sentences)
    matrices = []
    for window in range(1, WINDOW + 1):  # flat windows of each size add up to the weights 4, 3, 2, 1
        with Memory(":memory:", workers=1, graph="cooccurrence", window=window) as memory:
            memory.add(text, format="tokens")
            matrix, labels = memory.to_scipy(weights="raw")
        matrices.append(matrix.toarray())
    vectors = dict(zip(labels, np.linalg.svd(np.sum(matrices, axis=0))[0][:, :DIMENSIONS], strict=True))
    verbs = np.array([vectors[item.verb] for item in ITEMS])
    patients = np.array([vectors[item.patient] for item in ITEMS])
    tools = unit_rows(np.array([vectors[instrument] for instrument in INSTRUMENTS])).T
    return {
        "addition": (unit_rows(verbs + patients) @ tools).tolist(),
        "multiplication": (unit_rows(verbs * patients) @ tools).tolist(),
        "relation": ((unit_rows(verbs) @ tools) * (unit_rows(patients) @ tools)).tolist(),
    }
