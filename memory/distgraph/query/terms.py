"""Find the terms that are worth scoring for `related`: those made of the words that it has found."""

import numpy as np

from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.measures.association.constants import CONSTANTS
from distgraph.measures.association.shortlist import least_count
from distgraph_ingest.tree import Join, Tree, Word, bracketed

_MOST = 50
_FIRST_WORDS = {"", "NOUN", "PROPN", "VERB", "ADJ"}
_SECOND_WORDS = {*_FIRST_WORDS, "ADP", "ADV"}  # as in `give up`


def terms_of(graph: Graph, seeds: list[Tree], barred: set[str], min_count: int | None) -> list[Tree]:
    """Phrases of a seed and one more word. Those whose words are most often found together come first."""
    edges, texts, tags = graph.network.edges, graph.words.texts, graph.lexicon.main_tags
    _, parents, counts = edges.gather(np.array([graph.words[seed[0][0]] for seed in seeds], np.int32))
    floor = max(min_count or least_count(graph), CONSTANTS.term + 1)
    found: list[tuple[float, str, Tree]] = []
    for phrase in np.unique(parents[(counts >= floor) & (parents >= graph.first_phrase)]).tolist():
        left, right = edges.columns(phrase)[:2].tolist()
        if right >= graph.first_phrase or barred & {texts[left], texts[right]}:
            continue
        if graph.network.phrase(left, right) != phrase:
            left, right = right, left
        if TAGS[tags[left]] in _FIRST_WORDS and TAGS[tags[right]] in _SECOND_WORDS:
            tree = (Word(texts[left]), Word(texts[right]), Join())
            bond = graph.network.phrase_count(phrase) ** 2 / (graph.counts[left] * graph.counts[right])
            found.append((-bond, bracketed(tree), tree))
    return [tree for *_, tree in sorted(found)[:_MOST]]
