"""Fill a slot of a parsed frame: by what has stood in its links, what is like that, and the scene.

A link gives a word the chance (count - discount + kinds × guess) / (links + kinds), after Witten and Bell (1991): the
more kinds of filler a slot has had, the more room it leaves for a new one. The guess is the word's share of that slot
with any head, raised as far as it is like the usual fillers here.
"""

from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.names import Names
from distgraph.arrays.tables.links import MIRRORS, SIDE_BITS, SIDES, find_links
from distgraph.arrays.trees import read_forest
from distgraph.arrays.types import Floats, Integers
from distgraph.changes import Block
from distgraph.measures import uses
from distgraph.measures.association import facts, formula, profiles, roles, scoring
from distgraph.measures.association.constants import CONSTANTS
from distgraph.measures.association.profiles import Compare, ratio
from distgraph.measures.association.spreading import Spreading, best
from distgraph.measures.association.vocabulary import of_words
from distgraph.views.completing.frames import EMPTY, Fillings, Frame
from distgraph.views.slots import side_name
from distgraph_ingest.tree import Word, encode

# Chosen on Wikipedia, by the hit rate that `benchmarks/completion.py` measures.
DISCOUNT = 0.75  # is taken off each count, as a single use is often a slip of the parser
LIKENESS = 1.5  # the power of a word's likeness to the usual fillers, over what chance gives
NOVELTY = 0.3  # the weight of a guess
SCENE = 1.5  # the power of a word's ties to the other words of the frame
FAINT = 0.005  # ties weaker than this all count much the same
RARE = 20  # the ties of a word that is used so often are half believed
COMMON = 0.3  # the power of its frequency that counts against a word, which puts `plane` above `thing`
ECHO = 4.0  # what it counts that the link was made in a sentence that had those other words too
DISTANT = 0.5  # what a word outside the slot's own clause counts; this one was not fitted

_FEWEST = 3  # uses, in a large memory
_MOST_ECHOES = 1000  # sentences: two words that share more say little of a third
_SCORED = 150  # words
_TAG_SHARE = 0.2  # of its uses, a word must have the slot's part of speech so often


class _Link(NamedTuple):
    """Between a slot and a word of the frame. `side` is the slot's own."""

    side: int
    partner: int
    seen: Floats  # for each word: how often it has been in this link
    anywhere: Floats  # and at this side with any partner
    usual: roles.Exemplars
    prototype: profiles.Profile


class ByLinks:
    """See `Filler`."""

    def __init__(self, graph: Graph, frame: Frame) -> None:
        self._graph, self._leaves = graph, [each for each in frame.parsed if isinstance(each, Word)]
        self._frame, names = frame, Names()
        ends = find_links(
            read_forest([Block([0], [0], encode(frame.parsed))], names, Names()), names
        ).from_both_ends()
        self._links: list[tuple[int, int, int]] = list(zip(*(each.tolist() for each in ends), strict=True))

    def count(self, words: list[int]) -> int:
        """The sentences that have every link of the frame, whatever else they have."""
        found, linked = 0, [words[own] for own, _, _ in self._links] or words
        if min(linked) < 0:
            return 0
        for forest in self._graph.corpus.pieces(uses.holding(self._graph, linked)):
            is_word = forest.codes >= 0
            owns, sides, others = find_links(forest, self._graph.words).from_both_ends()
            # The places that each word of the frame may have. They are narrowed until all its links agree.
            places = forest.codes[is_word] == np.array(words)[:, None]
            for own, side, other in self._links * len(words):
                is_made = np.zeros(places.shape[1], bool)
                is_made[owns[(sides == side) & places[other][others]]] = True
                places[own] &= is_made
            sentences = np.repeat(forest.numbers, np.diff(forest.starts))[is_word]
            kept = (sentences[places[own]] for own in {own for own, _, _ in self._links} or range(len(words)))
            found += len(reduce(np.intersect1d, kept, forest.numbers))
        return found

    def fill(self, words: list[int]) -> Fillings:
        graph, empty = self._graph, [at for at, word in enumerate(words) if word == EMPTY]
        place = next((own for own, _, other in self._links if own in empty and words[other] >= 0), empty[0])
        own = [(side, words[other]) for at, side, other in self._links if at == place]
        links = [_link(graph, side, partner) for side, partner in own if partner >= 0]
        scene = self._scene(words, place)
        echoes = _echoes(graph, links, scene)
        allowed = _allowed(graph, self._leaves[place].pos, place in self._frame.bare, links)

        allowed = allowed[~np.isin(allowed, words)]

        def weights(some: Integers, compare: Compare) -> Floats:
            shares = graph.counts[some] / graph.tokens
            found = shares * _suits(graph, scene, some, compare) / (graph.counts[some] + RARE) ** COMMON
            found *= 1 + ECHO * echoes[some]
            for link in links:
                found *= _chances(graph, link, some, compare) / shares
            for side in (side for side, partner in own if partner < 0):  # it must be able to take that link
                found *= graph.tables["slots"].at(some, side) / graph.counts[some]
            return found

        if len(allowed) > _SCORED:
            allowed = allowed[best(weights(allowed, Spreading(graph, allowed)), _SCORED)]
        found = weights(allowed, profiles.overlaps)
        return Fillings(
            place,
            allowed,
            ratio(found, found.sum()),
            lambda at: _reasons(graph, links, scene, allowed[at : at + 1]),
        )

    def _scene(self, words: list[int], place: int) -> dict[int, float]:
        """Each content word that is not linked to the slot, with its share. Its own clause is two links away."""
        linked = {other for own, _, other in self._links if own == place}
        near = {other for own, _, other in self._links if own in linked}
        shares = {
            word: 1 if at in near else DISTANT
            for at, (word, leaf) in enumerate(zip(words, self._leaves, strict=True))
            if word >= 0 and at not in linked and leaf.pos not in ("ADP", "PART")
        }
        return {word: share / sum(shares.values()) for word, share in shares.items()}


