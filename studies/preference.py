"""Chapter 3's task: for each verb, rank the agents and the patients as the corpus's own statistics do."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

Floats = NDArray[np.float64]


class Task(NamedTuple):
    """`counts` and `targets` have a row for each verb and a column for each noun."""

    verbs: list[str]
    nouns: list[str]
    counts: Floats
    targets: Floats
    roles: list[NDArray[np.bool_]]  # which nouns are agents, and which patients

    def score(self, model: Floats) -> tuple[float, float]:
        """The mean Spearman correlation of direct lists, whose nouns were all seen with the verb, and of others."""
        direct, indirect = [], []
        for role in self.roles:
            seen, wanted = self.counts[:, role] > 0, _unit_ranks(self.targets[:, role])
            correlations = (wanted * _unit_ranks(model[:, role])).sum(axis=1)
            counted = seen.any(axis=1) & wanted.any(axis=1)
            direct += correlations[counted & seen.all(axis=1)].tolist()
            indirect += correlations[counted & ~seen.all(axis=1)].tolist()
        return float(np.mean(direct)), float(np.mean(indirect))


def preference_task(sentences: Iterable[str]) -> Task:
    """A seen noun's target is its count. An unseen one's is its mean cosine with the seen ones, minus 1."""
    pairs = Counter(
        (verb, noun) for agent, verb, *patient, _ in map(str.split, sentences) for noun in (agent, *patient)
    )
    verbs, nouns = (sorted(set(side)) for side in zip(*pairs, strict=True))
    counts = np.array([[pairs[verb, noun] for noun in nouns] for verb in verbs], float)
    cosines = unit_rows(counts.T) @ unit_rows(counts.T).T
    roles = [np.array([noun.endswith(suffix) for noun in nouns]) for suffix in ("-a", "-p")]
    targets = counts.copy()
    for role in roles:
        seen = (counts > 0) & role
        likeness = seen @ cosines / np.maximum(seen.sum(axis=1, keepdims=True), 1)
        targets = np.where(role & ~seen, likeness - 1, targets)
    return Task(verbs, nouns, counts, targets, roles)


def unit_rows(matrix: Floats) -> Floats:
    """Rows of length 1, so that their dot products are cosines. A row of zeros stays."""
    lengths = np.linalg.norm(matrix, axis=-1, keepdims=True)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1))


def _unit_ranks(rows: Floats) -> Floats:
    """Single precision keeps rounding errors from splitting ties."""
    return unit_rows(rankdata(rows.astype(np.float32), axis=1) - (rows.shape[1] + 1) / 2)
