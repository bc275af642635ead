"""Turn trees into what they add to the graph. Nothing here touches the server."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from distgraph.stores.neo4j.schema import pair_key, text_key
from distgraph_ingest.tree import SYMBOL_SEPARATOR, Join, Tree, Word, decode_symbol, fold

CAPTION = 400  # characters of a phrase's text; in full, a deep tree's would grow with the square of its size


class Nodes(NamedTuple):
    """Nodes as columns, with how often each occurred."""

    keys: list[str]
    texts: list[str]
    counts: list[int]


class Edges(NamedTuple):
    """Edges as columns. Their ends are places in the words followed by the phrases.

    An edge joins two words, or runs from a phrase to a child and counts its `roles` as the dependent.
    """

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    counts: NDArray[Any]
    roles: list[dict[str, int]]


class Tally(NamedTuple):
    """What some trees add up to. `roots` has the key of each tree's top node."""

    words: Nodes
    phrases: Nodes
    edges: Edges
    forms: Counter[Word]
    roots: list[str]


def tally(lines: Iterable[str], memory: str, settings: Mapping[str, Any]) -> Tally:
    """Count encoded trees for the kind of graph that `settings` name."""
    symbol = cache(decode_symbol)
    trees = [tuple(map(symbol, line.split(SYMBOL_SEPARATOR))) for line in lines]
    forms = Counter(symbol for tree in trees for symbol in tree if isinstance(symbol, Word))
    counts: Counter[str] = Counter()
    for word, count in forms.items():
        counts[word.text] += count
    words = Nodes([text_key(memory, text) for text in counts], list(counts), list(counts.values()))
    phrases, edges, roots = _constituents(trees, words)
    return Tally(words, phrases, edges, forms, roots)


def _constituents(trees: list[Tree], words: Nodes) -> tuple[Nodes, Edges, list[str]]:
    keys, texts = words.keys.copy(), words.texts.copy()
    word_places = {text: place for place, text in enumerate(texts)}
    places: dict[tuple[int, int], int] = {}
    joins: list[tuple[int, int, Join]] = []

    def join(left: int, right: int, how: Join) -> int:
        joins.append((left, right, how))
        place = places.setdefault((left, right), len(keys))
        if place == len(keys):
            keys.append(pair_key(keys[left], keys[right]))
            text = f"({texts[left]} {texts[right]})"
            texts.append(text if len(text) <= CAPTION else text[: CAPTION - 1] + "…")
        return place

    roots = [keys[fold(tree, lambda word: word_places[word.text], join)[0]] for tree in trees]

    first = len(words.keys)
    counts = np.zeros(len(places), np.int64)
    roles: list[dict[str, int]] = [{} for _ in range(2 * len(places))]  # left child, right child, left, …
    for (left, right, how), count in Counter(joins).items():
        phrase = places[left, right] - first
        counts[phrase] += count
        if how.relation:
            edge = roles[2 * phrase + (left != right and not how.head_is_right)]
            name = how.relation.replace("-", "_")
            edge[name] = edge.get(name, 0) + count

    # `(a a)` has one edge, which is counted twice.
    children = np.array(list(places), np.int64).reshape(-1, 2)
    twins = children[:, 0] == children[:, 1]
    edge_counts = np.column_stack([counts * (1 + twins), counts * ~twins]).ravel()
    kept = np.flatnonzero(edge_counts)
    edges = Edges(
        first + kept // 2, children.ravel()[kept], edge_counts[kept], [roles[i] for i in kept.tolist()]
    )
    return Nodes(keys[first:], texts[first:], counts.tolist()), edges, roots
