"""The co-occurrence graph: words linked within a window (chapter 3).

The `edges` table holds both orders of a pair summed, in multiples of `Settings.unit`, whatever the direction.
Direction only matters once counts become weights.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from distgraph.arrays.counting import FULL_STOP, Counter, Work
from distgraph.arrays.counts import Counts
from distgraph.arrays.forest import Forest
from distgraph.arrays.names import Names
from distgraph.arrays.types import Ids, Integers, Mask
from distgraph.errors import require_scipy
from distgraph.settings import Settings

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Run(NamedTuple):
    """Consecutive sentences of one document, each as its words, and the words that came just `before` them.

    A pair belongs to the run that holds its later word, so runs add up to their document in any order.
    """

    sentences: Sequence[Sequence[str]]
    before: Sequence[str] = ()

    def carried(self, settings: Settings) -> list[str]:
        """The next run's `before`, which is empty unless windows cross sentences."""
        if not settings.cross_sentences:
            return []
        words = Names()
        stream, _ = self._stream(settings, words)
        return [words.texts[word] for word in stream[-settings.window :].tolist()]

    def _stream(self, settings: Settings, words: Names) -> tuple[Ids, Integers]:
        """The words, and each one's sentence; those `before` are in sentence -1."""
        stream = np.array([words[text] for sentence in self.sentences for text in sentence], np.int32)
        numbers = np.repeat(np.arange(len(self.sentences)), [len(sentence) for sentence in self.sentences])
        stream, sentences = _punctuated(stream, numbers, settings, words)
        before = np.array([words[text] for text in self.before], np.int32)
        return np.concatenate((before, stream)), np.concatenate((np.full(len(before), -1), sentences))


def _count(work: Work) -> Iterator[tuple[str, Counts]]:
    def count(forest: Forest) -> Counts:
        following = count_following(forest, work.settings, work.words)
        both = (following + following.T).tocoo()
        return Counts(both.row, both.col, both.data)

    return (("edges", counts) for counts in work.in_windows(work.settings.window, count))


# 1/distance counts in tiny units, which only floats can hold. `phrases` stays empty.
COUNTER = Counter({"edges": "floats", "phrases": "numbers"}, _count, "cooccurrence")


def count_runs(runs: Iterable[Run], settings: Settings, words: Names) -> Counts:
    """The same edges for a store that writes documents in parts: each edge once, in no fixed direction.

    Its ends are numbers in `words`, which gains those that it lacks: words `before`, and the full stop.
    """
    streams: list[Ids] = [np.empty(0, np.int32)]
    groups: list[Integers] = [np.empty(0, np.int64)]
    own: list[Mask] = [np.empty(0, bool)]
    for number, run in enumerate(runs):
        stream, sentences = run._stream(settings, words)
        streams.append(stream)
        groups.append((number << 32) + sentences * (not settings.cross_sentences))
        own.append(sentences >= 0)
    following = _following(np.concatenate(streams), np.concatenate(groups), settings, np.concatenate(own))
    both = (following + following.T).tocoo()
    once = both.row < both.col
    return Counts(both.row[once], both.col[once], both.data[once])


def count_following(forest: Forest, settings: Settings, words: Names) -> "csr_array":
    """How often each column's word follows each row's."""
    is_word = forest.codes >= 0
    numbers = np.repeat(np.arange(len(forest.documents)), np.diff(forest.starts))[is_word]
    stream, sentences = _punctuated(forest.codes[is_word], numbers, settings, words)
    return _following(
        stream, forest.documents[sentences] if settings.cross_sentences else sentences, settings
    )


def _punctuated(stream: Ids, sentences: Integers, settings: Settings, words: Names) -> tuple[Ids, Integers]:
    """Drop every full stop, or add one to each sentence that does not end in one, or leave the words as given."""
    if settings.full_stop is None:
        return stream, sentences
    if not settings.full_stop:
        kept = stream != words.get(FULL_STOP, -1)
        return stream[kept], sentences[kept]
    lasts = np.flatnonzero(np.diff(sentences, append=-1))
    lasts = lasts[stream[lasts] != words[FULL_STOP]]
    return np.insert(stream, lasts + 1, words[FULL_STOP]), np.insert(sentences, lasts + 1, sentences[lasts])


def _following(stream: Ids, groups: Integers, settings: Settings, own: Mask | None = None) -> "csr_array":
    """How often each column's word follows each row's, within a group. Only words that are `own` may follow."""
    size = int(stream.max(initial=-1)) + 1
    counts = square_matrix(stream[:0], stream[:0], np.empty(0), size)
    for distance in range(1, settings.window + 1):
        earlier, later = stream[:-distance], stream[distance:]
        linked = (groups[:-distance] == groups[distance:]) & (earlier != later)
        if own is not None:
            linked &= own[distance:]
        amount = settings.unit // distance if settings.window_weight == "inverse" else 1
        counts = counts + square_matrix(
            earlier[linked], later[linked], np.full(linked.sum(), float(amount)), size
        )
    return counts


def square_matrix(rows: Ids, columns: Ids, values: NDArray[np.float64], size: int) -> "csr_array":
    """A matrix of these cells. SciPy is slow to import, and a constituent graph never needs it."""
    require_scipy("a co-occurrence graph")
    from scipy.sparse import csr_array

    return csr_array((values, (rows, columns)), shape=(size, size))
