"""Time every door on a small corpus, a tenth of the large one and all of it, and print the tables."""

import argparse
import lzma
import os
import random
import shutil
import tempfile
from pathlib import Path

from benchmarks import doors, features, ingest, library, markup
from benchmarks.timing import command, duration, heading, rated_pairs, row, spread, timed
from distgraph import Memory
from tests.neo4j_server import PASSWORD, Server, running
from tests.support import shared

SIZES = {"small": 200, "tenth": 10, "whole": 1}  # one paragraph in so many
PARTS = ("ingest", "markup", "command", "http", "library", "features", "neo4j", "import")


def write_corpus(folder, every):
    folder.mkdir()
    for path in shared("corpus").iterdir():
        with lzma.open(path, "rt", encoding="utf-8") as file:
            (folder / path.stem).write_text("\n\n".join(file.read().split("\n\n")[::every]), encoding="utf-8")


def on_neo4j(scratch, pairs, stock):
    """The main jobs again, on a server that shares the same cores."""
    os.environ.update(NEO4J_PASSWORD=PASSWORD)
    with running(scratch / "neo4j", heap="4g", page_cache="4g", brief=False) as server:
        ours = timed(command, "ingest", scratch / "text", "--db", server.uri)
        row("Neo4j: raw text to a queryable memory", duration(ours), ingest.beside_stock(ours, stock))
        seconds = [timed(command, "relatedness", *pair, "--db", server.uri) for pair in pairs[:3]]
        row("Neo4j: `distgraph relatedness`, a new process", duration(sorted(seconds)[1]))
        for pull in (False, True):
            with Memory(server.uri, pull=pull) as memory:
                seconds = [timed(memory.relatedness, *pair, measure="activation") for pair in pairs[:200]]
                row(f"Neo4j: one MEN pair, `activation`{', `--pull`' * pull}", spread(seconds[50:]))
        with Memory(server.uri) as memory:
            library.writes(memory, "Neo4j: ")


def by_import(scratch, pairs, stock):
    """The first load again, through a file and Neo4j's bulk importer. Starting the server is not counted."""
    os.environ.update(NEO4J_PASSWORD=PASSWORD)
    server = Server(scratch / "imported", heap="4g", page_cache="4g", brief=False)
    steps = {
        "ingest": timed(command, "ingest", scratch / "text", "--db", scratch / "first.db"),
        "files": timed(command, "copy", scratch / "first.db", scratch / "import", "--for-import"),
        "importer": timed(server.load, scratch / "import"),
    }
    try:
        server.start()
        steps["indexes and first query"] = timed(command, "relatedness", *pairs[0], "--db", server.uri)
        ours, each = sum(steps.values()), ", ".join(f"{name} {duration(own)}" for name, own in steps.items())
        row("Neo4j: the same by the importer", f"{duration(ours)}: {each}", ingest.beside_stock(ours, stock))
        features.measure(server.uri, "Neo4j")
    finally:
        server.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the memories here, for runs without ingest"
    )
    arguments = parser.parse_args()
    with Memory(":memory:") as memory:  # compile first; that cost has a row of its own
        memory.add_trees(["(a b)"])
        memory.related("a")
    for size in arguments.sizes:
        heading(size)
        with tempfile.TemporaryDirectory() as scratch:
            db = (arguments.keep or Path(scratch)) / f"{size}.db"
            write_corpus(Path(scratch, "text"), SIZES[size])
            if {"ingest", "neo4j", "import"} & {*arguments.parts}:
                stock = ingest.stock_seconds(Path(scratch, "text"))
            if "ingest" in arguments.parts:
                db.unlink(missing_ok=True)
                ingest.measure(Path(scratch, "text"), db, stock)
            if "markup" in arguments.parts:
                markup.measure(Path(scratch, "text"), Path(scratch))
            with Memory(db) as memory:
                pairs = [pair[:2] for pair in rated_pairs(memory, "men")]
            random.Random(0).shuffle(pairs)
            if "command" in arguments.parts:
                doors.command_line(db, pairs[0])
            for part in sorted({"http", "library"} & {*arguments.parts}):  # these write, so each gets a copy
                copy = Path(scratch, f"{part}.db")
                for path in db.parent.glob(f"{db.name}*"):
                    shutil.copy2(path, str(copy) + path.name.removeprefix(db.name))
                if part == "http":
                    doors.http(copy, pairs)
                else:
                    with Memory(copy) as memory:
                        library.measure(memory)
            if "features" in arguments.parts:
                features.measure(db, "A file")
            if "neo4j" in arguments.parts:
                on_neo4j(Path(scratch), pairs, stock)
            if "import" in arguments.parts:
                by_import(Path(scratch), pairs, stock)


if __name__ == "__main__":
    main()
