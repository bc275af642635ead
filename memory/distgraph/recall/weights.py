"""The fitted constants of `recall`. `python -m benchmarks.recall_fit` chooses them."""

from typing import NamedTuple


class Weights(NamedTuple):
    # A word in a passage, as in BM25.
    saturation: float = 1.72  # how slowly its repeats stop counting
    length: float = 0.74  # how much a long passage is discounted
    brief: float = 4.99  # a passage of so many terms says half of what a full one does
    # Shares of a word's weight that a passage without it borrows.
    answer: float = 0.81  # from a question just before it
    before: float = 0.55  # from any other passage just before it
    beside: float = 0.35  # from the others within two places
    # More that the question may tell.
    pair: float = 0.13  # two of its words in a row, or as a verb and its subject or object
    subject: float = 1.4  # it names what the passage is about
    standing: float = 0.63  # and how far that lifts the passage towards the best
    speaker: float = 0.53  # it names who spoke
    date: float = 1.37  # it names when
    # Between passages that are alike.
    likeness: float = 0.7  # the share of activation that they pool, unless the question has a name
    # How surely some words are a name.
    part: float = 0.29  # where they are part of a longer one
    plain: float = 0.29  # where they have no capitals
    # How strongly a name leads to a passage.
    topic: float = 0.52  # that is about it only by a title further up
    rivals: float = 0.4  # the power by which more passages about it weaken that
    common: float = 0.18  # the same, for more passages that have it
    word: float = 0.64  # to one that merely has it too, where it is one word
    crowd: float = 0.75  # the power by which more such passages weaken that
    # What a hop brings.
    hop: float = 0.55  # in itself
    news: float = 3.52  # for the question's words that only the second passage has
    kept: float = 0.71  # the share of that passage's own activation which this adds to
    siblings: float = 0.91  # each further way on from one passage, against the one before
    ceiling: float = 0.91  # it lifts a passage to this share of the one that it came from
    further: float = 0.49  # a second hop against a first


WEIGHTS = Weights()
