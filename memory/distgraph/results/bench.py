"""Results for researchers: concordance lines, keywords, control words, completions and matrices."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from distgraph.results.notebook import Results

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass
class Line:
    """One occurrence. `left`, `match` and `right` make up its sentence, and `position` counts sentences from 1.

    If a partner or a slot was asked for, `slot` names the link, and `partner` is that word as the sentence spells it.
    """

    left: str
    match: str
    right: str
    slot: str | None
    partner: str | None
    document: str
    position: int
    line: int
    passage: int


@dataclass
class Keyword:
    """A word that is more frequent in one memory than in another. Rates are for a million words kept.

    `log_ratio` is log₂ of the ratio of the rates, with half a use for none. `log_likelihood` is G². Both are
    negative for a word that is typical of the other.
    """

    word: str
    count: int
    versus_count: int
    per_million: float
    versus_per_million: float
    log_ratio: float
    log_likelihood: float


@dataclass
class Control:
    """A word that could stand in for a target, and its score and percentile with the source."""

    word: str
    score: float
    percentile: float
    count: int
    zipf: float
    length: int


@dataclass
class Completion:
    """A frame with `words` in its slots. `count` is how many sentences have every link of the `phrase`."""

    phrase: str
    words: list[str]
    score: float
    count: int
    reasons: list[str]


@dataclass
class Cell:
    """One score of a matrix."""

    source: str
    target: str
    score: float | None


@dataclass
class Matrix:
    """`scores` has a row for each source, and in it a score for each target; or None, for a word of `unknown`."""

    sources: list[str]
    targets: list[str]
    scores: list[list[float | None]]
    unknown: list[str]

    def rows(self) -> Results[Cell]:
        """As a flat table."""
        return Results(self._cells())

    def to_pandas(self) -> "DataFrame":
        """With the sources as its index, and the targets as its columns."""
        from pandas import DataFrame

        return DataFrame(self.scores, self.sources, self.targets, float)

    def _cells(self) -> Iterator[Cell]:
        for source, scores in zip(self.sources, self.scores, strict=True):
            yield from (Cell(source, *each) for each in zip(self.targets, scores, strict=True))
