"""The strongest few of the paths that activation sums, found without listing the rest.

One backward pass over a corridor gives each step the best that any path can still do from there. A best-first
search with that exact bound only ever walks along the paths that it returns.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from distgraph import budget
from distgraph.arrays.types import Floats, Ids
from distgraph.measures.activation.corridor import Layer

_DIGITS = 9  # of a log: paths that agree this far are tied, and go by their labels

Naming = Callable[[Ids], list[str]]


class Path(NamedTuple):
    """Nodes from the source on. Each step passes on a share of what reached it."""

    nodes: tuple[int, ...]
    labels: tuple[str, ...]
    shares: tuple[float, ...]
    log_activation: float


class _Steps(NamedTuple):
    """A layer in order of origin, best first. `bound` is the log of the most that can arrive through a step."""

    origin: Ids
    destination: Ids
    share: Floats
    bound: Floats


class _Prefix(NamedTuple):
    """Prefixes compare by their bound and then their labels, as the paths that complete them do."""

    cost: float
    labels: tuple[str, ...]
    corridor: int
    path: Path
    siblings: "Iterator[_Prefix]"


def strongest(corridors: list[list[Layer]], source: int, name: Naming) -> Iterator[Path]:
    """Every simple path through the corridors, strongest first."""
    bounded = [_bounded(layers) for layers in corridors]
    start = Path((source,), tuple(name(np.array([source], np.int32))), (), 0.0)
    waiting: list[_Prefix] = []

    def offer(prefixes: Iterator[_Prefix]) -> None:
        if prefix := next(prefixes, None):
            heapq.heappush(waiting, prefix._replace(siblings=prefixes))

    for corridor, layers in enumerate(bounded):
        offer(_longer(start, corridor, layers[0], name))
    while waiting:
        budget.check()
        *_, corridor, path, siblings = heapq.heappop(waiting)
        if len(path.shares) == len(bounded[corridor]):
            yield path
        else:
            offer(_longer(path, corridor, bounded[corridor][len(path.shares)], name))
        offer(siblings)


def _longer(path: Path, corridor: int, steps: _Steps, name: Naming) -> Iterator[_Prefix]:
    """The path with each possible next step, best first. Nodes are only named when their turn comes."""
    start, end = steps.origin.searchsorted(np.array([path.nodes[-1], path.nodes[-1] + 1], np.int32))
    places = np.arange(start, end)
    if len(path.nodes) > 1:
        places = places[steps.destination[start:end] != path.nodes[-2]]
    costs = -(path.log_activation + steps.bound[places]).round(_DIGITS)
    first = 0
    while first < len(places):
        cost = float(costs[first])
        tied = places[first : (first := int(costs.searchsorted(cost, "right")))]
        for label, place in sorted(zip(name(steps.destination[tied]), tied.tolist(), strict=True)):
            node, share = int(steps.destination[place]), float(steps.share[place])
            labels, log = (*path.labels, label), path.log_activation + float(np.log(share))
            yield _Prefix(
                cost, labels, corridor, Path((*path.nodes, node), labels, (*path.shares, share), log), chain()
            )


def _bounded(layers: list[Layer]) -> list[_Steps]:
    """A walk this short is a simple path unless it steps straight back, so the bounds leave out just those."""
    bounded: list[_Steps] = []
    for origin, destination, share in reversed(layers):
        bound = np.log(share) + (_best_after(bounded[-1], origin, destination) if bounded else 0.0)
        alive = np.flatnonzero(bound > -np.inf)
        order = alive[np.lexsort((-bound[alive], origin[alive]))]
        bounded.append(_Steps(origin[order], destination[order], share[order], bound[order]))
    return bounded[::-1]


def _best_after(following: _Steps, origin: Ids, destination: Ids) -> Floats:
    """For each step, the best bound among the next steps; the second best, where the best leads back."""
    places = following.origin.searchsorted(destination)
    places += np.append(following.destination, -1)[places] == origin
    is_there = np.append(following.origin, [-1, -1])[places] == destination
    return np.where(is_there, np.append(following.bound, [0, 0])[places], -np.inf)
