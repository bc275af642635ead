"""Find the few words worth scoring for `related`, by spreading from the source's contexts to their other words.

The formula is run twice: on estimated overlaps for every word, and on exact ones for the best of those. What is
pruned depends on the counts alone, and words that tie are kept or dropped together.
"""

import math
from typing import NamedTuple

import numpy as np

from distgraph.arrays.forest import TAGS
from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.rows import LOG, row, value, weight
from distgraph.arrays.selection import largest
from distgraph.arrays.tables.links import SIDES, SLOT
from distgraph.arrays.types import Floats, Ids, Integers, Mask
from distgraph.measures import Listing, Pair
from distgraph.measures.association import formula, roles
from distgraph.measures.association.cues import Cues, tokens
from distgraph.measures.association.profiles import SHIFT, Overlaps, Profile, Space, overlaps
from distgraph.measures.association.terms import as_asked, content, head_of
from distgraph.options import Options, Role
from distgraph_ingest.tree import Relation, Tree, Word
from distgraph_ingest.tree import words as leaves

CELLS = 1_000_000  # read for one profile's estimate
SPARE = 150  # words scored exactly, beyond three for each one asked for
SPARE_WITH_ROLE = 25  # a role has thinned them already
FEW = 450  # words: comparing so few exactly is cheaper than estimating

# Unasked, `related` passes over a word seen fewer times than these multiples of the root of a count.
FLOOR_BY_TEXT = 0.01  # of all words read
FLOOR_BY_SOURCE = 1.5  # of the source's rarest word
# A word is listed for a role if this share of its uses fill it. Nearly any noun has been taken for a time.
ROLE_SHARE, TIME_SHARE = 0.01, 0.1
# A word never seen in the role must be half as like the usual fillers as the word of this rank is.
ALIKE_RANK = 5


class _PowerLaw(NamedTuple):
    """How a property of a profile grows with the cells of its row. It only decides which words get scored."""

    factor: float
    exponent: float

    def of(self, cells: Integers) -> Floats:
        return np.asarray(self.factor * np.exp(self.exponent * np.log(np.maximum(cells, 1))))


_LINKS_LENGTH, _COMPANY_LENGTH, _BREADTH = _PowerLaw(14, 0.36), _PowerLaw(24, 0.11), _PowerLaw(2.75, 0.09)

# The side on which the partner stands, for each side.
_MIRROR = np.array([side ^ (side >> 1 != SLOT[Relation.CONJUNCT]) for side in range(SIDES)], np.int32)


def log_bounds(graph: Graph, source: Tree, options: Options, listing: Listing) -> Floats:
    """See `distgraph.measures.Scorer`. Rare words are passed over unasked, unless there are no others."""
    role = formula.usable_role(graph, options.role)
    graph = as_asked(graph, source, (), role)
    allowed = listing.words & _sensible(graph, role, listing.has_pos)
    bounds = np.full(len(allowed), -np.inf)
    for floor in sorted({1, 1 if listing.has_min_count else least_count(graph, source)}, reverse=True):
        words = np.flatnonzero(allowed & (graph.counts >= floor))
        if len(words):
            bounds[words] = _shortlisted(graph, source, role, words, listing.limit)
        if bounds.max() > -np.inf:
            break
    return bounds


def least_count(graph: Graph, source: Tree) -> int:
    """The more text, and the more of it around the source, the more typos and names score high by chance."""
    if formula.smallness(graph):
        return 1
    rarest = min(map(graph.lexicon.frequency, leaves(source)))
    return max(2, round(FLOOR_BY_TEXT * math.sqrt(tokens(graph))), round(FLOOR_BY_SOURCE * math.sqrt(rarest)))


def _sensible(graph: Graph, role: Role | None, has_pos: bool) -> Mask:
    """No preposition or figure unasked, and for a role only the words that fill it somewhere."""
    tags = graph.lexicon.main_tags
    sensible: Mask = (
        (tags != TAGS.index("ADP"))
        & (tags != TAGS.index("PART"))
        & ((tags != TAGS.index("NUM")) | bool(role))
    ) | has_pos
    if role:
        sensible &= roles.totals(graph, role) >= (TIME_SHARE if role == "time" else ROLE_SHARE) * graph.counts
        if not formula.smallness(graph):  # there is text enough to pass over the parser's slips
            sensible &= roles.totals(graph, role) > 1
            if not has_pos and role != "modifier":
                sensible &= (tags == TAGS.index("NOUN")) | (tags == TAGS.index("PROPN"))
    return sensible


