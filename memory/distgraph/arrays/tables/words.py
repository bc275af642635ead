"""Count what is known of each word by itself: its spellings and its parts of speech."""

from collections.abc import Iterator

from distgraph.arrays.counting import Counter, Work
from distgraph.arrays.counts import Counts


def _count(work: Work) -> Iterator[tuple[str, Counts]]:
    for forest in work.forests():
        is_word = forest.codes >= 0
        yield "readings", Counts(forest.forms[is_word], forest.codes[is_word])
        yield "tags", Counts(forest.codes[is_word], forest.tags[is_word])


# `readings` goes from a spelling to a word, and `tags` from a word to a part of speech.
COUNTER = Counter({"readings": "counts", "tags": "counts"}, _count)
