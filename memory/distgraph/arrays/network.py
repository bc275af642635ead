"""The nodes and edges that activation spreads over."""

from typing import NamedTuple

from distgraph.arrays.rows import Rows
from distgraph.arrays.tables.constituents import find_phrase


class Network(NamedTuple):
    """`edges` is symmetric, with no loops; `phrases` may be empty. Kernels take this value whole."""

    edges: Rows
    phrases: Rows
    nodes: int

    def phrase(self, left: int, right: int) -> int:
        """The node with these children, or -1 if it, or either child, does not occur."""
        return find_phrase(self.phrases, left, right) if min(left, right) >= 0 else -1

    def phrase_count(self, phrase: int) -> int:
        """How often a phrase occurs. Each time counts once on the edge to either child, and those come first."""
        neighbours, counts = self.edges.row(phrase)
        return int(counts[:2][neighbours[:2] < phrase].sum()) // 2
