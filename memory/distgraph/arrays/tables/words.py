"""Count what is known of each word by itself: its spellings, its parts of speech and its sentences."""

from collections.abc import Iterator

import numpy as np

from distgraph.arrays.forest import Forest
from distgraph.arrays.rows import Counts


def count_words(forest: Forest) -> Iterator[tuple[str, Counts]]:
    """What these sentences add to the tables `readings`, `tags` and `occurrences`."""
    is_word = forest.codes >= 0
    words = forest.codes[is_word]
    yield "readings", Counts(forest.forms[is_word], words)
    yield "tags", Counts(words, forest.tags[is_word])
    yield "occurrences", Counts(words, np.repeat(forest.numbers, np.diff(forest.starts))[is_word])
