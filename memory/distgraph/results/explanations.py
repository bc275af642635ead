"""What an explanation holds."""

from dataclasses import dataclass

from distgraph.results.scores import Relatedness


@dataclass
class Evidence:
    """A sentence of the user's that shows `about`, in which it is spelled with the words `forms`.

    `position` counts the document's sentences from 1, and `line` is where its `passage` starts.
    """

    about: str
    document: str
    position: int
    line: int
    text: str
    forms: list[str]
    passage: int


@dataclass
class Part:
    """One reason for a score: a chain of `nodes` from a word of the source to a word of the target.

    `contribution` is how much of the score it makes, and `share` the same as a fraction. On a path, `edge_shares`
    says how much of a node's activation each step passes on. Any other `kind` is put in words by `reason`.
    """

    kind: str
    nodes: list[str]
    edge_shares: list[float]
    reason: str
    contribution: float
    share: float
    sentences: list[Evidence]


@dataclass
class WordPair:
    """A word of the source and a word of the target, what they count in the whole, and their own score."""

    source: str
    target: str
    weight: float
    score: float


@dataclass
class Explanation(Relatedness):
    """A pair's result, and why: the contributions of `parts` and the `remainder` add up to `score`."""

    words: list[WordPair]
    parts: list[Part]
    remainder: float | None
