"""The first step: activation goes from the question to the passages that have its words."""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.types import Floats, Ids, Mask
from distgraph.recall import dates, kernels
from distgraph.recall.index import Index
from distgraph.recall.names import Words, names_in, ways_from
from distgraph.recall.question import Question
from distgraph.recall.weights import Weights

POOL = 100  # passages that are looked at closely, besides their neighbours
SURE = 8.0  # the rarity of a name that leaves no doubt

_SUREST = 13.0  # the most rarity that a name counts with
_DATE_ALONE = 0.25  # what a date counts in a passage with none of the question's words
_FULL = 15  # terms: where the usual passage has fewer, it takes fewer not to be brief
_LONG = (
    12  # words: from here on a name counts less in what a question is about, and at twice as many not at all
)
_REPEAT = 0.7  # the power of how often the question has a word
_DAYS_LATE, _DAYS_EARLY = 7, 2  # over which a date fades: people tell of a day mostly after it


class Match(NamedTuple):
    """For some passages: their activation, and what it is made of."""

    passages: Ids
    scores: Floats
    own: Floats  # for each word: what it weighs in the passage itself
    words: Floats  # the same, with what is borrowed
    spoken: Floats  # for each word: 1 if it names the speaker
    nearness: Floats  # to the question's date
    named: Floats  # how surely the question names its subject, as a rarity
    links: Floats  # for each of the question's links: 1 if it has that
    reversals: Floats  # the same, the wrong way round


