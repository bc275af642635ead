"""Move activation one step at a time over every edge, recurrent ones included, and bound what that may cost.

`walk`, `similarity` and `spread` share this. Its cost is that of the active nodes' edges, not of the graph.
"""

from typing import NamedTuple, Self

import numpy as np

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.rows import Rows, row, value, weight
from distgraph.arrays.types import Floats, Ids, Integers
from distgraph.errors import LimitError
from distgraph.measures.activation.formula import search
from distgraph.options import Options

FLOOR = 1e-300  # the least that arrives anywhere, so that only a node out of reach has 0
MAX_SOURCE_VISITS = 10**10  # edges followed on behalf of one source word
MAX_CALL_VISITS = 10**11


class Medium(NamedTuple):
    """Symmetric edges. A node shares out what it holds in proportion to their weights, or to their squares."""

    edges: Rows
    scale: int
    squared: bool
    nodes: int

    @classmethod
    def of(cls, graph: Graph, options: Options, *, squared: bool = False) -> Self:
        network, scale, _ = search(graph, options)
        return cls(network.edges, scale, squared, max(network.edges.height, len(graph.counts)))

    @property
    def cells(self) -> int:
        """How many edges a step follows when every node is active: each one twice."""
        return self.edges.cells

    def visits(self, starts: Integers, steps: int) -> Floats:
        """At most how many edges are followed in spreading from each of these nodes."""
        cells = self.cells
        if len(starts) * steps * cells <= MAX_SOURCE_VISITS // 20:  # too few to be worth counting
            return np.full(len(starts), float(steps * cells))
        visits, walks = np.zeros(len(starts)), np.ones(self.nodes)
        for taken in range(steps):
            if taken == 6:  # by now a walk is all over a graph of natural text
                return visits + (steps - taken) * cells
            walks, shorter = np.empty(self.nodes), walks
            _count_walks(self.edges, shorter, walks)
            visits += np.minimum(walks[starts], cells)
        return visits


class Wave(NamedTuple):
    """Room for the activation at one step: the first so many `nodes` hold `amounts`. `arriving` is left all 0."""

    nodes: Ids
    amounts: Floats
    arriving: Floats
    reached: Ids

    @classmethod
    def over(cls, medium: Medium) -> Self:
        size = medium.nodes
        return cls(np.empty(size, np.int32), np.empty(size), np.zeros(size), np.empty(size, np.int32))

    def start(self, node: int) -> int:
        """Put one unit on a node, and say how many are active."""
        self.nodes[0], self.amounts[0] = node, 1.0
        return 1


def check_visits(job: str, visits: Floats, remedy: str) -> None:
    """Refuse work past the limits before any is done. `visits` has an estimate for each source word."""
    for count, limit, scope, more in (
        (visits.max(initial=0), MAX_SOURCE_VISITS, "for one word", ""),
        (visits.sum(), MAX_CALL_VISITS, "in one call", ", or ask about fewer words at a time"),
    ):
        if count > limit:
            raise LimitError(
                f"{job} could follow {count:.1e} edges {scope}, and the limit is {limit:.0e}; {remedy}{more}"
            )


def advance(medium: Medium, wave: Wave, active: int, decay: float) -> int:
    """Take one `step`, unless the query is to stop."""
    budget.check()
    return step(medium, wave, active, decay)


@borrowing
def step(medium: Medium, wave: Wave, active: int, decay: float) -> int:
    """Every active node sends all that it holds to its neighbours. Returns how many are active then."""
    nodes, amounts, arriving, reached = wave
    count = 0
    for place in range(active):
        columns, values = row(medium.edges, nodes[place])
        whole = 0.0
        for cell in range(len(columns)):
            own = weight(value(values, cell), medium.scale)
            whole += own * own if medium.squared else own
        share = decay * amounts[place] / whole
        for cell in range(len(columns)):
            own, neighbour = weight(value(values, cell), medium.scale), columns[cell]
            if arriving[neighbour] == 0:
                reached[count] = neighbour
                count += 1
            arriving[neighbour] += max(share * (own * own if medium.squared else own), FLOOR)
    if count > len(arriving) // 16:  # so many rows are read faster in order
        count = 0
        for node in range(len(arriving)):
            if arriving[node] != 0:
                reached[count] = node
                count += 1
    for place in range(count):
        nodes[place], amounts[place] = reached[place], arriving[reached[place]]
        arriving[reached[place]] = 0
    return count


@borrowing
def _count_walks(edges: Rows, shorter: Floats, longer: Floats) -> None:
    for node in range(len(longer)):
        columns, count = row(edges, node)[0], 0.0
        for cell in range(len(columns)):
            count += shorter[columns[cell]]
        longer[node] = count
