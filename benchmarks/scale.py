"""Growth far past the corpus, on generated trees whose words follow Zipf's law.

python -m benchmarks.scale [MILLIONS_OF_WORDS...]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import duration, spread, timed, watched
from distgraph import Memory
from tests.support import DISTGRAPH

_PP = "({} ({} {}))"
_CLAUSE = f"({{}} (({{}} {{}}) {_PP}))"
SHAPES = [
    _CLAUSE,
    f"({_CLAUSE} {_CLAUSE})",
    f"(({_PP} {_CLAUSE}) ({_PP} ({{}} {_CLAUSE})))",
]  # 6, 12 and 19 words


def generate(path, words, draw):
    """The vocabulary grows with the root of the text, as that of English does."""
    ranks = np.arange(1, int(47 * words**0.5))
    names, shares = np.array([f"w{rank}" for rank in ranks], object), 1 / (ranks + 2.7)
    sizes = [shape.count("{}") for shape in SHAPES]
    with path.open("w") as file:
        for _ in range(words // (sum(sizes) * 1000)):
            for shape, size in zip(SHAPES, sizes, strict=True):
                drawn = draw.choice(names, (1000, size), p=shares / shares.sum())
                file.writelines(shape.format(*tree) + "\n" for tree in drawn.tolist())


def measure(millions):
    draw = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        text, db = Path(folder, "zipf.trees"), Path(folder, "zipf.db")
        generate(text, int(millions * 1e6), draw)
        seconds, peak = watched([*DISTGRAPH, "ingest", text, "--db", db])
        with Memory(db) as memory:
            stats = memory.stats()
            pairs = [(f"w{a}", f"w{b}") for a, b in draw.integers(100, 10_000, (500, 2))]
            times = []
            for measure in ("activation", "association"):
                memory.score(pairs, measure=measure)
                times.append(spread([timed(memory.relatedness, *pair, measure=measure) for pair in pairs]))
            related = np.median([timed(memory.related, source) for source, _ in pairs[:21]])
        stored, saved = (path.stat().st_size / stats.tokens for path in (db, Path(f"{db}-arrays")))
    cells = [
        f"{stats.tokens:,}",
        f"{stats.edges:,}",
        duration(seconds),
        f"{peak / 1e9:.1f} GB",
        f"{stored:.0f} + {saved:.0f}",
    ]
    print("|", " | ".join([*cells, *times, duration(related)]), "|", flush=True)


if __name__ == "__main__":
    print(
        "| Words | Edges | Ingest | Memory | Bytes a word, store + arrays | `activation` | `association` | `related` |"
    )
    print("|---" * 8 + "|")
    for size in sys.argv[1:] or (0.47, 4.7, 47):
        measure(float(size))
