"""Choose and fetch the user's own sentences that show a claim.

The choice depends on the text alone, never on the order of learning: sentences of a readable length first, then
those where the words stand closest, then those with commoner words, and then by text.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from distgraph import budget
from distgraph.arrays.forest import Forest
from distgraph.arrays.graph import Graph
from distgraph.results.explanations import Evidence
from distgraph.stores import base
from distgraph.stores.base import Store
from distgraph.views.explaining.claims import Claim, Matching

QUOTES = 2  # for each claim
_READABLE = 11  # symbols: a tree of six words
_FIRST_BATCH = 32


class _Found(NamedTuple):
    rank: tuple[float, ...]
    place: tuple[int, int]
    forms: list[str]


def quote(graph: Graph, store: Store, groups: Sequence[Sequence[Claim]]) -> list[list[Evidence]]:
    """The sentences for each group of claims, with one visit to the store."""
    found: dict[str, list[_Found]] = {}

    def shown(claims: Sequence[Claim]) -> list[str]:
        abouts = []
        for claim in claims:
            if claim.about not in found:
                found[claim.about] = _find(graph, claim)
            abouts += [claim.about] if found[claim.about] else shown(claim.otherwise())
        return list(dict.fromkeys(abouts))

    wanted = list(map(shown, groups))
    places = sorted({match.place for matches in found.values() for match in matches})
    quotes = dict(zip(places, base.quotes(store, places) if places else (), strict=True))

    def best(about: str) -> list[Evidence]:
        ranked = sorted(
            (rank, quoted.text, quoted.document, quoted.position, quoted.line, forms, quoted.passage)
            for rank, place, forms in found[about]
            if (quoted := quotes[place])  # it may have been forgotten just now
        )
        return [
            # A noun that stands for a pronoun is not in the text.
            Evidence(
                about,
                document,
                position,
                line,
                text,
                [f for f in forms if f.lower() in text.lower()],
                passage,
            )
            for _, text, document, position, line, forms, passage in ranked[:QUOTES]
        ]

    chosen = {about: best(about) for about in found}
    return [[evidence for about in abouts for evidence in chosen[about]] for abouts in wanted]


def _find(graph: Graph, claim: Claim) -> list[_Found]:
    """Candidates are read in growing batches, the most readable first, until enough of them match."""
    numbers = claim.candidates
    awkwardness = np.abs(graph.corpus.lengths(numbers) - _READABLE)
    found: list[_Found] = []
    size = _FIRST_BATCH
    while len(numbers) and len(found) < QUOTES:
        budget.check()
        now = awkwardness <= (np.partition(awkwardness, size)[size] if len(numbers) > size else np.inf)
        found += _best(graph, graph.corpus.sentences(numbers[now]), claim.match)
        numbers, awkwardness, size = numbers[~now], awkwardness[~now], 4 * size
    return found


def _best(graph: Graph, forest: Forest, match: Matching) -> list[_Found]:
    """The best matches, and those that only their text can tell from them."""
    if not len(matches := match(forest)):
        return []
    matches = matches[np.argsort(np.ptp(matches, axis=1), kind="stable")]
    sentences, firsts = np.unique(forest.starts.searchsorted(matches[:, 0], "right") - 1, return_index=True)
    matches = matches[firsts]
    frequencies = np.where(forest.codes >= 0, graph.counts[np.maximum(forest.codes, 0)], 0)
    commonness = np.add.reduceat(frequencies, forest.starts[:-1])[sentences]
    awkwardness = np.abs(np.diff(forest.starts)[sentences] - _READABLE)
    ranks = np.column_stack((awkwardness, np.ptp(matches, axis=1), -commonness))

    order = np.lexsort(ranks.T[::-1])
    is_tied = (ranks == ranks[order[:QUOTES][-1]]).all(axis=1)
    tied = np.flatnonzero(is_tied)
    documents = forest.documents[sentences[tied]]  # of the ties within one document, the first will do
    tied = np.append(tied[:QUOTES], tied[QUOTES:][documents[QUOTES:] != documents[:-QUOTES]])
    kept = np.append(order[:QUOTES][~is_tied[order[:QUOTES]]], tied)

    found = []
    for at, place in zip(kept.tolist(), graph.corpus.places(forest.numbers[sentences[kept]]), strict=True):
        symbols = np.sort(matches[at][forest.codes[matches[at]] >= 0])
        forms = [graph.forms.texts[form] for form in forest.forms[symbols].tolist()]
        found.append(_Found(tuple(ranks[at].tolist()), place, forms))
    return found
