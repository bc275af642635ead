"""The edges that lie on the walks of one length between two nodes, read out of a finished search."""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.rows import LOG, Rows
from distgraph.arrays.types import Floats, Ids, Mask
from distgraph.measures.activation.ball import EDGES, Ball, Rules


class Layer(NamedTuple):
    """The edges that some walk takes as its k-th step. `share` is the part of a node's activation that goes."""

    origin: Ids
    destination: Ids
    share: Floats


def corridor(edges: Rows, rules: Rules, source: Ball, target: Ball, length: int) -> list[Layer]:
    """A layer for each step. The balls must just have met, and `length` be one that they summed."""
    splits = [(i, length - 1 - i) for i in range(source.grown[0]) if 0 <= length - 1 - i < target.grown[0]]
    if not splits:  # a ball ran out of nodes, so there is no walk this long
        return [_steps(edges, rules, np.empty(0, np.int32), np.empty(0, np.int32))] * length
    i, j = min(splits, key=lambda split: min(source.levels[split[0], EDGES], target.levels[split[1], EDGES]))
    layers = [_steps(edges, rules, source.level(i), target.level(j))]
    for level in reversed(range(i)):
        layers.insert(0, _steps(edges, rules, source.level(level), np.unique(layers[0].origin)))
    for level in reversed(range(j)):
        layers.append(_steps(edges, rules, np.unique(layers[-1].destination), target.level(level)))
    return layers


def backtracking(edges: Rows, rules: Rules, shortest: list[Layer]) -> float:
    """The activation on walks that are two steps longer than the shortest and not simple, as a multiple of theirs.

    Such a walk is a shortest path on which one node steps out and straight back. Doubling an edge of the path
    itself can be seen as that from either end, so it is counted twice and taken off once.
    """
    forward, backward = [np.ones(1)], [np.ones(1)]  # activation at each layer's sorted nodes, rescaled
    origins = [np.unique(layer.origin, return_inverse=True) for layer in shortest]
    destinations = [np.unique(layer.destination, return_inverse=True) for layer in shortest]
    for step, layer in enumerate(shortest):
        forward.append(_unit(np.bincount(destinations[step][1], forward[-1][origins[step][1]] * layer.share)))
    for step, layer in reversed(list(enumerate(shortest))):
        backward.insert(
            0, _unit(np.bincount(origins[step][1], backward[0][destinations[step][1]] * layer.share))
        )

    ratio = float(_returning(edges, rules, origins[0][0])[0])
    for step, (origin, destination, share) in enumerate(shortest):
        on_edge = _unit(forward[step][origins[step][1]] * share * backward[step + 1][destinations[step][1]])
        back = share * edges.sums(origin, rules.scale) / edges.sums(destination, rules.scale)
        returning = _returning(edges, rules, destinations[step][0])[destinations[step][1]]
        ratio += float(on_edge @ (returning - share * back * _is_open(rules, destination, origin)))
    return ratio


def _returning(edges: Rows, rules: Rules, nodes: Ids) -> Floats:
    """For sorted nodes, the share of activation that comes back after two steps."""
    near, far, counts = edges.gather(nodes)
    loops = _weights(counts, rules) ** 2 / edges.sums(far, rules.scale)
    loops *= _is_open(rules, near, far) & _is_open(rules, far, near)
    return np.bincount(np.searchsorted(nodes, near), loops, len(nodes)) / edges.sums(nodes, rules.scale)


def _steps(edges: Rows, rules: Rules, origins: Ids, destinations: Ids) -> Layer:
    """The open steps from one set of nodes to another, read from whichever has fewer edges."""
    if edges.lengths(origins).sum() <= edges.lengths(destinations).sum():
        origin, destination, counts = edges.gather(origins)
        wanted = np.isin(destination, destinations)
    else:
        destination, origin, counts = edges.gather(destinations)
        wanted = np.isin(origin, origins)
    wanted &= _is_open(rules, origin, destination)
    share = _weights(counts[wanted], rules) / edges.sums(origin[wanted], rules.scale)
    return Layer(origin[wanted], destination[wanted], share)


def _is_open(rules: Rules, origin: Ids, destination: Ids) -> Mask:
    is_open = np.ones(len(origin), bool)
    for phrase, sister in rules.barred:
        is_open &= (origin != phrase) | (destination != sister)
    return is_open


def _weights(counts: Floats, rules: Rules) -> Floats:
    return np.log1p(counts) if rules.scale == LOG else counts


def _unit(values: np.typing.NDArray[np.number]) -> Floats:
    return np.asarray(values / values.sum(), np.float64)
