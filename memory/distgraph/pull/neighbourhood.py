"""The part of the graph that one query has fetched so far.

A node starts as a stub, of which only the id is known. *Loading* it fetches its children and how many parents
it has; *opening* it loads all of those parents. Loading is always cheap. Opening a hub is not.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from distgraph import budget
from distgraph.arrays.assembling import table_of
from distgraph.arrays.counts import Counts
from distgraph.arrays.names import Names
from distgraph.arrays.network import Network
from distgraph.arrays.types import Integers
from distgraph.errors import LimitError
from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.graph import STRENGTH_UNIT
from distgraph.stores.neo4j.schema import pair_key
from distgraph.stores.packing import groups

STUB = -1
_ROUND_TRIP = 100  # what one query costs, in edges
_ROWS = 20_000  # in one query, so that the server's heap need not hold a hub

_NODE = "[elementId(n), COUNT { (n)<-[:HAS]-() }, [(n)-[:HAS]->(child) | elementId(child)]]"
_LOAD = f"UNWIND $items AS id MATCH (n) WHERE elementId(n) = id RETURN collect({_NODE})"
_OPEN = f"""
UNWIND $items AS id MATCH (n)-[:HAS]->(below) WHERE elementId(below) = id
WITH n SKIP $skip LIMIT {_ROWS} RETURN collect({_NODE})"""
_FIND = f"""
CALL () {{
  UNWIND $phrases AS key MATCH (n:DistgraphPhrase {{key: key}}) RETURN n, key
  UNION ALL UNWIND $words AS key MATCH (n:DistgraphWord {{key: key}}) RETURN n, key
}} RETURN collect({_NODE}), collect(key)"""
_KEYS = "UNWIND $items AS id MATCH (n) WHERE elementId(n) = id RETURN collect(n.key)"
_WEIGHTS = """
UNWIND $items AS id MATCH (n) WHERE elementId(n) = id RETURN collect([n.count, n.raw_strength, n.strength])"""


class Neighbourhood:
    """Nodes are numbered from 0 as they are met. Edges are the columns `parents` and `children`."""

    def __init__(self, run: Run, most_edges: int) -> None:
        self._run, self._most_edges = run, most_edges
        self.fetched = 0
        self._numbers = Names()
        self.unopened = np.empty(0, np.int64)  # for each node: STUB, or the parents that opening would fetch
        self.parents = self.children = np.empty(0, np.int32)

    def find(self, words: Sequence[str], phrases: Sequence[str]) -> dict[str, int]:
        """Load the nodes with these keys, and number those that exist."""
        self._spend(len(words) + len(phrases))
        found: dict[str, int] = {}
        for start in range(0, max(len(words), len(phrases)), _ROWS):
            span = slice(start, start + _ROWS)
            nodes, keys = self._run(_FIND, words=words[span], phrases=phrases[span])[0]
            found.update(zip(keys, self._add(nodes), strict=True))
        return found

    def load(self, nodes: Integers) -> None:
        """Fetch the children of these stubs."""
        self._spend(2 * len(nodes))
        self._add(self._each(_LOAD, nodes))

    def open(self, nodes: Integers) -> None:
        """Fetch the parents of these loaded nodes."""
        sizes = dict(zip(self._ids(nodes), self.unopened[nodes].tolist(), strict=True))
        self._spend(2 * sum(sizes.values()))
        for ids in groups(sizes, sizes.__getitem__, _ROWS):
            for skip in range(0, sum(map(sizes.__getitem__, ids)), _ROWS):
                self._add(self._run(_OPEN, items=ids, skip=skip)[0][0])
        self.unopened[nodes] = 0

    def join(self, these: Integers, those: Integers) -> None:
        """Load every phrase that has one child among `these` and the other among `those`, by its key."""
        if len(these) and len(those):
            keys = self._each(_KEYS, np.concatenate((these, those)))
            pairs = product(keys[: len(these)], keys[len(these) :])
            self.find([], [key for a, b in pairs for key in (pair_key(a, b), pair_key(b, a))])

    def network(self, nodes: Integers) -> Network:
        """The edges among some of the nodes, with the strengths that those have in the whole graph."""
        is_kept = np.zeros(len(self.unopened), bool)
        is_kept[nodes] = True
        values = np.ones((len(is_kept), 3))
        values[nodes] = np.array(self._each(_WEIGHTS, nodes), np.float64).reshape(-1, 3)
        times = 3 - np.bincount(self.parents)[self.parents]  # the one edge of `(a a)` counts twice
        among = is_kept[self.parents] & is_kept[self.children]
        upper, lower = self.parents[among], self.children[among]
        counts = np.tile(values[upper, 0] * times[among], 2)
        edges = table_of(Counts(np.concatenate((upper, lower)), np.concatenate((lower, upper)), counts))
        edges = edges.with_totals(values[:, 1:] * (1.0, STRENGTH_UNIT))
        return Network(edges, table_of(None, "numbers"), len(is_kept))

    def _ids(self, nodes: Integers) -> list[str]:
        return [self._numbers.texts[node] for node in nodes.tolist()]

    def _each(self, query: str, nodes: Integers) -> list[Any]:
        ids = self._ids(nodes)
        spans = (ids[start : start + _ROWS] for start in range(0, len(ids), _ROWS))
        return [row for span in spans for row in self._run(query, items=span)[0][0]]

    def _add(self, rows: list[tuple[str, int, list[str]]]) -> list[int]:
        number = self._numbers.__getitem__
        nodes = np.array([number(id) for id, _, _ in rows], np.int32)
        children = np.array([number(id) for _, _, below in rows for id in below], np.int32)
        self.unopened = np.concatenate(
            (self.unopened, np.full(len(self._numbers) - len(self.unopened), STUB))
        )
        is_new = np.zeros(len(rows), bool)
        is_new[np.unique(nodes, return_index=True)[1]] = True
        is_new &= self.unopened[nodes] == STUB
        self.unopened[nodes[is_new]] = np.array([parents for _, parents, _ in rows], np.int64)[is_new]
        row = np.repeat(np.arange(len(rows)), np.array([len(below) for _, _, below in rows], np.int64))
        self.parents = np.concatenate((self.parents, nodes[row][is_new[row]]))
        self.children = np.concatenate((self.children, children[is_new[row]]))
        return nodes.tolist()  # type: ignore[no-any-return]

    def _spend(self, edges: int) -> None:
        budget.check()
        self.fetched += edges + _ROUND_TRIP
        if self.fetched > self._most_edges:
            raise LimitError(
                f"this pair needs more than {self._most_edges:,} edges, the most that one may pull. "
                "Raise DISTGRAPH_PULL_EDGES, or ask without pull."
            )
