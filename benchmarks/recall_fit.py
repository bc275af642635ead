"""Choose the constants of `recall`, judge them on collections left out of the fit, and say what each step is worth.

    python -m benchmarks.recall_fit [--draws 400]

Each draw scales every constant of START by chance, and is scored on every collection. A fit is the mean of the best
tenth of the draws. For each collection, the best are picked by the other collections alone.
`distgraph/recall/weights.py` holds a fit to all of them. It takes about ten minutes on two cores.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.questions import COLLECTIONS, table_head, table_row
from distgraph.recall.answering import ranked
from distgraph.recall.matching import Matcher
from distgraph.recall.question import read_question
from distgraph.recall.weights import WEIGHTS, Weights

# Round numbers, set while the method was worked out with all the collections in view.
START = Weights(
    *(1.8, 0.7, 5.0),
    *(0.8, 0.55, 0.35),
    *(0.12, 1.2, 0.6, 0.5, 1.5),
    0.7,
    *(0.3, 0.25),
    *(0.5, 0.4, 0.2, 0.6, 0.75),
    *(0.5, 2.5, 0.7, 0.9, 0.9, 0.5),
)
UNBOUNDED = (
    "saturation",
    "brief",
    "subject",
    "speaker",
    "date",
    "hop",
    "news",
)  # the others are shares
SPREAD = 0.5  # of the log of a constant, or of a share's odds
WITHOUT = {  # each step, and the constants that are 0 without it
    "Brief passages count less": ["brief"],
    "Words borrowed from neighbours": ["answer", "before", "beside"],
    "Pairs and links": ["pair"],
    "A named subject": ["subject", "standing"],
    "A named speaker": ["speaker"],
    "A named date": ["date"],
    "Like passages pool": ["likeness"],
    "Hops": ["hop", "news"],
    "Hops favour what is still sought": ["news"],
    "Names with no capitals": ["plain"],
    "A second hop": ["further"],
}


@cache
def prepared(part):
    memory = part.memory()
    index, ids = (
        memory._followers.index.catch_up().state,
        {record.key: record.header.id for record in memory._store.records()},
    )
    questions = [read_question(row["question"], index, memory._parser) for row in part.rows("questions")]
    return index, [ids[key] for key in index.passages.keys.tolist()], questions


def answers(part, limit, weights):
    index, ids, questions = prepared(part)
    return [
        [
            ids[found.passage]
            for found in ranked(Matcher(index, question, index.passages.is_live, weights), limit)
        ]
        for question in questions
    ]


def figures(weights):
    with threadpool_limits(1):
        return [
            each.judge([answers(part, each.limit, weights) for part in each.parts])
            for each in COLLECTIONS.values()
        ]


def moved(steps):
    """START, with each constant moved by so much on a scale of logs or of log odds."""
    values = {}
    for (name, value), step in zip(START._asdict().items(), np.exp(steps).tolist(), strict=True):
        values[name] = round(
            value * step if name in UNBOUNDED else value * step / (value * step + 1 - value), 2
        )
    return Weights(**values)


def fitted(draws, scores, without=None):
    """Each family of collections counts the same."""
    families = np.array([each.family for each in COLLECTIONS.values()])
    means = [scores[:, families == family].mean(axis=1) for family in sorted(set(families) - {without})]
    return moved(draws[np.argsort(-np.sum(means, axis=0))[: max(len(draws) // 10, 1)]].mean(axis=0))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--draws", type=int, default=400, help="with 0, only say what each step is worth")
    arguments = parser.parse_args()
    shipped = np.array(figures(WEIGHTS))  # which also makes the memories, before two processes could
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        if arguments.draws:
            draws = np.random.default_rng(0).normal(0, SPREAD, (arguments.draws, len(START)))
            scores = np.array(list(pool.map(figures, map(moved, draws))))
            families = sorted({each.family for each in COLLECTIONS.values()})
            folds = dict(
                zip(
                    families,
                    pool.map(figures, [fitted(draws, scores, each) for each in families]),
                    strict=True,
                )
            )
            table_head("Constants")
            table_row(
                "fitted to the others",
                [folds[each.family][at] for at, each in enumerate(COLLECTIONS.values())],
            )
            table_row("fitted to all", figures(best := fitted(draws, scores)))
            table_row("as shipped", shipped)
            print(f"\n{best}")
        table_head("What a step adds")
        changed = pool.map(
            figures, [WEIGHTS._replace(**dict.fromkeys(names, 0.0)) for names in WITHOUT.values()]
        )
        for name, own in zip(WITHOUT, changed, strict=True):
            table_row(name, shipped - own, "+")


if __name__ == "__main__":
    main()