def _link(graph: Graph, side: int, partner: int) -> _Link:
    contexts, size = of_words(graph).links, len(graph.counts)
    columns, counts = contexts.table.row(partner)
    here = columns % SIDES == MIRRORS[side]
    fillers, counts = columns[here] >> SIDE_BITS, counts[here].astype(np.float64)
    anywhere = np.bincount(*graph.tables["sides"].row(side), size).astype(np.float64)
    usual = roles.exemplars(roles.Ties(np.zeros_like(fillers), fillers, counts), anywhere)
    prototype = profiles.blend(profiles.links(graph), contexts, usual.partners, usual.weights)
    return _Link(
        side, partner, np.bincount(fillers, counts, size).astype(np.float64), anywhere, usual, prototype
    )


def _allowed(graph: Graph, tag: str, takes_names: bool, links: list[_Link]) -> Integers:
    """Words that have stood at every side. In a large memory, a name must have stood in the very link."""
    is_large, tagged = not scoring.smallness(graph), graph.lexicon.uses_as(tag)
    if tag == "NOUN" and takes_names:
        tagged = tagged + graph.lexicon.uses_as("PROPN") * np.all(
            [link.seen >= is_large for link in links], axis=0
        )
    is_allowed = (tagged >= (_FEWEST if is_large else 1)) & (tagged >= _TAG_SHARE * graph.counts)
    for link in links:  # once may be a slip of the parser
        is_allowed &= (link.anywhere > is_large) | (link.seen > 0)
    return np.flatnonzero(is_allowed)


def _chances(graph: Graph, link: _Link, words: Integers, compare: Compare) -> Floats:
    cosines, breadths = compare(profiles.links(graph), link.prototype, of_words(graph).links, words)
    guesses = (
        NOVELTY * link.anywhere[words] / link.anywhere.sum() * (1 + ratio(cosines, breadths)) ** LIKENESS
    )
    kinds = max(np.count_nonzero(link.seen), 1)
    return np.asarray(
        (np.maximum(link.seen[words] - DISCOUNT, 0) + kinds * guesses) / (link.seen.sum() + kinds)
    )


def _echoes(graph: Graph, links: list[_Link], scene: dict[int, float]) -> Floats:
    """For each word: how often it has made one of the links in a sentence with a word of the scene, by their shares."""
    found = np.zeros(len(graph.counts))
    for link, (word, share) in product(links, scene.items()):
        if 0 < len(numbers := uses.holding(graph, (link.partner, word))) <= _MOST_ECHOES:
            forest = graph.corpus.sentences(numbers)
            own = uses.crossings(graph, uses.uses_in(graph, (Word(graph.words.texts[link.partner]),), forest))
            np.add.at(
                found, forest.codes[forest.codes >= 0][own.partners[own.sides == MIRRORS[link.side]]], share
            )
    return found


def _ties(graph: Graph, word: int, words: Integers, compare: Compare) -> Floats:
    """Topic and nearness, as `association` has them for a scene."""
    space, own = profiles.company(graph), of_words(graph)
    topic = formula.alike(compare(space, profiles.profile(space, own.company, word), own.company, words))
    return topic + CONSTANTS.nearness * facts.nearness(graph, own, np.full(len(words), word), own, words)


def _suits(graph: Graph, scene: dict[int, float], words: Integers, compare: Compare) -> Floats:
    ties = sum(share * _ties(graph, word, words, compare) for word, share in scene.items())
    return np.asarray((FAINT + ties * graph.counts[words] / (graph.counts[words] + RARE)) ** SCENE)


def _reasons(graph: Graph, links: list[_Link], scene: dict[int, float], word: Integers) -> list[str]:
    """Slots are named as a sketch names them, so each count can be looked up in a concordance."""
    texts, reasons = graph.words.texts, []
    text, space, contexts = texts[word[0]], profiles.links(graph), of_words(graph).links
    for link in links:
        slot = f'"{side_name(MIRRORS[link.side])}" of {texts[link.partner]}'
        if seen := int(link.seen[word[0]]):
            reasons.append(
                f"{text} has been in the slot {slot} " + (f"{seen:,} times" if seen > 1 else "once")
            )
            continue
        found = profiles.overlaps(
            space, profiles.profile(space, contexts, word[0]), contexts, link.usual.partners
        )
        like = _strongest(graph, link.usual.partners, link.usual.weights * found.cosines)
        reasons.append(
            f"{text} is like {like}, which has been in the slot {slot}"
            if like
            else f"{text} has been in such a slot of other words"
        )
    ties = [share * _ties(graph, each, word, profiles.overlaps)[0] for each, share in scene.items()]
    if tied := _strongest(graph, np.array(list(scene), np.int64), np.array(ties)):
        reasons.append(f"{text} goes with {tied}")
    return reasons


def _strongest(graph: Graph, words: Integers, values: Floats) -> str | None:
    return min((graph.words.texts[word] for word in words[best(values, 1)].tolist()), default=None)
