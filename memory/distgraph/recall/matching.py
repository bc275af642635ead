"""The first step: activation goes from the question to the passages that have its words."""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.types import Floats, Ids, Mask
from distgraph.recall import dates, kernels, subjects
from distgraph.recall.fields import Field
from distgraph.recall.index import Index
from distgraph.recall.question import Question
from distgraph.recall.weights import Weights

POOL = 100  # passages that are looked at closely, besides their neighbours

_REPEAT = 0.7  # the power of how often the question has a word
_DAYS_LATE, _DAYS_EARLY = 7, 2  # over which a date fades: people tell of a day mostly after it
SURE = 8.0  # the rarity of a name that leaves no doubt
_SUREST = 13.0  # the most rarity that a name counts with


class Match(NamedTuple):
    """For some passages: their activation, and what it is made of."""

    passages: Ids  # in ascending order
    scores: Floats
    own: Floats  # for each word: what it weighs in the passage itself
    words: Floats  # the same, with what is borrowed
    spoken: Mask  # for each word: whether it names the speaker
    is_dated: Mask
    named: Floats  # how surely the question names its subject, as a rarity


class Matcher:
    """Scores passages for one question. `allowed` says which may count."""

    def __init__(self, index: Index, question: Question, allowed: Mask, weights: Weights) -> None:
        self.index, self.question, self.allowed, self.weights = index, question, allowed, weights
        words, names = question.words, index.names
        self.rarities = index.rarity(np.array([word.holders for word in words], float))
        self._rarities = dict(zip((word.term for word in words), self.rarities.tolist(), strict=True))
        self._weights = self.rarities * np.array([word.times for word in words]) ** _REPEAT
        self._terms = np.array(
            [names[word.term] for word in words] + [names[word.lemma] for word in words], np.int32
        )
        k, b = weights.saturation, weights.length
        self._damping = k * (1 - b), k * b / index.mean_length
        # The activation of a passage of usual length that has each word once, those that the memory lacks included.
        unknown = len({each.term for each in question.unknown}) * float(index.rarity(np.zeros(1))[0])
        self._full = (float(self._weights.sum()) + unknown) / (1 + k) or 1.0
        self._is_speaker = index.tables.speakers.lengths(self._terms[: len(words)]) > 0
        self._pairs, self._pair_weights = self._read_pairs()
        self._nearness, self._date_weight = self._read_date()
        self.subjects = self._read_subjects()

    def candidates(self, size: int) -> Ids:
        """The best by their own words and time, those that the question names, and the neighbours of both."""
        columns, count = self.index.passages, len(self.question.words)
        scores = np.zeros(len(columns.keys)) if self._nearness is None else self._date_weight * self._nearness
        lemmas = self._terms[count:]
        is_other = self._terms[:count] != lemmas
        terms = np.concatenate((lemmas, self._terms[:count][is_other]))
        shares = self._weights / (1 + is_other)
        weights = np.concatenate((shares, shares[is_other]))
        kernels.activate(self.index.tables.holders, terms, weights, columns.lengths, self._damping, scores)
        best = np.empty(size, np.int32)
        found = kernels.select(scores, self.allowed, columns.prints, columns.moments, columns.lots, best)
        around = self._around(np.concatenate((best[:found], np.array(list(self.subjects), np.int32))))
        return np.unique(around[around >= 0])

    def match(self, passages: Ids) -> Match:
        """For passages in ascending order. Each borrows from its neighbours."""
        weights, columns, count = self.weights, self.index.passages, len(self.question.words)
        around = self._around(passages)
        read, places = np.unique(around, return_inverse=True)
        places = places.reshape(around.shape)
        counts, paired = self._count(read)
        counts = np.maximum(counts[..., :count], counts[..., count:])
        damping = self._damping[0] + self._damping[1] * columns.lengths[read][:, None]
        said = counts[Field.TEXT] + weights.title * counts[Field.TITLE]
        spoken = counts[Field.SPEAKER] > 0
        said[:, self._is_speaker] *= weights.part  # a speaker's name in a turn mostly addresses them
        lent = self._weights * said / (said + damping)

        own = np.maximum(lent, self._weights * spoken / (1 + damping))[places[0]]
        before = np.where(columns.asks[around[1]], weights.answer, weights.before)[:, None]
        borrowed = np.maximum(before * lent[places[1]], weights.beside * lent[places[2:]].max(axis=0))
        words = np.maximum(own, borrowed)

        scores = words.sum(axis=1) + (paired * self._pair_weights / (1 + damping))[places[0]].sum(axis=1)
        nearness = np.zeros(len(passages)) if self._nearness is None else self._nearness[passages]
        scores += self._date_weight * nearness
        named = np.array([self.subjects.get(passage, (0.0, 0))[0] for passage in passages.tolist()])
        scores += weights.subject * named
        spoken, lengths = spoken[places[0]], columns.lengths[passages] + 1
        scores *= (1 + weights.speaker * spoken.any(axis=1)) * lengths / (lengths + weights.brief)
        return Match(
            passages, scores / self._full, own / self._full, words / self._full, spoken, nearness > 0.3, named
        )

    @property
    def focus(self) -> float:
        """From 0 for a question about a topic, to 1 for one that names somebody or something."""
        names = [self._rarity(*run) for run in self.question.names if run != (0, 1)]
        names += [weight for weight, _ in self.subjects.values()]
        return max(min(max(names, default=0) / SURE, 1) ** 2, float(self._is_speaker.any()))

    def _rarity(self, start: int, end: int) -> float:
        """That of a run of the question's terms."""
        return min(sum([self._rarities.get(term, 0) for term in self.question.terms[start:end]]), _SUREST)

    def _around(self, passages: Ids) -> Ids:
        """Rows of: the passages, those just before and just after them, and those two away. -1 is none."""
        columns, rows = self.index.passages, [passages]
        for step, links in enumerate((columns.before, columns.after) * 2):
            start = rows[max(step - 1, 0)]
            rows.append(
                np.where((start >= 0) & (links[start] >= 0) & self.allowed[links[start]], links[start], -1)
            )
        return np.array(rows, np.int32)

    def _count(self, passages: Ids) -> tuple[Floats, Floats]:
        """See `kernels.count`. The first passage may be -1, which has nothing."""
        terms = self._terms
        counts = np.zeros((Field.LINK + 1, len(passages), len(terms)))
        paired = np.zeros((len(passages), len(self._pair_weights)))
        sieve = np.zeros(kernels.SIEVE, bool)
        sieve[terms % kernels.SIEVE] = True
        rows = np.where(passages < 0, np.int32(len(self.allowed)), passages)
        kernels.count(self.index.tables.terms, rows, terms, sieve, self._pairs, counts, paired)
        return counts, paired

    def _read_pairs(self) -> tuple[Ids, Floats]:
        question, terms, rarities = self.question, self._terms.tolist(), self.rarities.tolist()
        rows, weights = [], list[float]()
        for is_link, pairs in enumerate((question.pairs, question.links)):
            for a, b in list(dict.fromkeys(pairs))[: 2 * len(rarities)]:
                firsts, seconds = ({terms[at], terms[at + len(rarities)]} for at in (a, b))
                rows += [(first, second, is_link, len(weights)) for first in firsts for second in seconds]
                weights.append(self.weights.pair * (rarities[a] + rarities[b]))
        return np.array(rows, np.int32).reshape(-1, 4), np.array(weights)

    def _read_date(self) -> tuple[Floats | None, float]:
        """How near every passage is to the question's date, and what that date weighs."""
        if not (self.question.date and self.index.days):
            return None, 0
        columns = self.index.passages
        gaps = dates.gaps(self.question.date, columns.days, self.index.days)
        nearness = np.exp(-np.maximum(gaps / _DAYS_LATE, -gaps / _DAYS_EARLY)).round(2) * columns.is_live
        return nearness, self.weights.date * float(self.index.rarity(np.array(nearness.sum())))

    def _read_subjects(self) -> dict[int, tuple[float, int]]:
        """For each passage whose subject the question names: what that weighs, and the name."""
        question, weights = self.question, self.weights
        runs, strengths, reach = subjects.named(self.index, question.terms), [], 0
        for start, end, _ in runs:
            within = [run for run in question.names if run[0] <= start < run[1]]
            is_part = end <= reach or any(end <= run[1] and run != (start, end) for run in within)
            rarity = self._rarity(start, end)
            strengths.append(rarity * (weights.part if is_part else 1) * (1 if within else weights.plain))
            reach = max(reach, end)
        names = np.array([name for *_, name in runs], np.int32)
        which, passages, sureness = subjects.about(self.index, names, weights)
        found: dict[int, tuple[float, int]] = {}
        strength = np.array(strengths)[which] * sureness * self.allowed[passages]
        for passage, weight, name in zip(
            passages.tolist(), strength.tolist(), names[which].tolist(), strict=True
        ):
            if weight > found.get(passage, (0, 0))[0]:
                found[passage] = weight, name
        lots = self.index.passages.lots
        return {
            each: found[each] for each in sorted(found, key=lambda each: (-found[each][0], lots[each]))[:POOL]
        }
