"""Writes must not slow down as one word gathers edges: 20,000 trees `(eat foodN)`, in batches of 1,000.

python -m benchmarks.hub
"""

import os
import tempfile
from statistics import median

from benchmarks.timing import duration, timed
from distgraph import Memory
from tests.neo4j_server import PASSWORD, running


def batches(db, **options):
    def learn(memory, start):
        memory.add_trees([f"(eat food{number})" for number in range(start, start + 1000)])
        assert memory.relatedness("eat", f"food{start}").source_count == start + 1000

    with Memory(db, **options) as memory:
        return [timed(learn, memory, start) for start in range(0, 20_000, 1000)]


def report(store, seconds):
    early, last = median(seconds[1:4]), seconds[-1]
    print(f"{store}: an early batch {duration(early)}, the last {duration(last)} ({last / early:.1f}×)")


if __name__ == "__main__":
    batches(":memory:")
    report("SQLite", batches(":memory:"))
    os.environ["NEO4J_PASSWORD"] = PASSWORD
    with running(tempfile.mkdtemp()) as server:
        batches(server.uri, name="warming")
        report("Neo4j", batches(server.uri))
