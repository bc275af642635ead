"""The things that a sentence can show, and how to recognise each in a stored tree."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from distgraph.arrays.forest import Forest
from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.links import SLOT, find_links, side
from distgraph.arrays.types import Ids, Integers
from distgraph.measures.uses import around, crossings, holding, runs, uses_in
from distgraph.views.labels import CLOSE, Labels, spell
from distgraph_ingest.tree import Tree, tagged, words

# Given sentences, a row for each match: the places of the symbols that it is made of.
Matching = Callable[[Forest], Integers]

_ANYWHERE = 1 << 30
_SENTENCES_APART = 12  # as far as a window is followed past the end of a sentence


class Claim(NamedTuple):
    """`match` is tried on the `candidates`. If none shows the claim, `otherwise` gives the next best ones."""

    about: str
    candidates: Ids
    match: Matching
    otherwise: Callable[[], "list[Claim]"] = list


class Reason(NamedTuple):
    """A `Part` that has no sentences yet, only the `claims` that they must show."""

    kind: str
    nodes: list[str]
    edge_shares: list[float]
    reason: str
    share: float
    claims: list[Claim]


def constituent(graph: Graph, node: int) -> Claim:
    """A word or a phrase occurs."""
    pieces = spell(graph, [node])
    postfix = np.maximum(pieces[(pieces >= 0) | (pieces == CLOSE)], -1)
    candidates = holding(graph, postfix[postfix >= 0].tolist())
    return Claim(Labels(graph).of([node])[0], candidates, partial(_match_run, postfix))


def together(graph: Graph, one: int, other: int, window: int = _ANYWHERE) -> Claim:
    """Two words stand within a window: in one sentence if they ever do, and else across the end of one."""
    if one == other:
        return constituent(graph, one)
    about, match = " … ".join(Labels(graph).of([one, other])), partial(_match_near, one, other, window)
    return Claim(about, holding(graph, (one, other)), match, partial(_apart, graph, one, other, window))


def linked(graph: Graph, head: int, slots: Sequence[str], filler: int) -> Claim:
    """A word fills one of these slots of a head."""
    about = f" [{'/'.join(slots)}] ".join(Labels(graph).of([head, filler]))
    return Claim(about, holding(graph, (head, filler)), partial(_match_link, graph, head, slots, filler))


def of_term(
    graph: Graph, term: Tree, other: int, slots: Sequence[str] = (), is_filler: bool = False
) -> Claim:
    """A term is linked to a word in one of these slots; or with no slots, stands near it."""
    name, how = Labels(graph).of([other])[0], f"[{'/'.join(slots)}]" if slots else "…"
    about = f"{name} {how} {tagged(term)}" if is_filler else f"{tagged(term)} {how} {name}"
    candidates = holding(graph, [other, *(graph.words[word] for word in words(term))])
    sides = [side(slot, is_filler) for slot in slots]
    return Claim(about, candidates, partial(_match_term, graph, term, other, sides))


def _apart(graph: Graph, one: int, other: int, window: int) -> list[Claim]:
    """Each word in its own sentence: one that the window joins to the other's, or with no window any at all."""
    claims = [constituent(graph, one), constituent(graph, other)]
    if window == _ANYWHERE or not all(len(claim.candidates) for claim in claims):
        return claims
    rarer, commoner = sorted((claim.candidates for claim in claims), key=len)
    after = commoner.searchsorted(rarer)
    ends = np.concatenate([commoner.take(after + step, mode="clip") for step in (-1, 0, 1)])
    spans = np.sort((np.tile(rarer, 3), ends), axis=0)
    spans = spans[:, spans[1] - spans[0] <= min(window, _SENTENCES_APART)]
    between = np.minimum(spans[0, :, None] + np.arange(_SENTENCES_APART + 1), spans[1, :, None])
    forest = graph.corpus.sentences(np.unique(between))
    sentences = forest.starts.searchsorted(_neighbours(one, other, window, forest), "right") - 1
    first, last = sentences.T
    is_joined = forest.documents[first] == forest.documents[last]
    is_joined &= forest.numbers[last] - forest.numbers[first] == last - first
    if not graph.settings.cross_sentences:
        is_joined &= forest.paragraphs[first] == forest.paragraphs[last]
    joined = forest.numbers[sentences[is_joined]]
    return [
        claim._replace(
            about=f"{claim.about}, near {partner.about}", candidates=np.intersect1d(claim.candidates, joined)
        )
        for claim, partner in zip(claims, claims[::-1], strict=True)
    ]


def _match_run(postfix: Ids, forest: Forest) -> Integers:
    return runs(postfix, forest)[:, None] + np.arange(len(postfix))


def _match_term(graph: Graph, term: Tree, other: int, sides: list[int], forest: Forest) -> Integers:
    places, own = np.flatnonzero(forest.codes >= 0), uses_in(graph, term, forest)
    if sides:
        found = crossings(graph, own)
        uses, partners = (each[np.isin(found.sides, sides)] for each in (found.uses, found.partners))
    else:
        uses, partners = around(own)
    matches = places[np.column_stack((own.firsts[uses, None] + np.arange(own.length), partners))]
    return np.asarray(matches[forest.codes[matches[:, -1]] == other])


def _match_link(graph: Graph, head: int, slots: Sequence[str], filler: int, forest: Forest) -> Integers:
    places, links = np.flatnonzero(forest.codes >= 0), find_links(forest, graph.words)
    pairs = np.column_stack((places[links.heads], places[links.fillers]))
    if "conjunct" in slots:  # which has no direction
        pairs = np.where(forest.codes[pairs[:, :1]] == filler, pairs[:, ::-1], pairs)
    is_wanted = (forest.codes[pairs] == (head, filler)).all(axis=1)
    return np.asarray(pairs[is_wanted & np.isin(links.slots, [SLOT[slot] for slot in slots])])


def _match_near(one: int, other: int, window: int, forest: Forest) -> Integers:
    pairs = _neighbours(one, other, window, forest)
    sentences = forest.starts.searchsorted(pairs, "right")
    return np.asarray(pairs[sentences[:, 0] == sentences[:, 1]])


def _neighbours(one: int, other: int, window: int, forest: Forest) -> Integers:
    """Where one of the words follows the other within a window, whatever ends between them."""
    places = np.flatnonzero(forest.codes >= 0)
    codes = forest.codes[places]
    found = np.flatnonzero((codes == one) | (codes == other))
    firsts = np.flatnonzero((np.diff(codes[found]) != 0) & (np.diff(found) <= window))
    return np.asarray(places[np.column_stack((found[firsts], found[firsts + 1]))])
