"""What `recall` gives."""

from dataclasses import dataclass, field
from typing import Any, Literal

from distgraph.results.notebook import Shown

StepKind = Literal["words", "subject", "speaker", "time", "beside", "names", "about", "shares"]


@dataclass
class Step:
    """One thing that is true of a passage, on the way from the question to a result. `reason` puts it in words."""

    document: str
    position: int
    kind: StepKind
    words: list[str]
    reason: str


@dataclass
class Recalled(Shown):
    """A passage that bears on a question. Its best `sentence` lies from `start` to `end` in `text`.

    `position` counts the document's passages from 1, and `line` is where this one starts in its file. `score` is
    about 1 for a passage that has each word of the question once.
    """

    document: str
    title: str | None
    heading: str | None
    position: int
    line: int
    kind: str
    score: float
    sentence: str
    start: int
    end: int
    text: str
    metadata: dict[str, Any]
    via: list[Step] = field(default_factory=list)


@dataclass
class RecallEvaluation(Shown):
    """Means over some questions, of their first `limit` results.

    `recall` is the share of a question's evidence that was found, `complete` the share of questions with all of
    it found, and `ndcg` the normalised discounted cumulative gain. `missed` has the questions that lack some.
    """

    questions: int
    limit: int
    recall: float
    complete: float
    ndcg: float
    missed: list[str] = field(default_factory=list)
