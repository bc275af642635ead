"""The nodes that hold a document's passages, a part at a time."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from distgraph.changes import Block
from distgraph.settings import Settings
from distgraph.stores import format1
from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.counting import Stretch, carried
from distgraph.stores.packing import groups, pack, unpack
from distgraph_ingest.document import Passage, Sentence
from distgraph_ingest.tree import SYMBOL_SEPARATOR

# Sizes are in symbols of a tree, about two to a phrase. An open transaction holds 2 kB of heap for each.
PART_SIZE = 6_000
TRANSACTION_SIZE = 48_000
_SENTENCES_A_READ = 50_000
_SENTENCE_SIZE = 4  # its node and edges weigh as much as this many symbols

# What `unpacked` needs of a part `p`. In format 1 it had `texts`, and no `passages`.
CONTENTS = "[p.trees, p.passages, p.texts, CASE WHEN p.passages IS NULL THEN p.lines END]"

Span = tuple[int, int, int]  # a document's key, a first sentence and an end


class PartNode(NamedTuple):
    """Consecutive passages of the document with this key. `first` is their first sentence, counted from 1."""

    document: int
    first: int
    passages: list[Passage]
    size: int
    before: list[str]

    @property
    def trees(self) -> list[str]:
        return [tree for passage in self.passages for tree in passage.trees.split("\n")]

    @property
    def stretch(self) -> Stretch:
        return Stretch(self.trees, self.before)

    def properties(self) -> dict[str, Any]:
        packed = pack(self.passages)
        return {
            "document": self.document,
            "first": self.first,
            "size": self.size,
            "before": self.before or None,
            "last_position": packed.last_position,
            "lines": packed.paragraphs,
            "passages": zlib.compress(packed.passages.encode(), 1),
            "trees": zlib.compress(packed.trees.encode(), 1),
        }


def cut(document: int, passages: Iterable[Passage], settings: Settings) -> Iterator[PartNode]:
    """Cut a document into parts, reading no further ahead than one of them."""

    def size(passage: Passage) -> int:
        symbols = passage.trees.count(SYMBOL_SEPARATOR) + passage.size
        return symbols * settings.window + _SENTENCE_SIZE * passage.size + len(passage.text) // 250

    first, before = 1, list[str]()
    for group in groups(passages, size, PART_SIZE):
        yield (part := PartNode(document, first, group, sum(map(size, group)), before))
        first, before = first + sum(passage.size for passage in group), carried(part.stretch, settings)


def write(run: Run, parts: Sequence[PartNode]) -> None:
    """Store parts."""
    rows = [part.properties() for part in parts]
    run("UNWIND $rows AS row CREATE (p:DistgraphPart) SET p = row, p.memory = $memory", rows=rows)


def trees(packed: bytes) -> str:
    """A part's encoded trees, one a line."""
    return zlib.decompress(packed).decode()


def unpacked(contents: Sequence[Any], last_position: int = 0) -> list[Passage] | None:
    """A part's passages, or None if a commit is changing it. Those of format 1 are numbered from `last_position` on."""
    packed_trees, packed, texts, lines = contents
    if packed_trees is None or (packed is None and None in (texts, lines)):
        return None
    if packed is None:
        return list(
            format1.passages(map(Sentence, lines, texts, trees(packed_trees).split("\n")), last_position)
        )
    return list(unpack(zlib.decompress(packed), trees(packed_trees)))


def spans(sizes: Mapping[int, int]) -> Iterator[list[Span]]:
    """Divide the reading of documents of so many sentences. No list has one document twice."""
    found = (
        (key, first, min(first + _SENTENCES_A_READ, size + 1))
        for key, size in sizes.items()
        for first in range(1, size + 1, _SENTENCES_A_READ)
    )
    return groups(found, lambda span: span[2] - span[1], _SENTENCES_A_READ)


def read(run: Run, wanted: list[Span]) -> dict[int, Block]:
    """By key, the trees of the parts that start in some spans."""
    query = """
        UNWIND $spans AS span
        MATCH (p:DistgraphPart {memory: $memory, document: span[0]}) WHERE span[1] <= p.first < span[2]
        RETURN collect([span[0], p.first, p.lines, p.trees])"""
    found: dict[int, tuple[list[int], list[str]]] = {}
    for key, _, lines, packed in sorted(row for row in run(query, spans=wanted)[0][0] if None not in row):
        all_lines, all_trees = found.setdefault(key, ([], []))
        all_lines += lines
        all_trees.append(trees(packed))
    return {key: Block([key] * len(lines), lines, "\n".join(texts)) for key, (lines, texts) in found.items()}
