"""Trees as columns of numbers. Every table is counted from these."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from distgraph.arrays.types import Bytes, Ids, Integers, Offsets
from distgraph.options import PARTS_OF_SPEECH
from distgraph_ingest.tree import Relation

RELATIONS = tuple(Relation)
TAGS = ("", *PARTS_OF_SPEECH)


class Forest(NamedTuple):
    """Sentences in postfix order, with those of a document together and in order.

    A code of 0 or more is a word. For a join, `-1 - code` is twice its index in `RELATIONS`, plus 1 if the head
    is the right child.
    """

    codes: Ids  # for each symbol
    tags: Bytes  # for each symbol: a word's index in `TAGS`
    forms: Ids  # for each symbol: a word's spelling
    starts: Offsets  # where each sentence's symbols start, and where the last one's end
    documents: Offsets  # for each sentence: its document's key
    paragraphs: Ids  # for each sentence: the same throughout a paragraph
    numbers: Ids  # for each sentence: its number in the graph

    def sentences(self, indexes: Integers) -> "Forest":
        """Some of the sentences."""
        symbols, starts = stretches(self.starts[indexes], self.starts[indexes + 1])
        by_sentence = self.documents[indexes], self.paragraphs[indexes], self.numbers[indexes]
        return Forest(self.codes[symbols], self.tags[symbols], self.forms[symbols], starts, *by_sentence)


def joined(forests: Sequence[Forest]) -> Forest:
    """The sentences of each in turn."""
    if len(forests) == 1:
        return forests[0]
    whole = Forest._make(map(np.concatenate, zip(*forests, strict=True)))
    lengths = np.concatenate([[0], *(np.diff(forest.starts) for forest in forests)])
    return whole._replace(starts=lengths.cumsum())


def stretches(starts: Integers, ends: Integers) -> tuple[Offsets, Offsets]:
    """Every number from each start up to its end; and where each stretch begins among those, and the last one ends."""
    lengths = ends.astype(np.int64) - starts
    bounds = np.concatenate(([0], lengths.cumsum()))
    return np.arange(bounds[-1], dtype=np.int64) + np.repeat(
        starts.astype(np.int64) - bounds[:-1], lengths
    ), bounds
