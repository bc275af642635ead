"""Score one source against many words, far faster than pair by pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from distgraph.arrays.counts import run_starts
from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.types import Floats, Ids, Integers, Offsets
from distgraph.measures import Pair
from distgraph.measures.association import formula, scoring
from distgraph.measures.association.facts import Side, gather
from distgraph.measures.association.phrases import Reading, as_asked, readings, usable_role
from distgraph.measures.association.profiles import Compare, Contexts, Overlaps, Profile, Space, profile
from distgraph.measures.association.spreading import Spreading
from distgraph.measures.association.vocabulary import of_words
from distgraph.options import Options, Role
from distgraph_ingest.tree import Tree, Word


def strengths(
    graph: Graph, source: list[Reading], role: Role | None, words: Integers, compare: Compare | None = None
) -> Floats:
    """What the contexts give each word, without the paths."""
    found, target = np.zeros(len(words)), Side(of_words(graph), words[:, None])
    for share, vocabulary, own in source:
        side = Side(vocabulary, np.broadcast_to(own, (len(words), len(own))))
        found += share * formula.strengths(gather(graph, side, target, role, compare))
    return found


def pair_by_pair(graph: Graph, source: Tree, role: Role | None, words: Integers) -> Floats:
    """Log scores, with the paths."""
    pairs = [Pair(source, (Word(graph.words.texts[word]),), role) for word in words.tolist()]
    return np.array(scoring.log_scores(graph, pairs, Options()))


def log_scores_of_all(graph: Graph, source: Tree, role: Role | None, words: Integers) -> Floats:
    """For much of the vocabulary, in ascending order. In a large memory, words with no context in common get -inf."""
    if scoring.smallness(graph):
        return pair_by_pair(graph, source, role, words)
    return _by_contexts(graph, source, role, words, Spreading(graph, words, is_exact=True))


def log_score_matrix(graph: Graph, sources: Sequence[Tree], role: Role | None, words: Integers) -> Floats:
    """A row for each source. These are the scores of the pairs, to within rounding."""
    found, index = np.full((len(sources), len(words)), -np.inf), _Inverted()
    is_joined = np.array(
        [scoring.surely_joined(graph, (Word(graph.words.texts[each]),)) for each in words.tolist()]
    )
    for row, source in zip(found, sources, strict=True):
        if not scoring.smallness(graph) and scoring.surely_joined(graph, source):
            row[:] = _by_contexts(graph, source, role, words, index)
        is_itself = words == (graph.words[source[0][0]] if len(source) == 1 else -1)
        if len(rest := np.flatnonzero((row == -np.inf) | ~is_joined | is_itself)):
            row[rest] = pair_by_pair(graph, source, role, words[rest])
    return found


def _by_contexts(graph: Graph, source: Tree, role: Role | None, words: Integers, compare: Compare) -> Floats:
    role = usable_role(graph, role)
    graph = as_asked(graph, source, (), role)
    # With a role, any `Compare` would leave `like-heads` out.
    found = strengths(
        graph, list(readings(graph, source, role, False)), role, words, None if role else compare
    )
    with np.errstate(divide="ignore"):
        return scoring.log_score(np.log(found))


class _Postings(NamedTuple):
    """For each of `columns`, from its place in `starts`: the words whose profiles have it, and with what weight."""

    columns: Ids
    starts: Offsets
    owners: Ids
    weights: Floats
    breadths: Floats  # for each word


class _Inverted:
    """A `Compare` that is always given the same words. It turns their profiles round once."""

    def __init__(self) -> None:
        self._postings: dict[int, _Postings] = {}

    def __call__(self, space: Space, given: Profile, contexts: Contexts, words: Integers) -> Overlaps:
        if space.bits not in self._postings:
            self._postings[space.bits] = _postings(
                [profile(space, contexts, word) for word in words.tolist()]
            )
        postings = self._postings[space.bits]
        _add_products(
            postings, given, postings.columns.searchsorted(given.columns), dots := np.zeros(len(words))
        )
        return Overlaps(dots, given.breadth * postings.breadths)


def _postings(profiles: list[Profile]) -> _Postings:
    """The empty cells at the ends of each profile make the last column, so every search finds a place."""
    columns = np.concatenate([each.columns for each in profiles])
    order = columns.argsort()
    owners = np.repeat(np.arange(len(profiles), dtype=np.int32), [len(each.columns) for each in profiles])
    starts, weights = run_starts(columns[order]), np.concatenate([each.weights for each in profiles])
    breadths = np.array([each.breadth for each in profiles])
    return _Postings(columns[order[starts]], starts, owners[order], weights[order], breadths)


@borrowing
def _add_products(postings: _Postings, given: Profile, places: Offsets, dots: Floats) -> None:
    for at in range(1, len(places) - 1):
        if postings.columns[places[at]] == given.columns[at]:
            for cell in range(postings.starts[places[at]], postings.starts[places[at] + 1]):
                dots[np.uint64(postings.owners[cell])] += given.weights[at] * postings.weights[cell]
