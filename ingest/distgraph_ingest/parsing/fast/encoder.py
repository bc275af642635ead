"""The pipeline's `tok2vec`: an embedding for each token, then layers that mix in its two neighbours.

An embedding depends on the token alone, so it is computed once for each distinct one. The layers run on
blocks that stay in the processor's cache, through NumPy's BLAS.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_BLOCK = 384  # rows
_MAX_KNOWN = 1 << 17  # embeddings


class _Layer:
    """Maxout, then layer normalisation."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        self.width = len(maxout.get_param("W"))
        self._weights = np.ascontiguousarray(maxout.get_param("W").transpose(1, 2, 0))
        self._bias = np.ascontiguousarray(maxout.get_param("b").T[:, None, :])
        self._gain, self._shift = norm.get_param("G"), norm.get_param("b")

    def __call__(self, rows: Floats) -> Floats:
        pieces = np.matmul(rows, self._weights)
        pieces += self._bias
        best: Floats = pieces.max(axis=0)
        best -= (np.einsum("ij->i", best) / self.width)[:, None]
        best *= ((np.einsum("ij,ij->i", best, best) / self.width + 1e-8) ** -0.5)[:, None]
        best *= self._gain
        best += self._shift
        return best


class Encoder:
    """`columns` are the token attributes that `encode` needs."""

    def __init__(self, tok2vec: Any) -> None:
        (features, _, self._hash_embed, mix, _), windows = tok2vec.layers[0].layers, tok2vec.layers[1]
        self.columns: list[int | str] = features.attrs["columns"]
        (self._mix,) = _layers(mix)
        self._windows = _layers(windows)
        self._rows: dict[bytes, int] = {}
        self._embeddings = np.zeros((_MAX_KNOWN, self._mix.width), np.float32)  # paged in as it fills

    def encode(self, features: NDArray[np.uint64], lengths: list[int]) -> Floats:
        """A vector for each token of some passages, which lie end to end."""
        reach = len(self._windows)  # as in spaCy, this many empty rows keep passages from seeing each other
        places = np.arange(len(features)) + reach * np.repeat(np.arange(1, len(lengths) + 1), lengths)
        padded = np.zeros((len(features) + reach * (len(lengths) + 1), self._mix.width), np.float32)
        padded[places] = self._embed(features)
        result = np.empty_like(padded)
        for start in range(reach, len(padded) - reach, _BLOCK):
            block = padded[start - reach : start + _BLOCK + reach]
            for layer in self._windows:  # each uses up a row at either end
                mixed = layer(np.concatenate((block[:-2], block[1:-1], block[2:]), axis=1))
                mixed += block[1:-1]
                block = mixed
            result[start : start + len(block)] = block
        return np.take(result, places, axis=0)

    def _embed(self, features: NDArray[np.uint64]) -> Floats:
        keys: list[bytes] = _row_keys(features)
        if len(self._rows) + len(keys) > len(self._embeddings):
            self._rows.clear()
            self._embeddings = np.zeros((max(_MAX_KNOWN, len(keys)), self._mix.width), np.float32)
        new = {key: index for index, key in enumerate(keys) if key not in self._rows}
        if new:
            start = len(self._rows)
            hashed = self._hash_embed.layers[0].predict(features[list(new.values())])
            self._embeddings[start : start + len(new)] = self._mix(hashed)
            self._rows.update(zip(new, range(start, start + len(new)), strict=True))
        return self._embeddings[list(map(self._rows.__getitem__, keys))]


def _row_keys(table: NDArray[np.uint64]) -> list[bytes]:
    """Each row as a dictionary key."""
    keys: list[bytes] = np.ascontiguousarray(table).view(f"V{8 * table.shape[1]}").ravel().tolist()
    return keys


def _layers(model: Any) -> list[_Layer]:
    chains = [node for node in model.walk(order="dfs_pre") if node.name == "maxout>>layernorm"]
    return [_Layer(*chain.layers) for chain in chains]
