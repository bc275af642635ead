"""Look around a memory: complete a word, and see what a node is joined to."""

from bisect import bisect_left

import numpy as np

from distgraph import budget
from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.rows import LOG
from distgraph.arrays.selection import largest
from distgraph.arrays.types import Integers
from distgraph.errors import InputError, LimitError, NotFoundError
from distgraph.measures.activation.formula import search
from distgraph.options import Options, check_range
from distgraph.query.norms import zipf
from distgraph.query.reading import Reader
from distgraph.results.notebook import Results
from distgraph.results.scores import rounded
from distgraph.results.words import Kind, KnownWord, Neighbour, Neighbourhood
from distgraph.views.labels import Labels, find

MAX_LIMIT = 1000
MAX_LABEL = 100_000  # characters


def words(graph: Graph, prefix: str, limit: int | None) -> Results[KnownWord]:
    """The commonest words that start with a prefix, in either case."""
    if limit is not None:
        check_range("limit", limit, 1, 2**31)
    budget.spend(min(limit or len(graph.counts), len(graph.counts)) // 100)
    if not isinstance(prefix, str):
        raise InputError(f"the prefix must be text, not {prefix!r}")
    folded, numbers = graph.memo.get("alphabetical", lambda: _alphabetical(graph))
    prefix = prefix.lower()
    found = numbers[bisect_left(folded, prefix) : bisect_left(folded, prefix + "\U0010ffff")]
    best = found[np.argsort(-graph.counts[found], kind="stable")[:limit]]
    rows = zip(
        best.tolist(), graph.counts[best].tolist(), graph.lexicon.main_tags[best].tolist(), strict=True
    )
    return Results(
        KnownWord(graph.words.texts[word], int(count), TAGS[tag], zipf(graph, count))
        for word, count, tag in rows
    )


def neighbourhood(graph: Graph, reader: Reader, text: str, limit: int) -> Neighbourhood:
    """A phrase's children come first, and then the heaviest edges; of equal ones, those to the shortest label."""
    check_range("limit", limit, 1, MAX_LIMIT)
    node, labels, edges = _node(graph, reader, text), Labels(graph), graph.tables["edges"]
    is_phrase = node >= graph.first_phrase
    others, counts = edges.row(node)
    ranks = np.where(is_phrase & (others < node), np.inf, counts)
    kept = largest(ranks, limit)
    texts = labels.of(others[kept])
    best = sorted(zip((-ranks[kept]).tolist(), map(len, texts), texts, kept.tolist(), strict=True))[:limit]
    weighted = search(graph, Options(measure="activation"))
    _, weights = weighted.network.edges.row(node)
    weights = np.log1p(weights) if weighted.scale == LOG else weights
    shares, counts = weights / weights.sum(), counts / graph.settings.unit
    neighbours = [
        Neighbour(
            label,
            "phrase" if others[at] >= graph.first_phrase else "word",
            "child" if rank == -np.inf else "parent" if others[at] >= graph.first_phrase else "nearby",
            float(counts[at]),
            rounded(shares[at]),
        )
        for rank, _, label, at in best
    ]
    count = (
        graph.network.phrase_count(node) if is_phrase else graph.lexicon.frequency(graph.words.texts[node])
    )
    kind: Kind = "phrase" if is_phrase else "word"
    return Neighbourhood(labels.of([node])[0], kind, count, len(others), neighbours)


def _node(graph: Graph, reader: Reader, text: str) -> int:
    """A label names its own node, unless it is a stray form such as `dogs`. Anything else is read as a source is."""
    if isinstance(text, str):
        if len(text) > MAX_LABEL:
            raise LimitError(f"the node has {len(text):,} characters, and the limit is {MAX_LABEL:,}")
        if (node := find(graph, text)) >= 0 and reader.spellings.seen(text) in (None, text):
            return node
    reading = reader.known(text, "node")
    if (node := graph.lexicon.node(reading.tree)) < 0:
        raise NotFoundError(f"the phrase {reading.text} never occurs, though each of its words does")
    return node


def _alphabetical(graph: Graph) -> tuple[list[str], Integers]:
    ordered = sorted(sorted(graph.lexicon.vocabulary), key=str.lower)
    return [word.lower() for word in ordered], np.fromiter(map(graph.words.get, ordered), np.int32)
