"""Chapter 3: graphs against spaces on selectional preference, over every way of counting co-occurrences."""

import lzma
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from distgraph import InputError, Memory
from studies.preference import Floats, Task, preference_task, unit_rows
from studies.report import Report, mean_sd
from studies.world import simulate

GRAPH, SPACE = "co-occurrence graph", "co-occurrence space"


class Encoding(NamedTuple):
    """A memory's settings, and a query's weights. The defaults are the dissertation's best."""

    full_stop: bool = False
    cross_sentences: bool = False
    window: int = 1
    window_weight: str = "flat"
    direction: str = "summed"
    weights: Any = "log"

    def __str__(self) -> str:
        changed = {
            name: value for name, value in self._asdict().items() if value != self._field_defaults[name]
        }
        return ", ".join(f"{name}={value}" for name, value in changed.items()) or "defaults"


LEVELS: dict[str, tuple[Any, ...]] = {
    "full_stop": (False, True),
    "cross_sentences": (False, True),
    "window": (1, 2, 7),
    "window_weight": ("flat", "inverse"),
    "direction": ("summed", "forward", "backward"),
    "weights": ("log", "raw", "ppmi"),
}
PUBLISHED = {  # table 3.6
    (GRAPH, Encoding()): 0.901,
    (GRAPH, Encoding(True, True, direction="backward")): 0.896,
    (GRAPH, Encoding(True, True, direction="backward", weights="ppmi")): 0.866,
    (GRAPH, Encoding(True)): 0.853,
    (GRAPH, Encoding(True, True)): 0.851,
    (SPACE, Encoding()): 0.758,
}

Scores = dict[tuple[str, Encoding], Floats]  # for each world, a row of the direct and the indirect score


def score_worlds(worlds: Iterable[Sequence[str]], encodings: Sequence[Encoding]) -> Scores:
    """Score every model under each encoding."""
    by_settings = defaultdict(list)
    for encoding in dict.fromkeys(encodings):  # at window 1 both window weights make one graph
        alike = encoding._replace(window_weight="flat") if encoding.window == 1 else encoding
        by_settings[alike[:-1]].append(encoding)
    scores = defaultdict(list)
    for sentences in worlds:
        task = preference_task(sentences)
        for values, group in by_settings.items():
            settings: dict[str, Any] = dict(zip(Encoding._fields, values, strict=False))
            with Memory(":memory:", graph="cooccurrence", workers=1, **settings) as memory:
                memory.add("\n".join(sentences), format="tokens")
                for encoding in group:
                    for model, relatedness in models(memory, task, encoding.weights):
                        scores[model, encoding].append(task.score(relatedness))
    return {key: np.array(rows) for key, rows in scores.items()}


def models(memory: Memory, task: Task, weights: Any) -> Iterator[tuple[str, Floats]]:
    """Each model's relatedness from every verb to every noun."""
    results = memory.score(
        product(task.verbs, task.nouns), measure="activation", extra_steps=0, weights=weights
    )
    yield GRAPH, np.array([result.score for result in results]).reshape(task.counts.shape)

    sparse, labels = memory.to_scipy(weights=weights)
    matrix = sparse.toarray()
    if weights == "log":
        matrix /= np.maximum(matrix.sum(axis=1, keepdims=True), 1e-300)
    verbs, nouns = ([labels.index(word) for word in words] for words in (task.verbs, task.nouns))
    yield SPACE, matrix[np.ix_(verbs, nouns)]
    for name, vectors in (("space", matrix), ("SVD space", np.linalg.svd(matrix)[0][:, :3])):
        yield f"distance {name}", 1 / (1 + cdist(vectors[verbs], vectors[nouns]))
        for metric, rows in (
            ("cosine", vectors),
            ("correlation", vectors - vectors.mean(axis=1, keepdims=True)),
        ):
            yield f"{metric} {name}", unit_rows(rows[verbs]) @ unit_rows(rows[nouns]).T


def read_worlds(folder: Path) -> list[list[str]]:
    """The corpora that the authors' program made."""
    if not (paths := sorted(folder.glob("world_*.txt.xz"))):
        raise InputError(f"{folder} has no world_*.txt.xz")
    return [lzma.decompress(path.read_bytes()).decode().splitlines() for path in paths]


def run(report: Report, given: Path | None = None) -> None:
    worlds = {"our worlds": [simulate(seed) for seed in report.seeds(10)]}
    if given:
        worlds["the authors' worlds"] = read_worlds(given)[: 1 if report.quick else None]
    named = [encoding for _, encoding in PUBLISHED]
    found = [score_worlds(own, named) for own in worlds.values()]
    report.table(
        "Table 3.6: indirect items",
        ["Model", "Encoding", "Published", *(f"{len(own)} of {name}" for name, own in worlds.items())],
        [
            [*key, f"{published:.3f}", *(mean_sd(scores[key][:, 1].tolist(), 3) for scores in found)]
            for key, published in PUBLISHED.items()
        ],
    )
    changes = [Encoding()._replace(**{name: value}) for name, values in LEVELS.items() for value in values]
    grid = changes if report.quick else [Encoding(*values) for values in product(*LEVELS.values())]
    some = worlds["our worlds"][: len(report.seeds(5))]
    means = {key: rows.mean(axis=0) for key, rows in score_worlds(some, grid).items()}
    _report_grid(report, means, f"{len(set(grid))} encodings on {len(some)} of our worlds")


def _report_grid(report: Report, means: dict[tuple[str, Encoding], Floats], scope: str) -> None:
    families: dict[str, dict[Encoding, Floats]] = defaultdict(dict)
    for (model, encoding), mean in means.items():
        families[model][encoding] = mean
    rows = []
    for model, own in families.items():
        best = max(own, key=lambda encoding: round(own[encoding][1], 6))
        rows.append([model, np.mean([mean[1] for mean in own.values()]), own[best][1], own[best][0], best])
    report.table(
        f"The grid: {scope}", ["Model", "Mean indirect", "Best indirect", "Its direct", "Its encoding"], rows
    )

    def effect(model: str, name: str, value: Any) -> list[float]:
        alone = families[model][Encoding()._replace(**{name: value})][1]
        return [
            alone,
            np.mean([mean[1] for key, mean in families[model].items() if getattr(key, name) == value]),
        ]

    report.table(
        "Each option on indirect items: alone, with the others at their defaults, and as a mean over the grid",
        ["Option", "Graph, alone", "Graph, mean", "Space, alone", "Space, mean"],
        [
            [f"{name}={value}", *effect(GRAPH, name, value), *effect(SPACE, name, value)]
            for name, values in LEVELS.items()
            for value in values
        ],
    )
    with report.plot("chapter3", "Every encoding's score, by model", 2) as axes:
        for column, (panel, title) in enumerate(zip(axes, ("Direct items", "Indirect items"), strict=True)):
            for place, (model, own) in enumerate(families.items()):
                scores = [mean[column] for mean in own.values()]
                heights = place + np.linspace(-0.25, 0.25, len(scores))
                panel.scatter(scores, heights, 6, "C1" if model == GRAPH else "C0", alpha=0.5, linewidths=0)
            panel.set(title=title, xlabel="Spearman correlation", xlim=(-1.03, 1.03))
            panel.set_yticks(range(len(families)), list(families))
        axes[0].invert_yaxis()
