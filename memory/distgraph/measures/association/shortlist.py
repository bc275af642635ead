"""Find the few words worth scoring for `related`.

Estimated overlaps pick some hundreds of words, the formula on those estimates picks some dozens, and those are scored.
What is pruned depends on the counts alone.
"""

import math
from functools import partial

import numpy as np

from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.types import Floats, Integers, Mask
from distgraph.measures import Listing
from distgraph.measures.association import roles, scoring
from distgraph.measures.association.many import pair_by_pair, strengths
from distgraph.measures.association.phrases import as_asked, readings, usable_role
from distgraph.measures.association.spreading import Spreading, best
from distgraph.measures.uses import stretches
from distgraph.options import Options, Role
from distgraph_ingest.tree import Tree, tag_of
from distgraph_ingest.tree import words as leaves

SPARE = 30  # words scored exactly, beyond two for each one asked for
WIDER = 5  # so many times as many are taken from each estimate
# Unasked, a word is listed only if it occurs in as many stretches of text as these multiples of the root of a count.
FLOOR_BY_TEXT = 0.005  # of all words read
FLOOR_BY_SOURCE = 1.5  # of the source, if it is one word and has no role
NOUN_SHARE = 0.1  # a word that is a common noun so often, as `queen` is, is not merely a name
# A word is listed for a role if this share of its uses fill it. Nearly any noun has been taken for a time.
ROLE_SHARE, TIME_SHARE = 0.01, 0.1


def log_bounds(graph: Graph, source: Tree, options: Options, listing: Listing) -> Floats:
    """See `distgraph.measures.Scorer`. A large memory passes over doubtful words, unless it has no others."""
    role = usable_role(graph, options.role)
    graph = as_asked(graph, source, (), role)
    bounds = np.full(len(listing.words), -np.inf)
    for is_strict in (False,) if scoring.smallness(graph) else (True, False):
        floor = least_count(graph, () if role else source) if is_strict and not listing.has_min_count else 1
        how = role, listing.has_pos, is_strict, is_strict and _has_a_name(graph, source)
        words: Integers = graph.memo.recent("sensible", 16, how, partial(_sensible, graph, *how))
        if len(words := words[(listing.words & (graph.counts >= floor))[words]]):
            words, scores = _shortlisted(graph, source, role, words, listing.limit, floor)
            bounds[words] = scores
            if len(words):
                break
    return bounds


def least_count(graph: Graph, source: Tree = ()) -> int:
    """The more text, and the more of it around the source, the more rare words score high by chance."""
    if scoring.smallness(graph):
        return 1
    own = graph.lexicon.occurrences(source) if len(source) == 1 else 0
    return max(2, round(FLOOR_BY_TEXT * math.sqrt(graph.tokens)), round(FLOOR_BY_SOURCE * math.sqrt(own)))


def _has_a_name(graph: Graph, source: Tree) -> bool:
    tags = (TAGS[graph.lexicon.main_tags[graph.words[word]]] for word in leaves(source))
    return tag_of(source) == "PROPN" or "PROPN" in tags


def _sensible(graph: Graph, role: Role | None, has_pos: bool, is_strict: bool, takes_names: bool) -> Integers:
    """No preposition or figure unasked, and for a role only the words that fill it somewhere.

    To be strict is to pass over fragments, the parser's slips, and names, which mostly belong to one story.
    """
    if not is_strict:
        tags = {*TAGS} - {"ADP", "PART", "" if role else "NUM"} | {""}
    elif role and role != "modifier":
        tags = {"NOUN", "PROPN" if takes_names else ""}
    else:
        tags = {"", "NOUN", "VERB", "ADJ", "ADV", "PROPN" if takes_names else ""}
    is_noun = graph.lexicon.uses_as("NOUN") >= NOUN_SHARE * graph.counts
    sensible: Mask = (graph.counts > 0) & (
        has_pos or is_noun | np.isin(TAGS, list(tags))[graph.lexicon.main_tags]
    )
    if role:
        filled = roles.totals(graph, role)
        sensible &= (filled >= (TIME_SHARE if role == "time" else ROLE_SHARE) * graph.counts) & (
            filled > is_strict
        )
    return np.flatnonzero(sensible)


def _shortlisted(
    graph: Graph, source: Tree, role: Role | None, words: Integers, limit: int, floor: int
) -> tuple[Integers, Floats]:
    """The words that can be expected among the best `limit`, and their log scores."""
    if scoring.smallness(graph):
        return words, pair_by_pair(graph, source, role, words)
    # `like-heads` is not estimated, so with a role the estimates are rougher.
    own, size = list(readings(graph, source, role, False)), (2 * limit + SPARE) * (2 if role else 1)
    if len(kept := words) > size:
        estimates = Spreading(graph, words)
        strengths(graph, own, role, words[:1], estimates)  # this shows it every profile that counts
        kept = estimates.promising(WIDER * size)
        if role:
            heads = (
                roles.ties(graph, role, each.vocabulary.links, np.array(each.words[:1]), False)
                for each in own
            )
            kept = np.union1d(kept, np.intersect1d(np.concatenate([ties.partners for ties in heads]), words))
    # A source that belongs to one chapter keeps its partners there.
    spread = (int(stretches(graph, np.array(own[-1].words), 2 * floor).min()) + 1) // 2
    if len(kept := kept[stretches(graph, kept, spread) >= spread]) > size:
        kept = kept[best(strengths(graph, own, role, kept, estimates), size)]
    if len(kept) and (found := strengths(graph, own, role, kept)).any():
        return kept[found > 0], scoring.log_score(np.log(found[found > 0]))
    # Nothing shares a context with the source, so paths rank its neighbours.
    _, near, counts = graph.tables["company"].gather(np.array(own[-1].words))
    kept = words[best(np.bincount(near, counts, len(graph.counts))[words] / graph.counts[words], size)]
    return kept, pair_by_pair(graph, source, role, kept)
