"""Show the activation itself, step by step, as it spreads from one or more cues (eq. 2.1)."""

from collections import defaultdict
from collections.abc import Iterable

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.selection import largest
from distgraph.errors import InputError, LimitError
from distgraph.measures.diffusion.waves import Medium, Wave, advance
from distgraph.measures.phrases import depth_weights
from distgraph.options import OptionValues, check_range, read_options
from distgraph.query.cost import SLOW_PAIR
from distgraph.query.reading import Reader
from distgraph.results.notebook import Results
from distgraph.results.scores import rounded
from distgraph.results.words import Activated
from distgraph.views.labels import Labels

MAX_CUES = 100
MAX_STEPS = 100
MAX_ROWS = 100_000


def spread(
    graph: Graph,
    reader: Reader,
    cues: str | Iterable[str],
    steps: int,
    limit: int | None,
    options: OptionValues,
) -> Results[Activated]:
    """The most active nodes at each step, or with no `limit` all that are active. Ties break by text.

    At each step every node passes on all that it holds, back as well as forth. Nothing decays unless asked to.
    """
    check_range("steps", steps, 0, MAX_STEPS)
    if limit is not None:
        check_range("limit", limit, 1, MAX_ROWS)
    chosen = read_options(options)
    given = {name for name, value in options.items() if value is not None}
    if unused := given - {"weights", "decay"}:
        raise InputError(f"spread takes the options weights and decay, but not {min(unused)}")
    decay = float(chosen.decay) if "decay" in given else 1.0

    start = _cued(graph, reader, [cues] if isinstance(cues, str) else list(cues))
    budget.spend(steps * SLOW_PAIR)
    medium, labels = Medium.of(graph, chosen), Labels(graph)
    wave, active = Wave.over(medium), len(start)
    wave.nodes[:active], wave.amounts[:active] = list(start), list(start.values())
    table: Results[Activated] = Results()
    for step in range(steps + 1):
        if step:
            active = advance(medium, wave, active, decay)
        if len(table) + min(active, limit or active) > MAX_ROWS:
            raise LimitError(
                f"the table passes {MAX_ROWS:,} rows at step {step}; lower the steps or the limit"
            )
        kept = largest(wave.amounts[:active], limit or active, tolerance=1e-10)  # they may tie once rounded
        nodes, amounts = wave.nodes[kept], [-rounded(amount) for amount in wave.amounts[kept].tolist()]
        ranked = sorted(zip(amounts, labels.of(nodes), nodes.tolist(), strict=True))[:limit]
        table += [
            Activated(step, text, "word" if node < graph.first_phrase else "phrase", -amount)
            for amount, text, node in ranked
        ]
    return table


def _cued(graph: Graph, reader: Reader, cues: list[str]) -> dict[int, float]:
    """Each cue brings one unit, which a phrase shares among its words by their depth."""
    if not 1 <= len(cues) <= MAX_CUES:
        raise InputError(f"give from 1 to {MAX_CUES} cues, not {len(cues):,}")
    start: dict[int, float] = defaultdict(float)
    for cue in cues:
        for word, share in depth_weights(reader.known(cue, "cue").tree):
            start[graph.words[word]] += share
    return start
