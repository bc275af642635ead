"""Find the few words worth scoring for `related`, by spreading from the source's contexts to their other words.

The formula is run twice: on estimated overlaps for every word, and on exact ones for the best of those. What is
pruned depends on the counts alone, and words that tie are kept or dropped together.
"""

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.links import SIDES, SLOT
from distgraph.arrays.rows import LOG, row, weight
from distgraph.arrays.types import Floats, Ids, Integers, borrowing
from distgraph.measures import Pair, association, roles
from distgraph.measures.association_terms import content, head_of
from distgraph.measures.cues import Cues
from distgraph.measures.profiles import SHIFT, Overlaps, Profile, Space, overlaps
from distgraph.options import Options, Role
from distgraph_ingest.tree import Relation, Tree, Word

CELLS = 1_000_000  # read for one profile's estimate
SPARE = 150  # words scored exactly, beyond three for each one asked for; a role has thinned them already

# The side on which the partner stands, for each side.
_MIRROR = np.array([side ^ (side >> 1 != SLOT[Relation.CONJUNCT]) for side in range(SIDES)], np.int32)


def log_bounds(graph: Graph, source: Tree, role: Role | None, words: Integers, limit: int) -> Floats:
    """The score of each word, or minus infinity for one that cannot be expected among the best `limit`."""
    if association.smallness(graph):
        return _with_paths(graph, source, role, words)
    kept = (
        _fitting(graph, head_of(graph, source, role, False), role, words) if role else np.arange(len(words))
    )
    if len(kept) > (size := 3 * limit + (SPARE // 6 if role else SPARE)):
        kept = kept[_best(association.strength(graph, source, role, words[kept, None], _estimate), size)]
    bounds = np.full(len(words), -np.inf)
    with np.errstate(divide="ignore"):
        bounds[kept] = association.log_score(
            np.log(association.strength(graph, source, role, words[kept, None]))
        )
    if bounds.max() == -np.inf:  # nothing shares a context with the source, so paths rank its neighbours
        kept = _best(
            np.sum([Cues(graph, word, words).nearness() for word in content(graph, source)], axis=0), size
        )
        bounds[kept] = _with_paths(graph, source, role, words[kept])
    return bounds


def _with_paths(graph: Graph, source: Tree, role: Role | None, words: Integers) -> Floats:
    pairs = [Pair(source, (Word(graph.words.texts[word]),), role) for word in words.tolist()]
    return np.array(association.log_scores(graph, pairs, Options()))


def _fitting(graph: Graph, head: int, role: Role, words: Integers) -> Integers:
    """The places of the words that have filled this role of this head, or are much like those that have."""
    likely = _best(roles.like_fillers(graph, role, head, words, _estimate), SPARE)
    if not len(likely):
        return np.arange(len(words))
    likeness = roles.like_fillers(graph, role, head, words[likely], overlaps)
    alike = likely[likeness >= np.sort(likeness)[-5:][0] / 2]
    return np.union1d(alike, np.flatnonzero(roles.seen(graph, role, head, words)))


def _best(values: Floats, size: int) -> Integers:
    """The places of the largest positive values."""
    values = values.round(9)
    least = np.partition(values, -size)[-size] if len(values) > size else 0
    return np.flatnonzero((values >= least) & (values > 0))


def _estimate(space: Space, given: Profile, words: Integers) -> Overlaps:
    """Dot products over the contexts that tell most for their cost. Lengths and breadths follow a row's size."""
    if len(words) <= 3 * SPARE:  # so few that reading their own rows is cheaper
        return overlaps(space, given, words)
    costs = space.table.lengths(given.columns >> space.bits)
    worth = (given.weights**2 / np.sqrt(costs)).astype(np.float32)
    order = np.argsort(-worth)
    affordable = int(costs[order].cumsum().searchsorted(CELLS))
    used = worth >= (worth[order[affordable]] if affordable < len(order) else 0)

    thresholds, dots = np.full(int(words.max()) + 1, np.inf), np.zeros(int(words.max()) + 1)
    thresholds[words] = np.log(np.maximum(space.table.sums(words), 1)) + SHIFT
    _spread(space, given.columns[used], given.weights[used], _MIRROR, thresholds, dots)
    cells = np.log(np.maximum(space.table.lengths(words), 1))
    lengths = 14 * np.exp(0.36 * cells) if space.bits else 24 * np.exp(0.11 * cells)
    return Overlaps(dots[words], given.length * lengths, given.breadth * 2.75 * np.exp(0.09 * cells))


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
                    weight(counts[cell] - 1, LOG) - chance - thresholds[word], 0.0
                )
