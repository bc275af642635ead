"""What a query costs, judged from how it was read. The unit is one pair of words by the default measure."""

from distgraph.options import Options
from distgraph_ingest.tree import Tree

SLOW_PAIR = 50  # by `walk`, by `similarity`, with two extra steps, or with a percentile
WHOLE_GRAPH = 1000  # spreading from one word to every other


def pair_cost(source: Tree, target: Tree, options: Options) -> int:
    """Every word of the source meets every word of the target."""
    is_slow = options.percentile or options.measure in ("walk", "similarity") or options.extra_steps == 2
    return _length(source) * _length(target) * (SLOW_PAIR if is_slow else 1)


def listing_cost(source: Tree, limit: int, options: Options) -> int:
    """Only `association` finds the best targets without visiting every word."""
    return _length(source) * (10 + limit // 4 if options.measure == "association" else WHOLE_GRAPH)


def _length(tree: Tree) -> int:
    """A binary tree has one join fewer than it has words."""
    return len(tree) // 2 + 1
