"""The four cues that tie one word to others. Each is log(1 + x), and 0 where the text gives no sign of it."""

import math
from functools import cached_property

import numpy as np

from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.links import SIDE_BITS
from distgraph.arrays.types import Floats, Integers
from distgraph.measures import profiles
from distgraph.measures.profiles import Compare, ratio

TOPIC_GAIN = 0.06
KIND_GAIN = 100.0
RARITY = 0.4
USUAL_SHARE = 1e-5  # of the text: the frequency at which a word needs no correction
DOUBT = 0.003  # times the root of the text's length: a word that occurs this often is half trusted


class Cues:
    """The cues from one word to each of `targets`, worked out when first asked for."""

    def __init__(
        self, graph: Graph, word: int, targets: Integers, compare: Compare = profiles.overlaps
    ) -> None:
        self.graph, self.word, self.targets, self._compare = graph, word, targets, compare

    @cached_property
    def topic(self) -> Floats:
        """Shared company. A profile that overlaps with all text counts for less."""
        space = profiles.company(self.graph)
        own = profiles.profile(space, self.word)
        dots, lengths, breadths = self._compare(space, own, self.targets)
        overlap = ratio(dots * lengths * own.length, (breadths * own.breadth) ** 2)
        return np.log1p(TOPIC_GAIN * self._rarity * overlap)

    @cached_property
    def kind(self) -> Floats:
        """Shared partners, in the same slots."""
        space = profiles.links(self.graph)
        own = profiles.profile(space, self.word)
        dots, lengths, _ = self._compare(space, own, self.targets)
        return np.log1p(KIND_GAIN * self._rarity * ratio(dots, lengths * own.length))

    @cached_property
    def nearness(self) -> Floats:
        """Standing near each other."""
        columns, counts = self.graph.tables["company"].row(self.word)
        return surprise(counts_at(columns, counts, self.targets), 20 * self._chance)

    @cached_property
    def link(self) -> Floats:
        """One depending on the other, in any slot."""
        columns, counts = self.graph.tables["links"].row(self.word)
        return surprise(counts_at(columns >> SIDE_BITS, counts, self.targets), 2 * self._chance)

    @cached_property
    def verbs(self) -> Floats:
        """The chance that both words are used as verbs."""
        shares = tag_shares(self.graph, np.append(self.targets, self.word), "VERB")
        return np.asarray(shares[:-1] * shares[-1])

    @cached_property
    def _rarity(self) -> Floats:
        return rarity(self.graph, self.word, self.targets)

    @cached_property
    def _chance(self) -> Floats:
        return np.asarray(self.graph.counts[self.targets] * self.graph.counts[self.word] / tokens(self.graph))


def rarity(graph: Graph, word: int, targets: Integers) -> Floats:
    """Profiles of rare words are sparse, and so overlap less; but a handful of uses proves little."""
    fewer, whole = np.minimum(graph.counts[word], graph.counts[targets]), tokens(graph)
    trust = fewer / (fewer + DOUBT * math.sqrt(whole))
    return np.asarray((USUAL_SHARE * whole / fewer) ** RARITY * trust)


def surprise(seen: Floats, expected: Floats) -> Floats:
    """How far a count passes chance. The 1 keeps a single meeting of two rare words from counting for much."""
    return np.log1p(3 * seen / (expected + 1))


def tokens(graph: Graph) -> float:
    """How many words the memory has read."""
    return graph.derived("tokens", lambda: float(graph.counts.sum()))


def counts_at(words: Integers, counts: Floats, wanted: Integers) -> Floats:
    """The sum of `counts` for each wanted word. `words` is sorted."""
    sums = np.concatenate(([0.0], counts.cumsum()))
    wanted = wanted.astype(words.dtype)
    return sums[words.searchsorted(wanted, "right")] - sums[words.searchsorted(wanted, "left")]


def tag_shares(graph: Graph, words: Integers, tag: str) -> Floats:
    """How much of each word's use has this part of speech."""
    table = graph.tables["tags"]
    _, found, counts = table.gather(words)
    places = np.repeat(np.arange(len(words)), table.lengths(words))
    return np.asarray(
        np.bincount(places, counts * (found == TAGS.index(tag)), len(words)) / graph.counts[words]
    )
