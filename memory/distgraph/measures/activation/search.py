"""Run path searches: lend scratch space, share work between pairs with a common word, and use every core."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import NamedTuple

import numpy as np

from distgraph import budget
from distgraph.arrays.assembling import table_of
from distgraph.arrays.network import Network
from distgraph.arrays.types import Floats
from distgraph.measures.activation.ball import Ball, Rules, flood
from distgraph.measures.activation.corridor import Layer, backtracking, corridor
from distgraph.measures.activation.paths import meet_each

Barred = tuple[tuple[int, int], ...]

_CORES = os.cpu_count() or 1
_GROUP = 256  # routes searched in one call: enough to share work, and few enough to spread it over cores
_KEPT_ENTRIES = 1_500_000  # the scratch space of a larger search is given back
_NOTHING_BARRED = np.empty((0, 2), np.int32)
_idle: list[tuple[Ball, Ball]] = []


class Route(NamedTuple):
    """Two nodes, and the steps (from, to) that activation may not take between them."""

    source: int
    target: int
    barred: Barred = ()


class Arrival(NamedTuple):
    """The log of the activation that arrives, and the length of the shortest path, which is None if none does."""

    log_activation: float
    distance: int | None


class _Group(NamedTuple):
    """Routes for one call of the kernel. A leg is the end to start from, 1 if that is the target, and the other end."""

    barred: Barred
    legs: list[tuple[int, int, int]]


class Search(NamedTuple):
    """Spreading activation over one network, with `scale` RAW or LOG and paths up to `extra` steps longer."""

    network: Network
    scale: int
    extra: int

    def arrivals(self, routes: Iterable[Route]) -> dict[Route, Arrival]:
        """SR for each route. Where barred steps would leave no path, they are opened."""
        distinct = set(routes)
        found = {route: Arrival(0.0, 0) for route in distinct if route.source == route.target}
        groups = _grouped(distinct.difference(found))
        if len(distinct) > _GROUP and _CORES > 1:
            with ThreadPoolExecutor(_CORES) as threads:
                shares = [groups[start :: 8 * _CORES] for start in range(8 * _CORES)]
                # Each thread gets a copy of this one's context, and so the query's budget.
                for arrivals in [threads.submit(copy_context().run, self._run, share) for share in shares]:
                    found.update(arrivals.result())
        else:
            found.update(self._run(groups))
        if shut := [route for route, arrival in found.items() if route.barred and arrival.distance is None]:
            opened = self.arrivals(Route(route.source, route.target) for route in shut)
            found.update({route: opened[Route(route.source, route.target)] for route in shut})
        return found

    def corridors(self, route: Route) -> list[list[Layer]]:
        """The edges on the walks that `arrivals` sums, by length from the shortest up, and then by step.

        At two extra steps, the longest include walks that step straight back, which do not count.
        """
        if route.source == route.target:
            return []
        rules = self._rules(route.barred)
        with _lent_balls(self.network.nodes) as balls:
            # With no table of phrases, the search takes no short cut, and leaves whole levels to read.
            no_phrases = table_of(None, "numbers")
            plain = self._replace(network=self.network._replace(phrases=no_phrases))
            (distance,), _ = plain._meet(rules, balls, [(route.source, 0, route.target)])
            if distance > 0:
                lengths = range(distance, distance + self.extra + 1)
                return [corridor(self.network.edges, rules, *balls, length) for length in lengths]
        return self.corridors(Route(route.source, route.target)) if route.barred else []

    def flood(self, source: int, barred: Barred, words: int, faint: float) -> tuple[Floats, Floats]:
        """About what reaches each of the first `words` nodes, and how much more could have, had none been `faint`."""
        budget.check()
        activation, doubts, edges = np.zeros(words), np.full(words, -1.0), self.network.edges
        with _lent_balls(self.network.nodes) as (ball, _):
            flood(edges, self._rules(barred)._replace(faint=faint), ball, source, activation, doubts)
        return activation, doubts * edges.sums(np.arange(words), self.scale)

    def _run(self, groups: list[_Group]) -> dict[Route, Arrival]:
        found = {}
        with _lent_balls(self.network.nodes) as balls:
            for barred, legs in groups:
                rules = self._rules(barred)
                routes = [Route(b, a, barred) if side else Route(a, b, barred) for a, side, b in legs]
                if self.extra == 2:
                    found.update({route: self._simple_paths(rules, balls, route) for route in routes})
                    continue
                distances, log_sums = self._meet(rules, balls, legs)
                sums = np.logaddexp(log_sums[:, 0], log_sums[:, 1]).tolist()
                for route, distance, log_sum in zip(routes, distances, sums, strict=True):
                    found[route] = Arrival(log_sum, distance if distance > 0 else None)
        return found

    def _simple_paths(self, rules: Rules, balls: tuple[Ball, Ball], route: Route) -> Arrival:
        (distance,), ((shortest, *longer),) = self._meet(rules, balls, [(route.source, 0, route.target)])
        if distance < 0:
            return Arrival(-math.inf, None)
        edges = self.network.edges
        stepping_back = backtracking(edges, rules, corridor(edges, rules, *balls, distance))
        largest = max(shortest, *longer)
        simple = sum(math.exp(log_sum - largest) for log_sum in longer)
        simple += math.exp(shortest - largest) * (1 - stepping_back)
        return Arrival(float(largest) + math.log(simple), distance)

    def _meet(
        self, rules: Rules, balls: tuple[Ball, Ball], legs: list[tuple[int, int, int]]
    ) -> tuple[list[int], Floats]:
        budget.check()
        distances, log_sums = np.empty(len(legs), np.int64), np.empty((len(legs), 3))
        meet_each(self.network, rules, *balls, np.array(legs, np.int64), distances, log_sums)
        return distances.tolist(), log_sums

    def _rules(self, barred: Barred) -> Rules:
        return Rules(self.scale, int(self.extra), np.array(barred, np.int32) if barred else _NOTHING_BARRED)


@contextmanager
def _lent_balls(nodes: int) -> Iterator[tuple[Ball, Ball]]:
    try:
        balls = _idle.pop()
    except IndexError:
        balls = None
    if balls is None or len(balls[0].latest) <= nodes:
        balls = Ball.around(nodes), Ball.around(nodes)
    yield balls
    if len(_idle) < 2 * _CORES and balls[0].entries + balls[1].entries < _KEPT_ENTRIES:
        _idle.append(balls)


def _grouped(routes: set[Route]) -> list[_Group]:
    """Start each route from whichever of its ends more routes share, and put those that share one in a row."""
    uses: dict[tuple[int, int, Barred], int] = defaultdict(int)
    for source, target, barred in routes:
        uses[source, 0, barred] += 1
        uses[target, 1, barred] += 1
    by_rules = defaultdict(list)
    for source, target, barred in routes:
        from_target = uses[target, 1, barred] > uses[source, 0, barred]
        by_rules[barred].append((target, 1, source) if from_target else (source, 0, target))
    groups = []
    for barred, legs in by_rules.items():
        legs.sort()
        groups += [_Group(barred, legs[at : at + _GROUP]) for at in range(0, len(legs), _GROUP)]
    return groups
