"""The trees of whole documents as columns of numbers. Every table is counted from one of these."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from distgraph.arrays.types import Ids, Integers, Offsets
from distgraph.changes import Block
from distgraph.options import PARTS_OF_SPEECH
from distgraph_ingest.tree import SYMBOL_SEPARATOR, Join, MalformedTree, Relation, Word, decode_symbol

RELATIONS = tuple(Relation)
TAGS = ("", *PARTS_OF_SPEECH)

_JOIN_CODES = {
    Join(relation, head_is_right): -1 - (2 * index + head_is_right)
    for index, relation in enumerate(RELATIONS)
    for head_is_right in (False, True)
}
_TAG_CODES = {tag: index for index, tag in enumerate(TAGS)}


class Names(dict[str, int]):
    """Numbers strings as they are first looked up with `[]`. It only grows, so older graphs can share it."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        super().__init__(zip(texts, range(len(texts)), strict=True))
        self.texts = list(texts)

    def __missing__(self, text: str) -> int:
        self.texts.append(text)
        number = self[text] = len(self.texts) - 1
        return number

    def packed(self) -> NDArray[np.uint8]:
        """For a file. No name holds a line break."""
        return np.frombuffer("\n".join([*self.texts, ""]).encode(), np.uint8)

    @classmethod
    def unpacked(cls, packed: NDArray[np.uint8]) -> "Names":
        return cls(packed.tobytes().decode().split("\n")[:-1])


class Forest(NamedTuple):
    """Sentences in postfix order, with those of a document together and in order.

    A code of 0 or more is a word. For a join, `-1 - code` is twice its index in `RELATIONS`, plus 1 if the head
    is the right child.
    """

    codes: Ids  # for each symbol
    tags: NDArray[np.uint8]  # for each symbol: a word's index in `TAGS`
    forms: Ids  # for each symbol: a word's spelling
    starts: Offsets  # where each sentence's symbols start, and where the last one's end
    documents: Offsets  # for each sentence: its document's key
    paragraphs: Offsets  # for each sentence: the same throughout a paragraph
    numbers: Ids  # for each sentence: its number in the graph

    def sentences(self, indexes: Integers) -> "Forest":
        """Some of the sentences."""
        lengths = self.starts[indexes + 1] - self.starts[indexes]
        starts = np.concatenate(([0], lengths.cumsum()))
        symbols = np.repeat(self.starts[indexes] - starts[:-1], lengths) + np.arange(starts[-1])
        by_sentence = self.documents[indexes], self.paragraphs[indexes], self.numbers[indexes]
        return Forest(self.codes[symbols], self.tags[symbols], self.forms[symbols], starts, *by_sentence)

    def followed_by(self, other: "Forest") -> "Forest":
        """These sentences, then those."""
        other = other._replace(starts=other.starts[1:] + len(self.codes))
        return Forest._make(np.concatenate((self[at], other[at])) for at in range(len(self)))


def read_forest(blocks: Iterable[Block], words: Names, forms: Names, first_number: int = 0) -> Forest:
    """Decode stored trees. New words are numbered commonest first, which puts hubs at the start of every row.

    Raises `MalformedTree` if they are not trees, which the kernels take on trust.
    """
    symbols = Names(["\n", ""])  # the end of a sentence, and the tree of one that has none
    streams, documents, paragraphs = [np.empty(0, np.int32)], [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for block in blocks:
        text = f"{block.trees}\n".replace("\n", f"{SYMBOL_SEPARATOR}\n{SYMBOL_SEPARATOR}")
        pieces = text.split(SYMBOL_SEPARATOR)
        streams.append(np.fromiter(map(symbols.__getitem__, pieces), np.int32, len(pieces) - 1))
        documents.append(np.array(block.documents, np.int64))
        paragraphs.append(np.array(block.paragraphs, np.int64))
    stream = np.concatenate(streams)
    stream = stream[stream != 1]
    ends = np.flatnonzero(stream == 0)
    stream = stream[stream > 0]

    size = len(symbols)
    codes, tags, spellings = [0] * size, [0] * size, [0] * size
    for index in np.argsort(-np.bincount(stream, minlength=size), kind="stable")[:-2].tolist():
        symbol = decode_symbol(symbols.texts[index])
        if isinstance(symbol, Word):
            codes[index], spellings[index] = words[symbol.text], forms[symbol.form]
            tags[index] = _TAG_CODES.get(symbol.pos, _TAG_CODES["X"])
        else:
            codes[index] = _JOIN_CODES[symbol]
    forest = Forest(
        np.array(codes, np.int32)[stream],
        np.array(tags, np.uint8)[stream],
        np.array(spellings, np.int32)[stream],
        np.concatenate(([0], ends - np.arange(len(ends)))),
        np.concatenate(documents),
        np.concatenate(paragraphs),
        np.arange(first_number, first_number + len(ends), dtype=np.int32),
    )
    if len(forest.documents) != len(ends) or not _is_postfix(forest):
        raise MalformedTree
    return forest


def _is_postfix(forest: Forest) -> bool:
    """Whether every join has two subtrees of its own sentence before it."""
    depths = np.cumsum(np.where(forest.codes >= 0, np.int8(1), np.int8(-1)), dtype=np.int32)
    starts = forest.starts[:-1][np.diff(forest.starts) > 0]
    before = np.where(starts > 0, depths[starts - 1], 0)
    return not len(starts) or bool((np.minimum.reduceat(depths, starts) > before).all())
