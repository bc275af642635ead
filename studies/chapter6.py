"""Chapter 6: other models on chapter 5's test. L and G are learning and generalising a 2- or 3-way dependency."""

from collections.abc import Mapping, Sequence

import numpy as np

from studies.hal import compositions, word_vectors
from studies.instruments import Table, accuracy, corpus, ctn, lon
from studies.report import Report, mean_sd

CONDITIONS = {"L2": "1a", "L3": "2a", "G2": "1b", "G3": "2b"}
ABLATIONS = {"no G3 phrases": ["2b"], "no G2 phrases": ["1b"], "no G2 or G3 phrases": ["1b", "2b"]}
PUBLISHED: dict[str, tuple[float | None, ...]] = {  # tables 6.2 to 6.7
    "HAL, addition": (0.27, 0.25, None, None),
    "HAL, multiplication": (0.29, 0.23, None, None),
    "HAL, relation": (0.86, 1.0, 0.47, 1.0),
    "HAL, relation, 32 dimensions": (0.95, 0.64, None, None),
    "HAL, relation, no `with`": (None, None, None, None),
    "LON, window 1, no `with`": (0.51, 0.49, 0.51, 0.47),
    "LON, window 2, no `with`": (1.0, 1.0, None, None),
    **{f"CTN, {ablation}": (None, None, 1.0, 1.0) for ablation in ABLATIONS},
    "SRN": (0.93, 0.91, 0.42, 0.28),
    "SRN, reversed": (None, None, 0.55, 0.47),
    "LSTM": (0.83, 0.84, 0.46, 0.26),
    "LSTM, reversed": (None, None, 0.67, 0.57),
    "GPT-2": (1.0, 1.0, 0.98, 0.87),
    "GPT-2, reversed": (1.0, 1.0, 1.0, 0.91),
    "GPT-2, reversed, no G3 phrases": (None, None, 1.0, 0.70),
    "GPT-2, reversed, no G2 phrases": (None, None, 1.0, 0.97),
    "GPT-2, reversed, no G2 or G3 phrases": (None, None, 1.0, 1.0),
}


def run_counting(report: Report) -> None:
    blocks = 40 if report.quick else 400

    def models(seed: int) -> dict[str, Table]:
        sentences = corpus(seed, blocks)
        vectors = word_vectors(sentences)
        return {
            **{f"HAL, {composition}": table for composition, table in compositions(vectors).items()},
            "HAL, relation, 32 dimensions": compositions(vectors, 32)["relation"],
            "HAL, relation, no `with`": compositions(word_vectors(sentences, preposition=False))["relation"],
            **{f"LON, window {size}, no `with`": lon(sentences, size, preposition=False) for size in (1, 2)},
            **{f"CTN, {name}": ctn(corpus(seed, blocks, without)) for name, without in ABLATIONS.items()},
        }

    _compare(report, "chapter6", [models(seed) for seed in report.seeds(10)])


def run_neural(report: Report) -> None:
    from studies.neural import STEPS, train

    def models(seed: int) -> dict[str, Table]:
        steps = 20 if report.quick else STEPS
        tables = {
            model + ", reversed" * reverse: train(model, corpus(seed), seed, reverse, steps)
            for model in ("SRN", "LSTM", "GPT-2")
            for reverse in (False, True)
        }
        for name, without in ABLATIONS.items():
            tables[f"GPT-2, reversed, {name}"] = train(
                "GPT-2", corpus(seed, without=without), seed, True, steps
            )
        return tables

    _compare(report, "neural", [models(seed) for seed in report.seeds(8)])


def _compare(report: Report, name: str, by_seed: Sequence[Mapping[str, Table]]) -> None:
    """Put each model's accuracy beside the published one."""
    found = {
        model: np.array(
            [[accuracy(tables[model])[key] for key in CONDITIONS.values()] for tables in by_seed]
        ).T
        for model in by_seed[0]
    }
    rows = []
    for model, ours in found.items():
        published = ["" if value is None else f" / *{value:.2f}*" for value in PUBLISHED[model]]
        rows.append([model, *(mean_sd(own) + text for own, text in zip(ours, published, strict=True))])
    report.table(f"Accuracy over {len(by_seed)} seeds: ours (sd) / *published*", ["Model", *CONDITIONS], rows)
    with report.plot(name, "Each seed's accuracy, and the published mean", len(CONDITIONS)) as axes:
        for column, (panel, condition) in enumerate(zip(axes, CONDITIONS, strict=True)):
            seeds = np.array([ours[column] for ours in found.values()])
            panel.barh(
                [model.replace("`", "'") for model in found],
                seeds.mean(axis=1),
                color="#bcd6ea",
                label="ours, mean",
            )
            panel.plot(
                seeds.ravel(), np.arange(len(seeds)).repeat(len(by_seed)), "C0.", label="ours, each seed"
            )
            means = np.array([PUBLISHED[model][column] for model in found], float)
            panel.plot(means, range(len(found)), "kD", fillstyle="none", label="published")
            panel.set(title=condition, xlim=(-0.05, 1.08))
        axes[0].invert_yaxis()
