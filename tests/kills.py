"""Kill an ingest at random moments. Each time, only whole documents may count, and a rerun must finish the job.

python -m tests.kills --times 200 [--db neo4j://localhost:7687]
"""

import argparse
import math
import multiprocessing
import random
import tempfile
import time
import uuid
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from distgraph import Memory, text_document
from distgraph_ingest.running import pipeline
from tests.support import A, B, C

PAIRS = [("w1", "w2"), ("(w3 w4)", "w5"), ("bread", "knife"), ("old", "w1")]
OLD = text_document("(old w1)\n(old w2)", "trees-1", "trees")  # the ingest replaces this one


def corpus():
    """Small documents that share a commit, and large ones that go in as parts."""
    draw = random.Random(0)
    documents = [text_document(f"{A} {B}", "prose-0")]
    for number, size in enumerate([40, 12_000, 300, 300, 9_000, 40]):
        trees = ("(w{} (w{} w{}))".format(*draw.choices(range(12), k=3)) for _ in range(size))
        documents.append(text_document("\n".join(trees), f"trees-{number}", "trees"))
    return [*documents, text_document(C, "prose-1")]


def state(memory):
    return memory.stats(), [(result.score, result.source_count) for result in memory.score(PAIRS)]


def ingest(place, started):
    """In the process that gets killed."""
    documents = corpus()
    with Memory(**place, workers=1) as memory:
        memory.documents()
        started.set()
        memory.add_documents(iter(documents))
        started.clear()


def run_until_killed(place, seconds):
    """Returns how long the ingest took if it ended before it could be killed, and otherwise None."""
    with Memory(**place) as memory:
        memory.add_documents([OLD])
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["neo4j", "tests.warm"])
    started = context.Event()
    process = context.Process(target=ingest, args=(place, started))
    process.start()
    assert started.wait(300)
    start = time.monotonic()
    while started.is_set() and time.monotonic() - start < seconds:
        time.sleep(0.001)
    took = None if started.is_set() else time.monotonic() - start
    process.kill()
    process.join()
    return took


def await_last_commit(memory):
    """A server goes on with a commit that a dead client had sent. That holds the writers' lock, so we take it."""
    if memory.browser_link():
        memory._store.connection.run("MATCH (m:DistgraphMemory {memory: $memory}) SET m.format = m.format")


def kill_and_rerun(new_place, times, seed=0):
    """Returns how often each number of documents had been finished at the kill."""
    documents = corpus()
    with Memory(":memory:") as clean:
        clean.add_documents(documents)
        final, whole = state(clean), clean.documents()
    duration, draw, finished = run_until_killed(new_place(), 300), random.Random(seed), Counter()
    while finished.total() < times:
        if took := run_until_killed(place := new_place(), draw.uniform(0, 1.1 * duration)):
            duration = took  # a server gets faster as it warms up
            continue
        with Memory(**place, workers=1) as memory, Memory(":memory:") as expected:
            await_last_commit(memory)
            done = {document.id for document in memory.documents() if document in whole}
            expected.add_documents([OLD, *(document for document in documents if document.id in done)])
            assert memory.documents() == expected.documents(), (memory.documents(), done)
            assert state(memory) == state(expected), (state(memory), state(expected))

            with patch.object(pipeline, "analyse_pieces", wraps=pipeline.analyse_pieces) as analysing:
                memory.add_documents(documents)
            analysed = {piece.origin for call in analysing.call_args_list for piece in call.args[0]}
            assert analysed == {document.origin for document in documents if document.id not in done}
            assert state(memory) == final
            if "name" in place:  # these answers come from the nodes and edges themselves
                with Memory(**place, pull=True) as pulling:
                    for pulled, held in zip(pulling.score(PAIRS), memory.score(PAIRS), strict=True):
                        assert (pulled.source_count, pulled.unknown) == (held.source_count, held.unknown)
                        assert math.isclose(pulled.activation or 0, held.activation or 0, rel_tol=1e-9)
            finished[len(done)] += 1
    return finished


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--times", type=int, default=200)
    arguments.add_argument("--db", help="a Neo4j server to litter with memories; by default, temporary files")
    chosen = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:

        def new_place():
            name = f"kills_{uuid.uuid4().hex}"
            return {"db": chosen.db, "name": name} if chosen.db else {"db": Path(folder, name)}

        counts = kill_and_rerun(new_place, chosen.times)
    print(f"{counts.total()} kills passed. Documents finished at the kill: {dict(sorted(counts.items()))}")
