"""The four cues that tie one word to others. Each is log(1 + x), and 0 where the text gives no sign of it."""

import math

import numpy as np

from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.links import SIDE_BITS
from distgraph.arrays.types import Floats, Integers
from distgraph.measures.association import profiles
from distgraph.measures.association.profiles import Compare, Overlaps, Space, ratio

TOPIC_GAIN = 0.06
KIND_GAIN = 100.0
RARITY = 0.4
USUAL_SHARE = 1e-5  # of the text: the frequency at which a word needs no correction
DOUBT = 0.003  # times the root of the text's length: a word that occurs this often is half trusted

_VERB = TAGS.index("VERB")


class Likeness:
    """The cues that profiles give, from each source word to the target in the same place."""

    def __init__(self, graph: Graph, sources: Integers, targets: Integers) -> None:
        self.graph, self.sources, self.targets = graph, sources, targets
        self._rarity = rarity(graph, sources, targets)

    def topic(self) -> Floats:
        """Shared company. A profile that overlaps with all text counts for less."""
        dots, lengths, breadths = self._overlaps(profiles.company(self.graph))
        return np.log1p(TOPIC_GAIN * self._rarity * ratio(dots * lengths, breadths * breadths))

    def kind(self) -> Floats:
        """Shared partners, in the same slots."""
        dots, lengths, _ = self._overlaps(profiles.links(self.graph))
        return np.log1p(KIND_GAIN * self._rarity * ratio(dots, lengths))

    def verbs(self) -> Floats:
        """The chance that both words are used as verbs."""
        words = np.concatenate((self.sources, self.targets))
        shares = self.graph.tables["tags"].at(words, _VERB) / self.graph.counts[words]
        return np.asarray(shares[: len(self.sources)] * shares[len(self.sources) :])

    def _overlaps(self, space: Space) -> Overlaps:
        return profiles.pair_overlaps(space, self.sources, self.targets)


class Cues(Likeness):
    """All four cues from one word to each of `targets`."""

    def __init__(
        self, graph: Graph, word: int, targets: Integers, compare: Compare = profiles.overlaps
    ) -> None:
        super().__init__(graph, np.array([word]), targets)
        self.word, self._compare = word, compare

    def nearness(self) -> Floats:
        """Standing near each other."""
        columns, counts = self.graph.tables["company"].row(self.word)
        return surprise(counts_at(columns, counts, self.targets), 20 * self._chance())

    def link(self) -> Floats:
        """One depending on the other, in any slot."""
        columns, counts = self.graph.tables["links"].row(self.word)
        return surprise(counts_at(columns >> SIDE_BITS, counts, self.targets), 2 * self._chance())

    def _chance(self) -> Floats:
        return np.asarray(self.graph.counts[self.targets] * self.graph.counts[self.word] / tokens(self.graph))

    def _overlaps(self, space: Space) -> Overlaps:
        return self._compare(space, profiles.profile(space, self.word), self.targets)


def rarity(graph: Graph, sources: Integers, targets: Integers) -> Floats:
    """Profiles of rare words are sparse, and so overlap less; but a handful of uses proves little."""
    fewer, whole = np.minimum(graph.counts[sources], graph.counts[targets]), tokens(graph)
    trust = fewer / (fewer + DOUBT * math.sqrt(whole))
    return np.asarray((USUAL_SHARE * whole / fewer) ** RARITY * trust)


def surprise(seen: Floats, expected: Floats) -> Floats:
    """How far a count passes chance. The 1 keeps a single meeting of two rare words from counting for much."""
    return np.log1p(3 * seen / (expected + 1))


def tokens(graph: Graph) -> float:
    """How many words the memory has read."""
    return graph.memo.get("tokens", lambda: float(graph.counts.sum()))


def counts_at(words: Integers, counts: Floats, wanted: Integers) -> Floats:
    """The sum of `counts` for each wanted word. `words` is sorted."""
    sums = np.concatenate(([0.0], counts.cumsum()))
    wanted = wanted.astype(words.dtype)
    return sums[words.searchsorted(wanted, "right")] - sums[words.searchsorted(wanted, "left")]
