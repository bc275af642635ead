"""Raw text to a queryable memory, beside stock spaCy merely parsing it on the same cores."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.timing import duration, row, watched
from distgraph_ingest.models import fetch_model
from tests.support import DISTGRAPH


def parse_share(folder, index, shares):
    import spacy
    from threadpoolctl import threadpool_limits

    paragraphs = [text for path in sorted(Path(folder).iterdir()) for text in path.read_text().split("\n\n")]
    with threadpool_limits(1):
        nlp = spacy.load(fetch_model(), exclude=["ner"])
        return sum(map(len, nlp.pipe(paragraphs[index::shares])))


def stock(folder):
    """A process a core, each with its own share. That is faster than `n_process`, which sends every Doc back."""
    cores = os.cpu_count()
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        return sum(pool.map(parse_share, [folder] * cores, range(cores), [cores] * cores))


def beside_stock(ours, theirs):
    return f"stock spaCy, parsing only: {duration(theirs)} ({theirs / ours:.2f}×)"


def stock_seconds(folder):
    return watched([sys.executable, "-m", "benchmarks.ingest", folder])[0]


def measure(folder, db, theirs):
    ours, peak = watched([*DISTGRAPH, "ingest", folder, "--db", db])
    row(
        "Raw text to a queryable memory",
        f"{duration(ours)}, {peak / 1e9:.2f} GB in all",
        beside_stock(ours, theirs),
    )
    sizes = [path.stat().st_size / 1e6 if path.exists() else 0 for path in (Path(db), Path(f"{db}-arrays"))]
    row("On disk", "store {:.1f} MB, saved arrays {:.1f} MB".format(*sizes))


if __name__ == "__main__":
    print(stock(sys.argv[1]), "tokens")
