"""Chapter 5: the constituent tree network (CTN) against the linear order network (LON), experiments 1a to 4."""

from collections.abc import Callable
from functools import partial

import numpy as np

from studies.instruments import Sentence, Table, ctn, lon, over_seeds
from studies.report import Report

COLUMNS = ("1a", "1b", "2a", "2b and 3, rank 1", "3, rank 2", "4, rank 1", "4, rank 2")
PUBLISHED = {  # tables 5.2 and 5.3; the latter gives the LON 0.50 for rank 1 of experiment 3
    "CTN": [1.0] * 7,
    "LON, window 1, no `with`": [0.51, 0.51, 0.49, 0.47, 0.51, 0.53, 0.53],
}


def experiments(model: Callable[[list[Sentence]], Table], seeds: range, quick: bool) -> list[float]:
    """Mean accuracies, in the order of `COLUMNS`. Experiment 4 never shows a model the phrases of 2b."""
    base, novel = over_seeds(model, seeds, quick), over_seeds(model, seeds, quick, without=["2b"])
    found = [*(base[name] for name in ("1a", "1b", "2a", "2b", "rank 2")), novel["2b"], novel["rank 2"]]
    return [float(np.mean(own)) for own in found]


def run(report: Report) -> None:
    seeds, found = report.seeds(30), {}
    models: dict[str, Callable[..., Table]] = {"CTN": ctn}
    models |= {f"LON, window {size}": partial(lon, window=size) for size in (1, 2, 3)}
    for name, model in models.items():
        for preposition in (True, False):
            label = name if preposition else f"{name}, no `with`"
            found[label] = experiments(partial(model, preposition=preposition), seeds, report.quick)
    rows: list[list[object]] = []
    for label, ours in found.items():
        rows.append([label, *ours])
        if label in PUBLISHED:
            rows.append(["*published*", *(f"*{value:.2f}*" for value in PUBLISHED[label])])
    report.table(f"Tables 5.2 and 5.3: accuracy over {len(seeds)} seeds", ["Model", *COLUMNS], rows)
    with report.plot("chapter5", "Accuracy in experiment 2b", height=2.8) as (panel,):
        panel.barh(
            [label.replace("`", "'") for label in found], [ours[3] for ours in found.values()], label="ours"
        )
        places = [list(found).index(label) for label in PUBLISHED]
        panel.plot([own[3] for own in PUBLISHED.values()], places, "kD", label="published")
        panel.set(xlabel="Accuracy in experiment 2b")
        panel.invert_yaxis()
