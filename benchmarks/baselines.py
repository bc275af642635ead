"""The trained models that `association` is compared with. Each sees the memory's own lemmas, a sentence a line."""

import hashlib
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

MIN_COUNT = 5
NAMES = ("word2vec default", "word2vec tuned", "PPMI + SVD")


class Vectors(NamedTuple):
    words: dict[str, int]
    units: np.ndarray
    seconds: float

    def score(self, source: list[str], target: list[str]) -> float:
        """The cosine of summed unit vectors."""
        a, b = (self.units[[self.words[word] for word in side]].sum(axis=0) for side in (source, target))
        return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1))


def trained(name: str, sentences: list[list[str]], cache: Path) -> Vectors:
    """Train on one core, unless this model of these very lemmas is in the cache."""
    digest = hashlib.sha256("\n".join([name, *map(" ".join, sentences)]).encode()).hexdigest()
    path = cache / f"{digest[:24]}.npz"
    if not path.exists():
        start = time.process_time()
        words, vectors = (
            _ppmi_svd(sentences) if name == "PPMI + SVD" else _word2vec(sentences, "tuned" in name)
        )
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(
            draft := path.with_suffix(".draft.npz"),
            words=words,
            vectors=vectors,
            seconds=time.process_time() - start,
        )
        draft.replace(path)
    with np.load(path) as saved:
        units = saved["vectors"] / np.maximum(np.linalg.norm(saved["vectors"], axis=1, keepdims=True), 1e-12)
        return Vectors(
            {word: at for at, word in enumerate(saved["words"].tolist())}, units, float(saved["seconds"])
        )


def _word2vec(sentences: list[list[str]], is_tuned: bool) -> tuple[list[str], np.ndarray]:
    from gensim.models import Word2Vec

    tuning = {"sg": 1, "vector_size": 200, "window": 10, "negative": 10, "sample": 1e-4, "epochs": 15}
    model = Word2Vec(sentences, min_count=MIN_COUNT, workers=1, seed=0, **(tuning if is_tuned else {}))
    return model.wv.index_to_key, model.wv.vectors + (model.syn1neg if is_tuned else 0)


def _ppmi_svd(sentences: list[list[str]]) -> tuple[list[str], np.ndarray]:
    """A window of 10 weighted by 1 / distance, contexts smoothed by 0.75, and U·√S in 300 dimensions."""
    numbers: dict[str, int] = {}
    tokens = np.array([numbers.setdefault(word, len(numbers)) for sentence in sentences for word in sentence])
    lines = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    is_kept = np.bincount(tokens) >= MIN_COUNT
    lines, tokens = lines[is_kept[tokens]], (is_kept.cumsum() - 1)[tokens[is_kept[tokens]]]
    size = int(is_kept.sum())

    counts = sparse.csr_array((size, size), dtype=np.float32)
    for distance in range(1, 11):
        left = np.flatnonzero(lines[:-distance] == lines[distance:])
        weights = np.full(len(left), 1 / distance, np.float32)
        counts += sparse.csr_array((weights, (tokens[left], tokens[left + distance])), shape=(size, size))
    cells = (counts + counts.T).tocoo()
    totals = cells.sum(axis=1, dtype=np.float64)
    pmi = np.log(cells.data / totals[cells.row] / (totals**0.75 / (totals**0.75).sum())[cells.col])
    cells.data = np.maximum(pmi, 0).astype(np.float32)
    cells.eliminate_zeros()
    left, values, _ = svds(cells.tocsr(), min(300, size - 1), random_state=0, return_singular_vectors="u")
    return [word for word, number in numbers.items() if is_kept[number]], left * np.sqrt(values)
