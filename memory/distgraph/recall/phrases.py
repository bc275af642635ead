"""Number phrases. They form a trie: the table `longer` leads from a term and a word to a phrase."""

import numpy as np

from distgraph.arrays.counts import Counts
from distgraph.arrays.kernels import borrowing, inlined
from distgraph.arrays.rows import Rows, row, search, value
from distgraph.arrays.types import Ids, Integers
from distgraph.recall.places import LONGEST_PHRASE


class Phrases:
    """The trie, while it grows. A phrase keeps its number when its passages go."""

    def __init__(self, longer: Rows, count: int) -> None:
        self.longer, self.count = longer, count

    def numbered(self, words: Ids, starts: Integers, lengths: Integers) -> Ids:
        """The term of each run of words. A very long one is known by its start."""
        terms, new = words[starts], []
        for depth in range(1, min(int(lengths.max(initial=0)), LONGEST_PHRASE)):
            going = np.flatnonzero(lengths > depth)
            steps, which = np.unique(
                terms[going].astype(np.int64) << 32 | words[starts[going] + depth], return_inverse=True
            )
            shorter, last, found = (
                (steps >> 32).astype(np.int32),
                steps.astype(np.int32),
                np.empty(len(steps), np.int32),
            )
            _follow(self.longer, shorter, last, found)
            unknown = np.flatnonzero(found < 0)
            found[unknown] = 2 * (self.count + np.arange(len(unknown))) + 1
            self.count += len(unknown)
            new.append((shorter[unknown], last[unknown], found[unknown]))
            terms[going] = found[which]
        if new:
            self.longer = self.longer.plus(Counts(*map(np.concatenate, zip(*new, strict=True))))
        return terms


@inlined
def followed(longer: Rows, term: int, word: int) -> int:
    """The phrase that a term and one more word make, or -1."""
    words, phrases = row(longer, term)
    at = search(words, word)
    return value(phrases, at) if at < len(words) and words[at] == word else -1


@borrowing
def _follow(longer: Rows, terms: Ids, words: Ids, found: Ids) -> None:
    for at in range(len(terms)):
        found[at] = followed(longer, terms[at], words[at])
