"""Clocks, memory meters and the table that the benchmarks print."""

import csv
import subprocess
import time
from contextlib import suppress

import numpy as np
import psutil

from tests.support import DISTGRAPH, shared


def row(work, ours, beside=""):
    print(f"| {work} | {ours} | {beside} |", flush=True)


def heading(title):
    print(f"\n## {title}\n\n| Work | distgraph | Beside |\n|---|---|---|", flush=True)


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def timed(work, *args, **options):
    start = time.perf_counter()
    work(*args, **options)
    return time.perf_counter() - start


def spread(seconds):
    return f"median {duration(np.median(seconds))}, p99 {duration(np.percentile(seconds, 99))}"


def command(*args, **options):
    subprocess.run(
        [*DISTGRAPH, *map(str, args)],
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **options,
    )


def resident(process):
    """Resident bytes of a process and its children, mapped files included."""
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += member.memory_info().rss
    return total


def private(process):
    """The same without mapped files, whose pages the system takes back when it needs them. This needs Linux."""
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += (own := member.memory_info()).rss - own.shared
    return total


def watched(arguments, meter=resident):
    """Run a program. Returns its seconds, and the most memory that it and its children held."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            peak = max(peak, meter(process))
            time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, peak


def rated_pairs(memory, name):
    """The (source, target, rating) rows of a file of word ratings whose words the memory knows."""
    with shared("ratings", "words", f"{name}.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    known = set(memory._followers.graph.catch_up().state.lexicon.vocabulary)
    return [
        (r["source"], r["target"], float(r["score"])) for r in rows if {r["source"], r["target"]} <= known
    ]
