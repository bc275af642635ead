"""Say why a passage was recalled, in the words of the question and of the text."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from distgraph.recall.question import Question
from distgraph.recall.spreading import Found
from distgraph.recall.terms import spelling, term_set
from distgraph.results.recalled import Step, StepKind
from distgraph.stores.base import Located

_LINE = re.compile(r"[ \t]*(\S.*)")
# Of an encoded tree: the words that the text may not show, as they have another spelling or stand for a pronoun.
_LEMMA = re.compile(r"([^\t\x1f]+)\x1f[A-Z]*\x1f")
_REASONS = {"words": "has {}", "speaker": "was said by {}", "beside": "stands beside a passage that has {}"}


class Text:
    """A fetched passage."""

    def __init__(self, located: Located, position: int) -> None:
        self.located, self.position = located, position

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Those of its sentences; of a block of code, those of its lines."""
        passage = self.located.passage
        if passage.kind == "code":
            return [line.span(1) for line in _LINE.finditer(passage.text)] or [(0, len(passage.text))]
        bounds = list(map(int, passage.spans.split())) or [0, len(passage.text)]
        return list(zip(bounds[::2], bounds[1::2], strict=True))

    def spelled(self, name: str) -> str:
        """A name, as this passage or its title writes it."""
        header, passage = self.located.record.header, self.located.passage
        texts = (header.title or "", *passage.headings, passage.text, header.id)
        return next(filter(None, (spelling(name, text) for text in texts)), name)

    def step(self, kind: StepKind, words: list[str], reason: str) -> Step:
        return Step(
            self.located.record.header.id, self.position, kind, words, reason.format(", ".join(words))
        )


def best_sentence(question: Question, found: Found, text: Text) -> tuple[int, int]:
    """The first with the most weight of the question's words. After a hop, the words still sought count most."""
    if len(text.spans) == 1:
        return text.spans[0]
    own = found.match.own[found.at]
    weights = (own - 0.8 * np.minimum(own, found.hop.source.covered) if found.hop else own).tolist()
    sought = [
        ({word.term, word.lemma}, weight)
        for word, weight in zip(question.words, weights, strict=True)
        if weight
    ]
    if found.hop:
        sought += [({term}, 0.01) for term in found.hop.name.split()]
    passage = text.located.passage
    trees = passage.trees.split("\n")

    def weight(at: int) -> float:
        has = term_set(passage.text[slice(*text.spans[at])]) | _lemmas(trees[min(at, len(trees) - 1)])
        return sum([weight for terms, weight in sought if not has.isdisjoint(terms)])

    return text.spans[max(range(len(text.spans)), key=weight)]


def steps(question: Question, found: Found, texts: Mapping[int, Text]) -> Iterator[Step]:
    """How one passage of a chain was reached."""
    text, match, at = texts[found.passage], found.match, found.at
    if hop := found.hop:
        source = texts[hop.source.passage]
        name = [source.spelled(hop.name)]
        yield source.step("names", name, "names {}")
        yield (
            text.step("about", name, "is about {}")
            if hop.is_about
            else text.step("shares", name, "also names {}")
        )
    elif found.subject:
        yield text.step("subject", [text.spelled(found.subject)], "is about {}, which the question names")
    kinds: dict[StepKind, list[str]] = {"words": [], "speaker": [], "beside": []}
    rows = match.own[at].tolist(), match.words[at].tolist(), match.spoken[at].tolist()
    for word, own, weight, is_speaker in zip(question.words, *rows, strict=True):
        if weight:
            kinds["speaker" if is_speaker else "words" if own else "beside"].append(word.shown)
    yield from (text.step(kind, words, _REASONS[kind]) for kind, words in kinds.items() if words)
    if question.date and match.is_dated[at]:
        yield text.step("time", [question.date.text], "is dated at or near {}")


def _lemmas(tree: str) -> set[str]:
    return term_set(" ".join(_LEMMA.findall(tree)))
