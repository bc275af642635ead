"""Look words and phrases up by their text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from distgraph.arrays.forest import TAGS
from distgraph.arrays.names import Names
from distgraph.arrays.network import Network
from distgraph.arrays.rows import Rows
from distgraph.arrays.types import Floats, Ids
from distgraph_ingest.tree import Tree, fold, tag_of


@dataclass(frozen=True, eq=False)
class HeldLexicon:
    """What one state of the arrays knows of its words. `words` may name some that this state does not have."""

    words: Names
    forms: Names
    tables: Mapping[str, Rows]
    first_phrase: int
    _uses: dict[str, Floats] = field(default_factory=dict)

    @cached_property
    def network(self) -> Network:
        edges = self.tables["edges"]
        return Network(edges, self.tables["phrases"], max(self.first_phrase, edges.height))

    @cached_property
    def counts(self) -> Floats:
        """How often each word occurs. A word that has been forgotten has 0."""
        tags = self.tables["tags"]
        return tags.sums(np.arange(tags.height))

    @cached_property
    def main_tags(self) -> Ids:
        """Each word's commonest part of speech, as an index of `TAGS`."""
        rows, tags, counts = self.tables["tags"].gather(np.arange(len(self.counts)))
        ranks = np.zeros(len(self.counts), np.int64)  # the count, and then the earlier tag
        np.maximum.at(ranks, rows, counts.astype(np.int64) * len(TAGS) + (len(TAGS) - 1 - tags))
        return (len(TAGS) - 1 - ranks % len(TAGS)).astype(np.int32)

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words that occur."""
        return [self.words.texts[word] for word in np.flatnonzero(self.counts).tolist()]

    def uses_as(self, tag: str) -> Floats:
        """How often each word has had a tag."""
        if tag not in self._uses:
            self._uses[tag] = self.tables["tags"].at(np.arange(len(self.counts)), TAGS.index(tag))
        return self._uses[tag]

    def spelled_like(self, spelling: str, edits: int) -> list[str]:
        """Words that may be within so many edits. An edit adds or takes away at most two kinds of letter."""
        differences = np.bitwise_count(self._letters ^ _letter_sets([spelling])[0])
        near = (differences <= 2 * edits) & (np.abs(self._lengths - len(spelling)) <= edits)
        return [self.vocabulary[at] for at in np.flatnonzero(near).tolist()]

    def frequency(self, word: str) -> int:
        """How often a word occurs."""
        number = self.words.get(word, len(self.counts))
        return int(self.counts[number]) if number < len(self.counts) else 0

    def readings(self, form: str) -> dict[str, int]:
        """How often a spelling stood for each word."""
        return self._named("readings", self.forms.get(form), self.words.texts)

    def parts_of_speech(self, word: str) -> dict[str, int]:
        """How often a word had each tag. Words of given trees have the tag ""."""
        return self._named("tags", self.words.get(word), TAGS)

    def node(self, tree: Tree) -> int:
        """The node of a word or phrase, or -1 if the phrase does not occur."""
        phrase = self.network.phrase
        return fold(tree, lambda word: self.words.get(word.text, -1), lambda a, b, _: phrase(a, b))[0]

    def occurrences(self, tree: Tree) -> int:
        """How often a word or phrase occurs as a constituent. A word by itself may have a tag that it must have had."""
        if tag := tag_of(tree):
            return self.parts_of_speech(tree[0][0]).get(tag, 0)
        if len(tree) == 1:
            return self.frequency(tree[0][0])
        return self.network.phrase_count(node) if (node := self.node(tree)) >= 0 else 0

    @cached_property
    def _letters(self) -> Ids:
        return _letter_sets(self.vocabulary)

    @cached_property
    def _lengths(self) -> Ids:
        return np.fromiter(map(len, self.vocabulary), np.int32)

    def _named(self, table: str, index: int | None, names: Sequence[str]) -> dict[str, int]:
        if index is None:
            return {}
        columns, values = self.tables[table].row(index)
        return {names[column]: int(value) for column, value in zip(columns.tolist(), values, strict=True)}


def _letter_sets(words: list[str]) -> Ids:
    """For each word, a bit for every letter that it holds. Letters whose codes are 31 apart share a bit."""
    letters = np.frombuffer("".join(words).encode("utf-32-le"), np.int32)
    lengths = np.fromiter(map(len, words), np.int64)
    return np.bitwise_or.reduceat(1 << letters % 31, lengths.cumsum() - lengths)
