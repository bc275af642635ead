"""Measures of relatedness. Each is a module of pure functions over a `Graph`."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from distgraph.options import Measure, Options, Role
from distgraph_ingest.tree import Tree

if TYPE_CHECKING:
    from distgraph.arrays.graph import Graph
    from distgraph.arrays.types import Floats, Mask

_MODULES: dict[Measure, str] = {
    "association": "association",
    "activation": "activation.formula",
    "similarity": "diffusion.similarity",
    "walk": "diffusion.walk",
}


class Pair(NamedTuple):
    """Two trees whose words all occur in the graph."""

    source: Tree
    target: Tree
    role: Role | None = None


class Listing(NamedTuple):
    """What `related` asks for: the best `limit` of some words, and whether the user narrowed those down."""

    words: "Mask"
    limit: int
    has_pos: bool
    has_min_count: bool


class Scorer(Protocol):
    """Scores are logs, because products underflow on long phrases. No path is minus infinity."""

    def log_scores(self, graph: "Graph", pairs: Sequence[Pair], options: Options) -> list[float]:
        """A score for each pair. A pair's own `role` counts, not that of the options."""

    def log_bounds(self, graph: "Graph", source: Tree, options: Options, listing: Listing) -> "Floats":
        """For each word of `graph.counts` that may be listed, its score or a little more.

        `related` scores words in this order until no bound can beat what it has. Minus infinity leaves one out.
        """


def scorer(measure: Measure) -> Scorer:
    """Load a measure, and the libraries that it needs, on first use."""
    return cast(Scorer, import_module(f"{__name__}.{_MODULES[measure]}"))
