"""Split a term of `association` among the contexts, fillers or heads that gave rise to it."""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.links import SIDES, SLOTS
from distgraph.arrays.types import Floats, Integers
from distgraph.measures import profiles, roles
from distgraph.measures.association_terms import Cue
from distgraph.options import Role


class Part(NamedTuple):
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


def split(graph: Graph, cue: Cue, share: float, source: int, target: int, role: Role | None) -> list[Part]:
    """Divide a term's share in proportion to the products that were summed to make it."""
    texts = graph.words.texts
    whole = Part(cue, share, texts[source], texts[target])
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