class Matcher:
    """Scores passages for one question. `allowed` says which may count."""

    def __init__(self, index: Index, question: Question, allowed: Mask, weights: Weights) -> None:
        self.index, self.question, self.allowed, self.weights = index, question, allowed, weights
        words, columns, (k, b) = question.words, index.passages, (weights.saturation, weights.length)
        self._rarities = {word.term: index.rarity(word.holders) for word in words}
        rarities = list(self._rarities.values())
        each = [rarity * word.times**_REPEAT for word, rarity in zip(words, rarities, strict=True)]
        # 1 is the activation of a passage of usual length that has each word once, even those that the memory lacks.
        self._scale = (1 + k) / (
            sum(each) + len({token.term for token in question.unknown}) * index.rarity(0) or 1
        )

        terms = np.array(
            [(index.number(word.term), index.number(word.lemma)) for word in words], np.int32
        ).reshape(-1, 2)
        self._is_speaker = index.tables.speakers.lengths(terms[:, 0]) > 0
        sieve = np.zeros(kernels.SIEVE, bool)
        sieve[terms % kernels.SIEVE] = True
        links = question.links  # which are also sought the wrong way round
        pairs = [(*pair, 0) for pair in question.pairs] + [
            (*pair, 1) for pair in links + [each[::-1] for each in links]
        ]
        self._pair_weights = np.array(
            [weights.pair * self._scale * (rarities[one] + rarities[two]) for one, two in links] * 2
        )
        self.sought = kernels.Sought(
            terms,
            np.array(each) * self._scale,
            np.where(
                self._is_speaker, weights.part, 1.0
            ),  # in a turn, a speaker's name mostly addresses them
            sieve,
            np.array(pairs, np.int32).reshape(-1, 3),
            (k * (1 - b), k * b / index.mean_length),
        )
        shares = weights.answer, weights.before, weights.beside
        self._around = kernels.Around(columns.before, columns.after, columns.asks, allowed, shares)
        self._nearness, self._date_weight = self._read_date()
        self.subjects = self._read_subjects()

    @property
    def focus(self) -> float:
        """From 0 for a question about a topic, to 1 for one that names somebody or something, and is not long."""
        names = [self._rarity(*run) for run in self.question.names if run != (0, 1)]
        names += [weight for weight, _ in self.subjects.values()]
        sureness = max(min(max(names, default=0) / SURE, 1) ** 2, float(self._is_speaker.any()))
        return sureness * min(max(2 - sum(word.times > 0 for word in self.question.words) / _LONG, 0), 1)

    def candidates(self, size: int) -> Ids:
        """The best by their own words and time, those that the question names, and their neighbours; in order."""
        columns = self.index.passages
        scores = np.zeros(len(columns.keys)) if self._nearness is None else self._date_weight * self._nearness
        kernels.activate(self.index.tables.holders, self.sought, columns.lengths, scores)
        best, prints = np.empty(size, np.int32), np.empty(size, np.int64)
        count = kernels.select(
            scores, self.allowed, columns.prints, columns.moments, columns.lots, best, prints
        )
        found = [np.concatenate((best[:count], np.array(list(self.subjects), np.int32)))]
        for links, start in (
            (columns.before, 0),
            (columns.after, 0),
            (columns.before, 1),
            (columns.after, 2),
        ):
            beside = links[found[start]]
            found.append(beside[(beside >= 0) & self.allowed[beside]])
        return np.unique(np.concatenate(found))

    def match(self, passages: Ids) -> Match:
        weights, sought, lengths = self.weights, self.sought, self.index.passages.lengths
        found, paired = (
            np.empty((3, len(passages), len(sought.terms))),
            np.zeros((len(passages), len(sought.pairs))),
        )
        counts = np.empty((len(sought.terms), 3))
        kernels.weigh(self.index.tables.terms, lengths, sought, self._around, passages, counts, found, paired)
        own, words, spoken = found
        count, damping = len(self.question.links), sought.damping[0] + sought.damping[1] * lengths[passages]
        pairs = paired[:, : 2 * count] @ self._pair_weights / (1 + damping)
        nearness = np.zeros(len(passages)) if self._nearness is None else self._nearness[passages]
        named = np.array([self.subjects.get(passage, (0.0,))[0] for passage in passages.tolist()])
        of_words = words.sum(axis=1)
        of_date = self._date_weight * nearness * np.where(of_words > 0, 1, _DATE_ALONE)
        scores = of_words + pairs + of_date + weights.subject * self._scale * named
        squares, brief = (
            (lengths[passages] + 1.0) ** 2,
            weights.brief * min(self.index.mean_length / _FULL, 1),
        )
        scores *= (1 + weights.speaker * spoken.any(axis=1)) * squares / (squares + brief**2)
        return Match(
            passages,
            scores,
            own,
            words,
            spoken,
            nearness,
            named,
            paired[:, count : 2 * count],
            paired[:, 2 * count :],
        )

    def _rarity(self, start: int, end: int) -> float:
        """That of a run of the question's terms."""
        return min(sum([self._rarities.get(term, 0) for term in self.question.terms[start:end]]), _SUREST)

    def _read_date(self) -> tuple[Floats | None, float]:
        """How near every passage is to the question's date, and what that date weighs."""
        if not (self.question.date and self.index.days):
            return None, 0
        columns = self.index.passages
        gaps = dates.gaps(self.question.date, columns.days, self.index.days)
        hundredths = (
            100 * np.exp(-np.maximum(gaps / _DAYS_LATE, -gaps / _DAYS_EARLY))
        ).round() * columns.is_live
        return hundredths / 100, self.weights.date * self._scale * self.index.rarity(hundredths.sum() / 100)

    def _read_subjects(self) -> dict[int, tuple[float, list[str]]]:
        """For each passage whose subject the question names: what that weighs, and the name's terms."""
        index, terms = self.index, self.question.terms
        none, capitals = np.full(len(terms), -1, np.int32), np.zeros(len(terms), np.int32)
        for start, end in self.question.names:
            capitals[start] = end - start
        words = Words(
            np.array(list(map(index.number, terms)), np.int32), np.ones(len(terms), bool), none, none
        )
        names = names_in(index, words, capitals, self.weights)
        ways = ways_from(index, names.terms, self.allowed, self.weights, is_a_hop=False)
        runs = list(zip(names.starts.tolist(), names.ends.tolist(), strict=True))
        strengths = (names.strengths * [self._rarity(*run) for run in runs])[ways.names] * ways.strengths
        order = np.lexsort((index.passages.lots[ways.passages], -strengths))[: POOL // 2]
        found = zip(
            ways.passages[order].tolist(), strengths[order].tolist(), ways.names[order].tolist(), strict=True
        )
        return {
            passage: (strength, terms[slice(*runs[name])])
            for passage, strength, name in reversed(list(found))
            if strength
        }
