"""Pack consecutive passages into a part. Either store reads a few large values far faster than many small ones."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from distgraph_ingest.document import Passage

T = TypeVar("T")


class Packed(NamedTuple):
    """The arrays are counted from the last two alone."""

    last_position: int
    passages: str  # JSON: each one's fields, with its number of sentences in place of its trees
    paragraphs: list[int]  # for each sentence
    trees: str  # one a line


def pack(passages: Sequence[Passage]) -> Packed:
    rows = [(*passage[:-1], passage[-1].count("\n") + 1) for passage in passages]
    return Packed(
        max([row[0] for row in rows]),
        json.dumps(rows, ensure_ascii=False, separators=(",", ":"), check_circular=False),
        [row[1] for row in rows for _ in range(row[-1])],
        "\n".join([passage.trees for passage in passages]),
    )


def unpack(passages: str | bytes, trees: str) -> Iterator[Passage]:
    remaining = iter(trees.split("\n"))
    for position, paragraph, line, kind, headings, text, spans, size in json.loads(passages):
        own = "\n".join(islice(remaining, size))
        yield Passage(position, paragraph, line, kind, tuple(headings), text, spans, own)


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
