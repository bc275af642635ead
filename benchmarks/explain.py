"""Time explanations, the explorer's other requests, and export, on a memory that is already built.

    python -m benchmarks.explain DB PAIRS... [--pairs N] [--export]

The pairs are sampled from tables with `source` and `target` columns. Times are CPU time, once all is loaded.
"""

import argparse
import math
import os
import random
import time
from functools import partial

import numpy as np

from distgraph import Memory
from distgraph.tabular.scoring import row_pair
from distgraph_ingest.reading.pairs import read_pairs

HUBS = 5  # the commonest words


def milliseconds(work):
    start = time.process_time()
    result = work()
    return 1000 * (time.process_time() - start), result


def report(name, jobs):
    jobs[0]()
    times, results = zip(*map(milliseconds, jobs), strict=True)
    median, p95, worst = np.percentile(times, [50, 95, 100])
    print(
        f"{name:38} {len(jobs):5,} calls  median {median:6.1f} ms  p95 {p95:6.1f} ms  worst {worst:7.1f} ms"
    )
    return results


def explanations(memory, name, pairs, measure):
    jobs = [
        partial(memory.explain, source, target, measure=measure, role=role) for source, target, role in pairs
    ]
    scored = [result for result in report(f"explain, {measure}, {name}", jobs) if result.score]
    for result in scored:
        whole = math.fsum(part.contribution for part in result.parts) + result.remainder
        assert math.isclose(whole, result.score, rel_tol=1e-9), result
    parts = [part for result in scored for part in result.parts]
    quoted = sum(bool(part.sentences) for part in parts)
    covered = np.median([1 - result.remainder / result.score for result in scored])
    print(
        f"{'':38} {quoted:,} of {len(parts):,} parts have sentences; the median explanation covers {covered:.0%}"
    )


def exports(memory):
    for format in ("csv", "graphml"):
        with open(os.devnull, "w", encoding="utf-8") as file:  # noqa: PTH123
            memory.export(file, format, around=[memory.words()[0].word], radius=0)
            elapsed, _ = milliseconds(partial(memory.export, file, format))
        print(f"export, {format:30} {elapsed / 1000:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("db")
    parser.add_argument("tables", nargs="+", metavar="PAIRS")
    parser.add_argument("--pairs", type=int, default=1000, metavar="N", help="how many to sample")
    parser.add_argument("--measures", nargs="*", default=["activation", "association"])
    parser.add_argument("--export", action="store_true", help="also export the whole graph")
    arguments = parser.parse_args()
    rows = [
        row_pair(table, row) for table in map(read_pairs, map(str, arguments.tables)) for row in table.filled
    ]
    rows = random.Random(0).sample(rows, min(arguments.pairs, len(rows)))
    with Memory(arguments.db, read_only=True) as memory:
        common = [known.word for known in memory.words("", 1000)]
        hubs = common[:HUBS]
        between = [(a, b, None) for a in hubs for b in (*hubs, common[-1]) if a != b]
        for measure in arguments.measures:
            pairs = [
                (source, target, role if measure == "association" else None) for source, target, role in rows
            ]
            explanations(memory, "sampled", [(*pair, role or None) for *pair, role in pairs], measure)
            explanations(memory, "hubs", between, measure)
        report(
            "neighbourhood, sampled",
            [partial(memory.neighbourhood, word) for word in common[::10]],
        )
        report("neighbourhood, hubs", [partial(memory.neighbourhood, hub) for hub in hubs])
        report("completion", [partial(memory.words, source[:2]) for source, _, _ in rows])
        if arguments.export:
            exports(memory)


if __name__ == "__main__":
    main()
