"""Decode stored trees, and keep them in four bytes a symbol."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from distgraph.arrays.counts import LARGEST, check_fits
from distgraph.arrays.forest import RELATIONS, TAGS, Forest, stretches
from distgraph.arrays.names import Names
from distgraph.arrays.spill import Column, Spill
from distgraph.arrays.types import Bytes, Ids, Integers, Offsets
from distgraph.changes import Block
from distgraph_ingest.tree import SYMBOL_SEPARATOR, Join, MalformedTree, Word, decode_symbol

NOTHING = 0  # the symbol of a sentence that has no tree, and of what has been erased

_END = 1  # of a sentence
_JOIN_CODES = {
    Join(relation, head_is_right): -1 - (2 * index + head_is_right)
    for index, relation in enumerate(RELATIONS)
    for head_is_right in (False, True)
}
_TAG_CODES = {tag: index for index, tag in enumerate(TAGS)}


class Trees(NamedTuple):
    """The sentences of whole documents. `Forest` says what the codes are."""

    symbols: Ids  # places in `codes`, `tags` and `forms`
    starts: NDArray[np.uint32]  # where each sentence's symbols start, and where the last one's end
    paragraphs: Ids  # for each sentence
    keys: Offsets  # for each document
    firsts: Offsets  # each document's first sentence, and then how many there are
    codes: Ids
    tags: Bytes
    forms: Ids

    def forest(self, indexes: Integers, first_number: int = 0) -> Forest:
        """Some of the sentences."""
        places, starts = stretches(self.starts[indexes], self.starts[indexes + 1])
        symbols = self.symbols[places]
        if len(empty := np.flatnonzero(symbols == NOTHING)):
            symbols, starts = np.delete(symbols, empty), starts - empty.searchsorted(starts)
        return Forest(
            self.codes[symbols],
            self.tags[symbols],
            self.forms[symbols],
            starts,
            self.keys[self.firsts.searchsorted(indexes, "right") - 1],
            self.paragraphs[indexes],
            (first_number + indexes).astype(np.int32),
        )

    def followed_by(self, other: "Trees") -> "Trees":
        other = other._replace(
            symbols=np.where(other.symbols == NOTHING, other.symbols, other.symbols + len(self.codes)),
            starts=other.starts[1:] + self.starts[-1],
            firsts=other.firsts[1:] + self.firsts[-1],
        )
        return Trees._make(np.concatenate((self[at], other[at])) for at in range(len(self)))


def read_trees(blocks: Iterable[Block], words: Names, forms: Names, spill: Spill) -> Trees:
    """New words are numbered commonest first, which puts hubs at the start of every row.

    Raises `MalformedTree` if they are not trees, which the kernels take on trust.
    """
    names, uses = Names(["", "\n"]), np.zeros(2, np.int64)
    steps = np.zeros(2, np.int8)  # what each symbol does to the depth of the stack
    symbols, starts, paragraphs = (Column(spill, each) for each in (np.int32, np.uint32, np.int32))
    keys, firsts, last_key = Column(spill, np.int64), Column(spill, np.int64), -1
    for block in blocks:
        text = f"{block.trees}\n".replace("\n", f"{SYMBOL_SEPARATOR}\n{SYMBOL_SEPARATOR}")
        pieces = text.split(SYMBOL_SEPARATOR)
        stream = np.fromiter(map(names.__getitem__, pieces), np.int32, len(pieces) - 1)
        ends = np.flatnonzero(stream == _END)
        stream, own = np.delete(stream, ends), np.append(0, ends - np.arange(len(ends)))[:-1]
        new = [1 if isinstance(decode_symbol(text), Word) else -1 for text in names.texts[len(steps) :]]
        steps = np.append(steps, np.array(new, np.int8))
        if len(own) != len(block.documents) or not _is_postfix(steps[stream], own):
            raise MalformedTree
        uses = np.bincount(stream, minlength=len(steps)) + np.pad(uses, (0, len(new)))

        check_fits("the number of sentences", paragraphs.size + len(own), LARGEST)
        check_fits("the number of words and phrases", symbols.size + len(stream), LARGEST)
        documents = np.array(block.documents, np.int64)
        opening = np.flatnonzero(np.diff(documents, prepend=last_key))
        keys.append(documents[opening])
        firsts.append(paragraphs.size + opening)
        starts.append(symbols.size + own)
        symbols.append(stream)
        paragraphs.append(np.array(block.paragraphs, np.int32))
        last_key = block.documents[-1]
    starts.append(np.array([symbols.size]))
    firsts.append(np.array([paragraphs.size]))
    columns = (each.finish() for each in (symbols, starts, paragraphs, keys, firsts))
    return Trees._make([*columns, *_decoded(names.texts, uses, words, forms)])


def read_forest(blocks: Iterable[Block], words: Names, forms: Names) -> Forest:
    """For few enough to hold at once."""
    trees = read_trees(blocks, words, forms, Spill())
    return trees.forest(np.arange(len(trees.paragraphs)))


def _decoded(texts: list[str], uses: Offsets, words: Names, forms: Names) -> tuple[Ids, Bytes, Ids]:
    codes, tags, spellings = ([0] * len(texts) for _ in range(3))
    for index in (np.argsort(-uses[_END + 1 :], kind="stable") + _END + 1).tolist():
        symbol = decode_symbol(texts[index])
        if isinstance(symbol, Word):
            codes[index], spellings[index] = words[symbol.text], forms[symbol.form]
            tags[index] = _TAG_CODES.get(symbol.pos, _TAG_CODES["X"])
        else:
            codes[index] = _JOIN_CODES[symbol]
    return np.array(codes, np.int32), np.array(tags, np.uint8), np.array(spellings, np.int32)


def _is_postfix(steps: NDArray[np.int8], starts: Offsets) -> bool:
    """Whether every join has two subtrees of its own sentence before it."""
    depths = np.cumsum(steps, dtype=np.int32)
    before = np.where(starts > 0, depths[starts - 1], 0)
    least = np.minimum.reduceat(np.where(steps < 0, depths, LARGEST), starts)
    return bool((least > before).all())
