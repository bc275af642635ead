"""Keep sentences in parts: Neo4j reads a few large properties far faster than many small nodes."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from distgraph.changes import Block
from distgraph.settings import Settings
from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.counting import Stretch, carried
from distgraph_ingest.document import Sentence
from distgraph_ingest.tree import SYMBOL_SEPARATOR

T = TypeVar("T")

# Sizes are in symbols of a tree, about two to a phrase. An open transaction holds 2 kB of heap for each.
PART_SIZE = 6_000
TRANSACTION_SIZE = 48_000
_SENTENCES_A_READ = 50_000


class PartNode(NamedTuple):
    """Consecutive sentences of the document with this key. `first` is a position, counted from 1."""

    document: int
    first: int
    sentences: list[Sentence]
    size: int
    before: list[str]

    @property
    def stretch(self) -> Stretch:
        return Stretch([sentence.tree for sentence in self.sentences], self.before)


def groups(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Consecutive items whose sizes add up to no more than `limit`, but for one that is larger alone."""
    group: list[T] = []
    total = 0
    for item in items:
        total += (own := size(item))
        if group and total > limit:
            yield group
            group, total = [], own
        group.append(item)
    if group:
        yield group


def cut(document: int, sentences: Iterable[Sentence], settings: Settings) -> Iterator[PartNode]:
    """Cut a document into parts, reading no further ahead than one of them."""

    def size(sentence: Sentence) -> int:
        return (sentence.tree.count(SYMBOL_SEPARATOR) + 2) * settings.window + len(sentence.text) // 500

    first, before = 1, list[str]()
    for group in groups(sentences, size, PART_SIZE):
        yield (part := PartNode(document, first, group, sum(map(size, group)), before))
        first, before = first + len(group), carried(part.stretch, settings)


def write(run: Run, parts: Sequence[PartNode], roots: Sequence[str]) -> None:
    """Store parts. `roots` has the key of each sentence's top node, by which a query finds its tree."""
    keys = iter(roots)
    rows = [
        {
            "document": part.document,
            "first": part.first,
            "size": part.size,
            "before": part.before or None,
            "lines": [sentence.line for sentence in part.sentences],
            "texts": [sentence.text for sentence in part.sentences],
            "roots": list(islice(keys, len(part.sentences))),
            "trees": zlib.compress("\n".join(sentence.tree for sentence in part.sentences).encode(), 1),
        }
        for part in parts
    ]
    run("UNWIND $rows AS row CREATE (p:DistgraphPart) SET p = row, p.memory = $memory", rows=rows)


def trees(packed: bytes) -> str:
    """A part's encoded trees, one a line."""
    return zlib.decompress(packed).decode()


def read(run: Run, sizes: Mapping[int, int]) -> dict[int, Block]:
    """The trees of documents, by key. One that no longer has all of its `sizes` sentences is left out."""
    query = """
        UNWIND $spans AS span
        MATCH (p:DistgraphPart {memory: $memory, document: span[0]}) WHERE span[1] <= p.first < span[2]
        RETURN collect([span[0], p.first, p.lines, p.trees])"""
    spans = (
        (key, first, min(first + _SENTENCES_A_READ, size + 1))
        for key, size in sizes.items()
        for first in range(1, size + 1, _SENTENCES_A_READ)
    )
    found: dict[int, tuple[list[int], list[str]]] = {}
    for group in groups(spans, lambda span: span[2] - span[1], _SENTENCES_A_READ):
        rows = [row for row in run(query, spans=group)[0][0] if None not in row]
        for key, _, lines, packed in sorted(rows):
            all_lines, all_trees = found.setdefault(key, ([], []))
            all_lines += lines
            all_trees.append(trees(packed))
    return {
        key: Block([key] * len(lines), lines, "\n".join(texts))
        for key, (lines, texts) in found.items()
        if len(lines) == sizes[key]
    }
