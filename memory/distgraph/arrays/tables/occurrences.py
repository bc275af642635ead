"""Count where each word occurs: the table goes from a word to the numbers of its sentences."""

from collections.abc import Iterator

import numpy as np

from distgraph.arrays.counting import Counter, Work
from distgraph.arrays.counts import Counts


def _count(work: Work) -> Iterator[tuple[str, Counts]]:
    for forest in work.forests():
        is_word, numbers = forest.codes >= 0, np.repeat(forest.numbers, np.diff(forest.starts))
        yield "occurrences", Counts(forest.codes[is_word], numbers[is_word])


COUNTER = Counter({"occurrences": "counts"}, _count)
