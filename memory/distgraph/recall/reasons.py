"""Say why a passage was recalled, in the words of the question and of the text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from distgraph.recall import kernels
from distgraph.recall.matching import Matcher
from distgraph.recall.spreading import Found
from distgraph.recall.terms import spelling
from distgraph.results.recalled import Step, StepKind
from distgraph.stores.base import Located

_NEAR = 0.3  # to a date, for that to be a reason

_REASONS: dict[StepKind, str] = {
    "words": "has {}",
    "subject": "is about {}, which the question names",
    "speaker": "was said by {}",
    "time": "is dated at or near {}",
    "beside": "stands beside a passage that has {}",
    "names": "names {}",
    "about": "is about {}",
    "shares": "also names {}",
}


class Text(NamedTuple):
    """A fetched passage."""

    located: Located
    position: int

    def spelled(self, terms: list[str]) -> str:
        """A name, as this passage or its title writes it."""
        header, passage = self.located.record.header, self.located.passage
        texts = (header.title or "", *passage.headings, passage.text, header.id)
        return next(filter(None, (spelling(terms, text) for text in texts)), " ".join(terms))

    def step(self, kind: StepKind, words: list[str]) -> Step:
        return Step(
            self.located.record.header.id, self.position, kind, words, _REASONS[kind].format(", ".join(words))
        )


def best_sentences(matcher: Matcher, results: Sequence[Found], texts: Mapping[int, Text]) -> list[int]:
    """For each: the number of the one with most of the question. After a hop, the words still sought count most."""
    weights = np.array([found.match.own[found.at] for found in results])
    for own, found in zip(weights, results, strict=True):
        if found.hop:
            own[:] -= 0.8 * np.minimum(own, found.hop.source.covered)
    passages = np.array([found.passage for found in results], np.int32)
    names = np.array([found.hop.term if found.hop else -1 for found in results], np.int32)
    terms, best = matcher.sought.terms, np.empty(len(results), np.int32)
    # A table's first row only names its columns.
    tables = {passage for passage, text in texts.items() if text.located.passage.kind == "table"}
    firsts, room = (
        np.array([0.01 if found.passage in tables else 1.0 for found in results]),
        np.empty(len(terms), np.int32),
    )
    kernels.best_segments(matcher.index.tables.terms, passages, terms, weights, names, firsts, room, best)
    return best.tolist()


def steps(matcher: Matcher, found: Found, texts: Mapping[int, Text]) -> Iterator[Step]:
    """The chain that leads to a passage."""
    text, match, at, question = texts[found.passage], found.match, found.at, matcher.question
    if hop := found.hop:
        source = texts[hop.source.passage]
        name = source.spelled(list(map(matcher.index.word, hop.words.tolist())))
        yield from steps(matcher, hop.source, texts)
        yield source.step("names", [name])
        yield text.step("about" if hop.is_about else "shares", [name])
    elif found.passage in matcher.subjects:
        yield text.step("subject", [text.spelled(matcher.subjects[found.passage][1])])
    kinds: dict[StepKind, list[str]] = {"words": [], "speaker": [], "beside": []}
    rows = match.own[at].tolist(), match.words[at].tolist(), match.spoken[at].tolist()
    for word, own, weight, is_speaker in zip(question.words, *rows, strict=True):
        if weight:
            kinds["speaker" if is_speaker else "words" if own else "beside"].append(word.shown)
    yield from (text.step(kind, words) for kind, words in kinds.items() if words)
    if question.date and match.nearness[at] > (_NEAR if any(kinds.values()) else 0):
        yield text.step("time", [question.date.text])
