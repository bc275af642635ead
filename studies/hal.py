"""HAL: word vectors from a window's counts, and three ways to score a phrase with them (section 6.3)."""

from collections.abc import Mapping, Sequence

import numpy as np

from distgraph import Memory
from studies.instruments import INSTRUMENTS, ITEMS, Sentence, Table
from studies.preference import Floats, unit_rows

WINDOW = 4


def word_vectors(sentences: Sequence[Sentence], preposition: bool = True) -> dict[str, Floats]:
    """Each word's row of the left singular vectors, unscaled."""
    text = "\n".join(" ".join(sentence.tokens(preposition)) for sentence in sentences)
    matrices = []
    for window in range(1, WINDOW + 1):  # flat windows of each size add up to the weights 4, 3, 2, 1
        with Memory(":memory:", workers=1, graph="cooccurrence", window=window) as memory:
            memory.add(text, format="tokens")
            matrix, labels = memory.to_scipy(weights="raw")
        matrices.append(matrix.toarray())
    return dict(zip(labels, np.linalg.svd(np.sum(matrices, axis=0))[0], strict=True))


def compositions(vectors: Mapping[str, Floats], dimensions: int = 30) -> dict[str, Table]:
    """Compose the verb's and the patient's vectors, or else their relations to the instrument."""
    verbs, patients, tools = (
        np.array([vectors[word][:dimensions] for word in words])
        for words in ([item.verb for item in ITEMS], [item.patient for item in ITEMS], INSTRUMENTS)
    )

    def cosines(rows: Floats) -> Floats:
        return unit_rows(rows) @ unit_rows(tools).T

    return {
        "addition": cosines(verbs + patients).tolist(),
        "multiplication": cosines(verbs * patients).tolist(),
        "relation": (cosines(verbs) * cosines(patients)).tolist(),
    }
