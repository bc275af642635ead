"""Time building chapter 5's CTN and scoring its 96 test phrases against 32 instruments.

    python -m benchmarks.chapter5 [--blocks N] [--runs N] [--profile]

Each run starts from the corpus as bracketed text, and writes a new memory file. The first run, which loads the
compiled kernels, is left out. The authors' program takes 17.5 s; the target is 0.2 s.
"""

import argparse
import cProfile
import pstats
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from distgraph import Memory
from studies.instruments import INSTRUMENTS, ITEMS, accuracy, corpus

PAIRS = [(f"({item.verb} {item.patient})", instrument) for item in ITEMS for instrument in INSTRUMENTS]


def run(trees):
    """Wall and CPU seconds to build, and to score."""
    with TemporaryDirectory() as folder:
        marks = [(time.perf_counter(), time.process_time())]
        with Memory(Path(folder, "chapter5.db")) as memory:
            memory.add_trees(trees)
            marks.append((time.perf_counter(), time.process_time()))
            results = memory.score(PAIRS, measure="activation")
            marks.append((time.perf_counter(), time.process_time()))
    scores = [result.score for result in results]
    found = accuracy([scores[at : at + len(INSTRUMENTS)] for at in range(0, len(scores), len(INSTRUMENTS))])
    if set(found.values()) != {1}:
        raise SystemExit(f"the scores are wrong: accuracy {found}")
    return {
        name: [marks[end][clock] - marks[start][clock] for clock in (0, 1)]
        for name, start, end in (("build", 0, 1), ("score", 1, 2), ("both", 0, 2))
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--blocks", type=int, default=400, help="400 gives the dissertation's 26,176 sentences"
    )
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--profile", action="store_true", help="also show where one run's time goes")
    arguments = parser.parse_args()
    trees = [sentence.tree() for sentence in corpus(0, arguments.blocks)]
    _, *runs = (run(trees) for _ in range(arguments.runs + 1))
    print(f"{len(trees):,} trees, {len(PAIRS):,} pairs; median of {len(runs)} runs")
    for name in runs[0]:
        wall, cpu = (median(times[name][clock] for times in runs) for clock in (0, 1))
        print(f"{name}  {wall:.3f} s  ({cpu:.3f} s of CPU)")
    if arguments.profile:
        with cProfile.Profile() as profile:
            run(trees)
        pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(60)


if __name__ == "__main__":
    main()
