"""`walk`: the random walk with decay, Σ (αP)^i from step 0 to a limit (eq. 2.3), or (I − αP)⁻¹ at equilibrium."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.types import Floats
from distgraph.errors import InputError
from distgraph.measures import Listing, Pair
from distgraph.measures.diffusion.equilibrium import Transitions, expected_sweeps
from distgraph.measures.diffusion.waves import Medium, Wave, advance, check_visits
from distgraph.measures.diffusion.wordwise import Wanted, by_pair, by_source, score_pairs, score_vocabulary
from distgraph.options import Options
from distgraph_ingest.tree import Tree

MAX_EQUILIBRIUM_DECAY = 0.999  # nearer to 1, rounding errors reach the digits that are reported

_KEPT = 32  # walks, so that `related` need not repeat one to score what it has ranked


def log_scores(graph: Graph, pairs: Sequence[Pair], options: Options) -> list[float]:
    """See `distgraph.measures.Scorer`."""
    return score_pairs(graph, pairs, partial(_from_fewer_ends, graph, options))


def log_bounds(graph: Graph, source: Tree, options: Options, listing: Listing) -> Floats:
    """See `distgraph.measures.Scorer`."""
    return score_vocabulary(graph, source, partial(_from_sources, graph, options))


def _from_fewer_ends(graph: Graph, options: Options, wanted: Wanted) -> Iterator[Floats]:
    """Edges are symmetric, so walk(a, b) · total(a) = walk(b, a) · total(b): many sources can share a target's walk."""
    turned = by_source((target, source) for source, targets in wanted.items() for target in targets.tolist())
    if len(wanted) <= max(len(turned), 3):
        yield from _from_sources(graph, options, wanted)
        return
    medium = Medium.of(graph, options)
    back = by_pair(turned, partial(_from_sources, graph, options))
    for source, targets in wanted.items():
        own, *totals = medium.edges.sums(np.append(source, targets), medium.scale)
        scores = np.array([back[target, source] for target in targets.tolist()])
        yield scores * totals / own if own else scores


def _from_sources(graph: Graph, options: Options, wanted: Wanted) -> Iterator[Floats]:
    medium, decay, steps = Medium.of(graph, options), float(options.decay), options.steps
    if steps is not None:
        visits = medium.visits(np.array(list(wanted), np.int32), steps)
    elif decay > MAX_EQUILIBRIUM_DECAY:
        raise InputError(
            f"a walk to equilibrium needs a decay of at most {MAX_EQUILIBRIUM_DECAY}; or give steps"
        )
    else:
        visits = np.full(len(wanted), expected_sweeps(decay) * medium.cells)
    check_visits("this walk", visits, "lower the decay, or limit the steps to a few")
    walk = graph.memo.get(
        ("walks", options.weights), lambda: lru_cache(_KEPT)(_Walks(medium, len(graph.counts)).received)
    )
    for source, targets in wanted.items():
        yield walk(source, decay, steps)[targets]


@dataclass
class _Walks:
    medium: Medium
    words: int

    @cached_property
    def transitions(self) -> Transitions:
        return Transitions.of(self.medium, self.words)

    def received(self, source: int, decay: float, steps: int | None) -> Floats:
        """What each word receives."""
        if steps is None and len(self.medium.edges.columns(source)):
            return self.transitions.settled(source, decay)
        received = np.zeros(self.words)
        received[source] = 1
        wave = Wave.over(self.medium)
        active = wave.start(source)
        for _ in range(steps or 0):
            active = advance(self.medium, wave, active, decay)
            is_word = wave.nodes[:active] < self.words
            received[wave.nodes[:active][is_word]] += wave.amounts[:active][is_word]
        return received
