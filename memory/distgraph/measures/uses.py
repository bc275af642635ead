"""Find where a word or a constituent is used, and what it is linked to there."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from distgraph.arrays.forest import TAGS, Forest
from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing, wide
from distgraph.arrays.rows import Rows, row, search
from distgraph.arrays.selection import is_among
from distgraph.arrays.tables.company import WINDOW
from distgraph.arrays.tables.links import find_links
from distgraph.arrays.types import Ids, Integers, Offsets
from distgraph_ingest.tree import Tree, Word, tag_of, words

GAP = 50  # sentences


class Uses(NamedTuple):
    """Each is a run of `length` words. Places count the words of the forest, and not its joins."""

    forest: Forest
    firsts: Integers
    length: int


class Crossings(NamedTuple):
    """The links between some uses and the words outside them, as seen from the uses."""

    uses: Integers
    sides: Integers
    partners: Integers  # places


def holding(graph: Graph, wanted: Iterable[int]) -> Ids:
    """The sentences that hold all of these words, at the cost of the rarest."""
    numbers, *rows = sorted((graph.tables["occurrences"].columns(word) for word in set(wanted)), key=len)
    for others in rows:
        numbers = numbers[is_among(numbers, others)]
    return numbers


def stretches(graph: Graph, numbers: Integers, most: int) -> Offsets:
    """In how many stretches of text each word occurs, up to `most`. One ends with its document, or with a long gap."""
    found = np.empty(len(numbers), np.int64)
    _stretches(graph.tables["occurrences"], graph.corpus.firsts, numbers.astype(np.int32), most, found)
    return found


@borrowing
def _stretches(occurrences: Rows, firsts: Integers, numbers: Ids, most: int, found: Offsets) -> None:
    for at in range(len(numbers)):
        sentences, seen = row(occurrences, numbers[at])[0], 1
        for place in range(1, len(sentences)):
            if seen >= most:
                break
            before, now = wide(sentences[place - 1]), wide(sentences[place])
            seen += now - before > GAP or search(firsts, before + 1) != search(firsts, now + 1)
        found[at] = seen


def runs(postfix: Ids, forest: Forest) -> Integers:
    """Where a run of symbols starts, in which -1 is any join. One that spells a tree is a constituent."""
    codes = np.maximum(forest.codes, -1)
    starts = np.flatnonzero(codes[: max(len(codes) - len(postfix) + 1, 0)] == postfix[0])
    for offset in range(1, len(postfix)):
        starts = starts[codes[starts + offset] == postfix[offset]]
    return starts


def uses_in(graph: Graph, tree: Tree, forest: Forest) -> Uses:
    """A word by itself that has a tag is found only with that tag."""
    postfix = np.array([graph.words[each.text] if isinstance(each, Word) else -1 for each in tree])
    starts = runs(postfix, forest)
    if tag := tag_of(tree):
        starts = starts[forest.tags[starts] == TAGS.index(tag)]
    return Uses(forest, np.flatnonzero(forest.codes >= 0).searchsorted(starts), len(words(tree)))


def crossings(graph: Graph, uses: Uses) -> Crossings:
    """For a single word, these are the links that the `links` table counts."""
    ends, sides, partners = find_links(uses.forest, graph.words).from_both_ends()
    owners = np.full(np.count_nonzero(uses.forest.codes >= 0), -1)
    owners[uses.firsts[:, None] + np.arange(uses.length)] = np.arange(len(uses.firsts))[:, None]
    own = owners[ends]
    crosses = (own >= 0) & (own != owners[partners])
    return Crossings(own[crosses], sides[crosses], partners[crosses])


def around(uses: Uses) -> tuple[Integers, Integers]:
    """The words within the window of company, in each use's own sentence: which use each is near, and its place."""
    forest, steps = uses.forest, np.arange(1, WINDOW + 1)
    sentences = np.repeat(np.arange(len(forest.numbers)), np.diff(forest.starts))[forest.codes >= 0]
    places = uses.firsts[:, None] + np.concatenate((-steps, steps + uses.length - 1))
    is_near = (places >= 0) & (places < len(sentences))
    own, at = np.nonzero(is_near & (sentences.take(places, mode="clip") == sentences[uses.firsts, None]))
    return own, places[own, at]
