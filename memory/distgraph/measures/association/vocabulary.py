"""The counts behind whatever can be compared: the graph's words, or one *term*.

A term is a constituent such as `(white house)`, or a word with a tag, such as `bark/VERB`. Its contexts are counted
from its own sentences when it is first asked for, so the tables need no rows for the millions that never are.
"""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.assembling import table_of
from distgraph.arrays.counts import Counts
from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.links import SIDE_BITS
from distgraph.arrays.types import Floats
from distgraph.measures import uses
from distgraph.measures.association.constants import CONSTANTS
from distgraph.measures.association.profiles import Contexts, ratio
from distgraph_ingest.tree import Tree, bracketed, tag_of, words

_VERB = TAGS.index("VERB")
_REMEMBERED = 500  # terms


class Vocabulary(NamedTuple):
    """Each field has a row for each word. A term is word 0 of its own."""

    company: Contexts
    links: Contexts
    counts: Floats
    verbs: Floats  # the share of uses as a verb
    parts: tuple[int, ...] = ()  # the words of a term


def of_words(graph: Graph) -> Vocabulary:
    def vocabulary() -> Vocabulary:
        counts, tables = graph.counts, graph.tables
        verbs = ratio(graph.lexicon.uses_as("VERB"), counts)
        company, links = (Contexts.of(tables[name], len(counts)) for name in ("company", "links"))
        return Vocabulary(company, links, counts, verbs)

    return graph.memo.get("vocabulary", vocabulary)


def own_share(graph: Graph, tree: Tree) -> float:
    """How far a tree is known by its own contexts, and not by those of its words."""
    if len(tree) == 1 and not tag_of(tree):
        return 0.0
    count = graph.lexicon.occurrences(tree)
    if not count or (len(tree) == 1 and count == graph.lexicon.frequency(tree[0][0])):
        return 0.0
    return max(1 - CONSTANTS.term / count, 0.0)


def of_term(graph: Graph, tree: Tree) -> Vocabulary:
    return graph.memo.recent(
        "terms", _REMEMBERED, (bracketed(tree), tag_of(tree)), lambda: _counted(graph, tree)
    )


def _counted(graph: Graph, tree: Tree) -> Vocabulary:
    company, links = table_of(None, "counts"), table_of(None, "counts")
    parts, count, verbs = tuple(graph.words[word] for word in words(tree)), 0, 0
    for forest in graph.corpus.pieces(uses.holding(graph, parts)):
        own, is_word = uses.uses_in(graph, tree, forest), forest.codes >= 0
        codes = forest.codes[is_word]
        _, places = uses.around(own)
        company = company.plus(Counts(np.zeros_like(places), codes[places]))
        _, sides, partners = uses.crossings(graph, own)
        links = links.plus(Counts(np.zeros_like(sides), codes[partners] << SIDE_BITS | sides))
        count += len(own.firsts)
        verbs += (forest.tags[is_word][own.firsts[:, None] + np.arange(own.length)] == _VERB).any(1).sum()
    return Vocabulary(
        Contexts.of(company, 1),
        Contexts.of(links, 1),
        np.array([float(count)]),
        np.array([verbs / count]),
        parts,
    )
