"""Turn trees into what they add to the graph. Nothing here touches the server."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from distgraph.settings import Settings
from distgraph.stores.neo4j.schema import LONGEST_WORD, pair_key, text_key
from distgraph_ingest.errors import excerpt
from distgraph_ingest.tree import SYMBOL_SEPARATOR, Join, Relation, Tree, Word, decode, decode_symbol, fold
from distgraph_ingest.tree import words as leaves

CAPTION = 400  # characters of a phrase's text; in full, a deep tree's would grow with the square of its size


_PROPERTIES = {relation: relation.name.lower() for relation in Relation}

Roles = tuple[tuple[str, int], ...]
_Subtree = tuple[int, str]  # its place among the nodes, and its head word if it has one


class Stretch(NamedTuple):
    """The encoded trees of consecutive sentences, and the words `before` them that a window can reach."""

    trees: Sequence[str]
    before: Sequence[str] = ()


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
    counts: NDArray[np.int64]
    roles: list[Roles]


class Form(NamedTuple):
    """How often a word had a spelling and a tag. `key` starts with the word's, so one index finds all its forms."""

    key: str
    spelling_key: str
    spelling: str
    word: str
    pos: str
    times: int


class Tally(NamedTuple):
    """What some trees add up to. `roots` has the key of each tree's top node, if the graph has one.

    `heads` says, for each phrase, how often each word was its head.
    """

    words: Nodes
    phrases: Nodes
    edges: Edges
    forms: list[Form]
    roots: list[str | None]
    heads: list[dict[str, int]]
    settings: Settings


def tally(stretches: Iterable[Stretch], memory: str, settings: Settings) -> Tally:
    """Count trees for the kind of graph that `settings` name."""
    symbol = cache(decode_symbol)
    decoded = [
        ([tuple(map(symbol, line.split(SYMBOL_SEPARATOR))) if line else () for line in lines], before)
        for lines, before in stretches
    ]
    trees = [tree for own, _ in decoded for tree in own]
    forms = Counter(symbol[:3] for tree in trees for symbol in tree if isinstance(symbol, Word))
    counts: Counter[str] = Counter()
    for (text, _, _), count in forms.items():
        counts[text] += count

    key = cache(partial(text_key, memory))
    rows = [
        Form(key(text) + key(form) + pos, key(form), form, text, pos, count)
        for (text, form, pos), count in forms.items()
    ]

    def words(texts: list[str]) -> Nodes:
        return Nodes(
            list(map(key, texts)),
            [excerpt(text, LONGEST_WORD) for text in texts],
            [counts[text] for text in texts],
        )

    if settings.graph == "constituent":
        nodes = words(list(counts))
        phrases, edges, roots, heads = _constituents(trees, list(counts), nodes)
        return Tally(nodes, phrases, edges, rows, roots, heads, settings)
    texts, edges = _cooccurrences(decoded, list(counts), settings)
    return Tally(words(texts), Nodes([], [], []), edges, rows, [], [], settings)


def carried(stretch: Stretch, settings: Settings) -> list[str]:
    """The `before` of the stretch that follows this one."""
    if not settings.cross_sentences:
        return []
    from distgraph.arrays.tables.cooccurrence import Run

    return Run([leaves(decode(line)) for line in stretch.trees], stretch.before).carried(settings)


def _cooccurrences(
    stretches: list[tuple[list[Tree], Sequence[str]]], texts: list[str], settings: Settings
) -> tuple[list[str], Edges]:
    """The edges, and `texts` followed by any other words that they join."""
    from distgraph.arrays.names import Names
    from distgraph.arrays.tables.cooccurrence import Run, count_runs  # these load numba

    names = Names(texts)
    runs = (Run(list(map(leaves, trees)), before) for trees, before in stretches)
    starts, ends, counts = (np.asarray(column, np.int64) for column in count_runs(runs, settings, names))
    return names.texts, Edges(starts, ends, counts, [])


def _constituents(
    trees: list[Tree], whole_words: list[str], words: Nodes
) -> tuple[Nodes, Edges, list[str | None], list[dict[str, int]]]:
    keys, texts = words.keys.copy(), words.texts.copy()
    word_places = {text: place for place, text in enumerate(whole_words)}
    places: dict[tuple[int, int], int] = {}
    joins: list[tuple[int, bool, Relation]] = []  # a phrase, whether its dependent is on the right, and how
    heads: list[dict[str, int]] = []
    first = len(words.keys)

    def leaf(word: Word) -> _Subtree:
        return word_places[word.text], word.text[:CAPTION]

    def join(one: _Subtree, other: _Subtree, how: Join) -> _Subtree:
        left, right = one[0], other[0]
        place = places.setdefault((left, right), len(keys))
        if place == len(keys):
            keys.append(pair_key(keys[left], keys[right]))
            texts.append(excerpt(f"({texts[left]} {texts[right]})", CAPTION))
            heads.append({})
        joins.append((place, left != right and not how.head_is_right, how.relation))
        if head := how.relation and (other if how.head_is_right else one)[1]:
            heads[place - first][head] = heads[place - first].get(head, 0) + 1
        return place, head

    roots = [keys[fold(tree, leaf, join)[0][0]] if tree else None for tree in trees]

    occurrences = [0] * len(places)
    roles: list[Roles] = [()] * (2 * len(places))  # left child, right child, left, …
    for (place, is_right, relation), count in Counter(joins).items():
        occurrences[place - first] += count
        if relation:
            roles[2 * (place - first) + is_right] += ((_PROPERTIES[relation], count),)
    counts = np.array(occurrences, np.int64)

    # `(a a)` has one edge, which is counted twice.
    children = np.array(list(places), np.int64).reshape(-1, 2)
    twins = children[:, 0] == children[:, 1]
    edge_counts = np.column_stack([counts * (1 + twins), counts * ~twins]).ravel()
    kept = np.flatnonzero(edge_counts)
    edges = Edges(
        first + kept // 2, children.ravel()[kept], edge_counts[kept], [roles[i] for i in kept.tolist()]
    )
    return Nodes(keys[first:], texts[first:], occurrences), edges, roots, heads
