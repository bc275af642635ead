"""Building and editing the arrays of large memories.

python -m benchmarks.scale 1 10 100        # millions of generated words, which follow Zipf's law
python -m benchmarks.scale corpus.db       # a copy of a memory of real text
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import command, duration, heading, private, row, spread, timed, watched
from distgraph import Memory, tree_document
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


def held(arguments):
    seconds, peak = watched([*DISTGRAPH, *arguments], private)
    return f"{duration(seconds)}, {peak / 1e9:.2f} GB of private memory"


def queries(db, draw):
    """Of the 100th to the 1,000th commonest words."""
    with Memory(db) as memory:
        stats, words = memory.stats(), [known.word for known in memory.words(limit=1000)][100:]
        pairs = draw.choice(words, (500, 2)).tolist()
        row("Words kept, and edges", f"{stats.tokens:,} and {stats.edges:,}")
        sizes = (path.stat().st_size / stats.tokens for path in (db, Path(f"{db}-arrays")))
        row("Bytes a word", "store {:.1f}, saved arrays {:.1f}".format(*sizes))
        for measure in ("activation", "association"):
            memory.score(pairs, measure=measure)
            row(
                f"One pair, `{measure}`",
                spread([timed(memory.relatedness, *p, measure=measure) for p in pairs]),
            )
            seconds = [timed(memory.related, source, measure=measure) for source, _ in pairs[:22]]
            row(f"`related` by `{measure}`", spread(seconds[1:]))


def edits(db, line):
    """Each step in a new process. The documents that are edited are in the saved arrays."""
    plain, edited = [], []
    for number in range(4):
        plain.append(timed(command, "relatedness", "bread", "knife", "--db", db))
        line.write_text(f"The chef number {number} cut the cake with a spoon.")
        editing = timed(command, "ingest", line, "--id", f"line {number}", "--db", db)
        edited.append(editing + timed(command, "relatedness", "bread", "knife", "--db", db))
    plain, edited = np.median(plain[1:]), np.median(edited[1:])
    row(
        "Edit one line, then query",
        duration(edited),
        f"a plain query: {duration(plain)} ({edited / plain:.1f}×)",
    )


def forgetting(db, draw):
    """In a process that has answered queries, as the one-sentence documents before it mount up."""
    with Memory(db) as memory:
        words, learned = [known.word for known in memory.words(limit=1000) if known.word.isalnum()], 0
        for recent in (1000, 20_000, 60_000):
            drawn = draw.choice(words, (recent - learned, 6)).tolist()
            memory.add_documents(
                [tree_document([_CLAUSE.format(*own)], f"r{n}") for n, own in enumerate(drawn, learned)]
            )
            memory.relatedness(*words[:2]), memory.relatedness(*words[:2], measure="activation")
            seconds = [timed(memory.forget, f"r{n}") for n in range(recent - 31, recent)]
            row(f"Forget one of {recent:,} recent sentences", spread(seconds[1:]))
            learned = recent
        row("Forget an old sentence", spread([timed(memory.forget, f"line {n}") for n in range(4, 20)][1:]))


def measure(source):
    heading(source)
    draw = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        text, db = Path(folder, "zipf.trees"), Path(folder, "scale.db")
        if Path(source).is_file():
            shutil.copyfile(source, db)
        else:
            generate(text, int(float(source) * 1e6), draw)
            row("Trees to a queryable memory", held(["ingest", text, "--db", db]))
            text.unlink()
        with Memory(db) as memory:
            memory._writer.holds_arrays = False
            for number in range(20):
                memory.add(f"The {number} old men sliced the bread of a town with a knife.", f"line {number}")
        Path(f"{db}-arrays").unlink(missing_ok=True)
        row("Build the arrays, then query", held(["relatedness", "bread", "knife", "--db", db]))
        queries(db, draw)
        edits(db, Path(folder, "line.txt"))
        forgetting(db, draw)


if __name__ == "__main__":
    for source in sys.argv[1:] or ("1", "10", "100"):
        measure(source)
