"""Split a score among the paths, contexts, fillers and heads that gave rise to it."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.links import SIDES, SLOTS
from distgraph.arrays.types import Floats, Integers
from distgraph.measures import Pair
from distgraph.measures.association import formula, profiles, roles
from distgraph.measures.association.terms import Cue, as_asked
from distgraph.options import Role


class Share(NamedTuple):
    """One reason for a score, between a word of the source and a word of the target.

    | `cue` | `via` | |
    |---|---|---|
    | topic | a word | both stand near it; it may be one of the two |
    | kind | a word | both fill its `slot`, or, if `via_is_filler`, it fills that slot of both |
    | like-fillers | a word | it fills the source's role, and the target is like it |
    | like-heads | a word | the target fills its role, and the source is like it |
    | seen | | the target fills the source's role |
    | fills-role | | the target fills that role of some word |
    | nearness, link | | the two stand near each other, or one depends on the other |
    | path | | spreading activation between the whole of both sides; `source` and `target` are empty |
    """

    cue: Cue
    share: float
    source: str = ""
    target: str = ""
    via: str = ""
    slot: str = ""
    via_is_filler: bool = False


def parts(graph: Graph, pair: Pair) -> list[Share]:
    """Every reason for a pair's score, the largest first. Shares sum to 1; a score of 0 has none."""
    pair = pair._replace(role=formula.usable_role(graph, pair.role))
    graph = as_asked(graph, *pair)
    if formula.is_itself(pair):
        return [Share("path", 1.0)]
    target = formula.target_words(graph, pair)
    amounts: dict[tuple[Cue, int, int], float] = defaultdict(float)
    for term in formula.terms(graph, pair.source, pair.role, np.array([target])):
        amounts[term.cue, term.word, target[term.place]] += float(term.values[0])
    contexts = sum(amounts.values())
    (log_total,) = formula.log_totals(graph, [pair], np.array([contexts]))
    if log_total == -math.inf:
        return []
    share = math.exp(math.log(contexts) - log_total) if contexts else 0.0
    found = [Share("path", 1 - share)] if share < 1 - 1e-12 else []
    for (cue, word, other), amount in amounts.items():
        if amount:
            found += _split(graph, cue, share * amount / contexts, word, other, pair.role)
    return sorted(found, key=lambda part: (-round(part.share, 12), part._replace(share=0.0)))


def _split(graph: Graph, cue: Cue, share: float, source: int, target: int, role: Role | None) -> list[Share]:
    """Divide a term's share in proportion to the products that were summed to make it."""
    texts = graph.words.texts
    whole = Share(cue, share, texts[source], texts[target])
    vias: Integers
    sides = None
    if cue in ("topic", "kind"):
        space = profiles.company(graph) if cue == "topic" else profiles.links(graph)
        own, other = profiles.profile(space, source), profiles.profile(space, target)
        columns, here, there = np.intersect1d(own.columns, other.columns, True, return_indices=True)
        vias, amounts = columns >> space.bits, own.weights[here] * other.weights[there]
        sides = (columns % SIDES).tolist() if space.bits else None
    elif role and cue == "like-fillers":
        vias, amounts = _filler_likeness(graph, role, source, target)
    elif role and cue == "like-heads":
        _, vias, amounts = roles.head_likeness(graph, role, source, np.array([target]))
    else:
        return [whole]
    shares = (share * amounts / amounts.sum()).tolist()
    parts = [
        whole._replace(share=part, via=texts[via]) for via, part in zip(vias.tolist(), shares, strict=True)
    ]
    if sides:
        parts = [
            part._replace(slot=SLOTS[side // 2], via_is_filler=side % 2 == 0)
            for part, side in zip(parts, sides, strict=True)
        ]
    return [part for part in parts if part.share > 0]


def _filler_likeness(graph: Graph, role: Role, head: int, target: int) -> tuple[Integers, Floats]:
    _, fillers, weights = roles.usual_fillers(graph, role, head)
    space = profiles.links(graph)
    dots, lengths, _ = profiles.overlaps(space, profiles.profile(space, target), fillers)
    return fillers, weights * profiles.ratio(dots, lengths)