def _shortlisted(graph: Graph, source: Tree, role: Role | None, words: Integers, limit: int) -> Floats:
    """The score of each word, or minus infinity for one that cannot be expected among the best `limit`."""
    if formula.smallness(graph):
        return _with_paths(graph, source, role, words)
    kept = (
        _fitting(graph, head_of(graph, source, role, False), role, words) if role else np.arange(len(words))
    )
    if len(kept) > (size := 3 * limit + (SPARE_WITH_ROLE if role else SPARE)):
        kept = kept[_best(formula.strength(graph, source, role, words[kept, None], _estimate), size)]
    bounds = np.full(len(words), -np.inf)
    with np.errstate(divide="ignore"):
        bounds[kept] = formula.log_score(np.log(formula.strength(graph, source, role, words[kept, None])))
    if bounds.max() == -np.inf:  # nothing shares a context with the source, so paths rank its neighbours
        kept = _best(
            np.sum([Cues(graph, word, words).nearness() for word in content(graph, source)], axis=0), size
        )
        bounds[kept] = _with_paths(graph, source, role, words[kept])
    return bounds


def _with_paths(graph: Graph, source: Tree, role: Role | None, words: Integers) -> Floats:
    pairs = [Pair(source, (Word(graph.words.texts[word]),), role) for word in words.tolist()]
    return np.array(formula.log_scores(graph, pairs, Options()))


def _fitting(graph: Graph, head: int, role: Role, words: Integers) -> Integers:
    """The places of the words that have filled this role of this head, or are much like those that have."""
    likely = _best(roles.like_fillers(graph, role, head, words, _estimate), SPARE)
    if not len(likely):
        return np.arange(len(words))
    likeness = roles.like_fillers(graph, role, head, words[likely], overlaps)
    alike = likely[likeness >= np.sort(likeness)[-ALIKE_RANK:][0] / 2]
    return np.union1d(alike, np.flatnonzero(roles.seen(graph, role, head, words)))


def _best(values: Floats, size: int) -> Integers:
    """The places of the largest positive values."""
    best = largest(values := values.round(9), size)
    return best[values[best] > 0]


def _estimate(space: Space, given: Profile, words: Integers) -> Overlaps:
    """Dot products over the contexts that tell most for their cost. Lengths and breadths follow a row's size."""
    if len(words) <= FEW:
        return overlaps(space, given, words)
    costs = space.table.lengths(given.columns >> space.bits)
    worth = (given.weights**2 / np.sqrt(costs)).astype(np.float32)
    order = np.argsort(-worth)
    affordable = int(costs[order].cumsum().searchsorted(CELLS))
    used = worth >= (worth[order[affordable]] if affordable < len(order) else 0)

    thresholds, dots = np.full(int(words.max()) + 1, np.inf), np.zeros(int(words.max()) + 1)
    thresholds[words] = np.log(np.maximum(space.table.sums(words), 1)) + SHIFT
    _spread(space, given.columns[used], given.weights[used], _MIRROR, thresholds, dots)
    cells = space.table.lengths(words)
    lengths = (_LINKS_LENGTH if space.bits else _COMPANY_LENGTH).of(cells)
    return Overlaps(dots[words], given.length * lengths, given.breadth * _BREADTH.of(cells))


@borrowing
def _spread(
    space: Space, columns: Ids, weights: Floats, mirror: Ids, thresholds: Floats, dots: Floats
) -> None:
    """Both tables hold each count from both ends, so the words of a context are found in its own row."""
    mask = (1 << space.bits) - 1
    for place in range(len(columns)):
        partner, side = columns[place] >> space.bits, columns[place] & mask
        chance, wanted = space.words[partner, 0] + space.sides[side, 0], mirror[side] & mask
        cells, counts = row(space.table, partner)
        for cell in range(len(cells)):
            word = cells[cell] >> space.bits
            if word >= len(dots):
                break
            if cells[cell] & mask == wanted:
                dots[word] += weights[place] * max(
                    weight(value(counts, cell) - 1, LOG) - chance - thresholds[word], 0.0
                )
