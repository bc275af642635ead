"""Write a memory to Neo4j and read it back, on a server that this script starts.

    distgraph ingest --db corpus.db TEXT...
    python -m benchmarks.neo4j_store write corpus.db FOLDER   # beside a transaction a sentence
    python -m benchmarks.neo4j_store read corpus.db FOLDER    # what `write` left in FOLDER
    python -m benchmarks.neo4j_store heap corpus.db FOLDER    # the largest document in and out, with 1 GB

The trees come from the file, so nothing is parsed. A small file gives a short run.
"""

import argparse
import csv
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import chain, islice
from pathlib import Path

import numpy as np
import psutil

from distgraph import Memory, Settings
from distgraph.stores import open_store
from distgraph.stores.neo4j.counting import Stretch, tally
from distgraph_ingest.document import Streamed
from tests.neo4j_server import PASSWORD, Server
from tests.support import shared

PLAIN = """
UNWIND $edges AS row
MERGE (p:Plain {key: row[0]}) ON CREATE SET p.text = row[1]
MERGE (c:Plain {key: row[2]}) ON CREATE SET c.text = row[3]
MERGE (p)-[e:PLAIN]->(c) SET e.count = coalesce(e.count, 0) + row[4] SET e.weight = log(1 + e.count)"""


class Meter:
    """Reports phrases a second since its last report, by the clock and by the server's CPU time."""

    def __init__(self, server):
        self._process = psutil.Process(server.pid)
        self.phrases, self._since = 0, self._now()

    def report(self, name, phrases):
        count, now = abs(phrases - self.phrases), self._now()
        wall, cpu = now - self._since
        print(
            f"{name:>28}: {count:9,} phrases, {wall:6.1f} s, {count / wall:6,.0f}/s; {count / cpu:6,.0f}/CPU s"
        )
        self.phrases, self._since = phrases, now

    def _now(self):
        return np.array([time.perf_counter(), sum(self._process.cpu_times()[:2])])


def count(store, label):
    return store.connection.run(f"MATCH (n:{label}) RETURN count(n)")[0][0]


def write(server, source, _):
    store = open_store(server.uri)
    store.create(source.head().settings)
    assert not store.count(), "the folder already holds a memory"
    documents = source.records()
    tenth = sum(document.sentences for document in documents) / 10
    whole, meter, sentences = Meter(server), Meter(server), 0

    def watched(parts):
        nonlocal sentences
        for part in parts:
            yield part
            before, sentences = sentences, sentences + sum(passage.size for passage in part)
            if before // tenth < sentences // tenth:
                meter.report(f"to sentence {sentences:,}", count(store, "DistgraphPhrase"))

    for document in documents:
        store.put_streamed(Streamed(document.header, watched(source.passages(document))))
    whole.report("all", count(store, "DistgraphPhrase"))
    passages = chain.from_iterable(source.passages(documents[0]))
    write_plainly(
        server, store, islice((own for each in passages for own in each.sentences() if own.tree), 6000)
    )


def write_plainly(server, store, sentences):
    run = store.connection.run
    run("CREATE CONSTRAINT plain IF NOT EXISTS FOR (n:Plain) REQUIRE n.key IS UNIQUE")
    work, seen = [], set()
    for sentence in sentences:
        words, phrases, edges, *_ = tally([Stretch([sentence.tree])], "plain", Settings())
        nodes = list(zip(words.keys + phrases.keys, words.texts + phrases.texts, strict=True))
        rows = zip(edges.starts, edges.ends, edges.counts.tolist(), strict=True)
        work.append(([(*nodes[start], *nodes[end], times) for start, end, times in rows], phrases.keys))
    meter = Meter(server)
    with store.connection.session() as session:
        for name, half in (("(warming up)", work[::2]), ("a transaction a sentence", work[1::2])):
            for rows, keys in half:
                session.execute_write(
                    lambda transaction, rows: transaction.run(PLAIN, edges=rows).consume(), rows
                )
                seen.update(keys)
            meter.report(name, len(seen))
    run("MATCH (n:Plain) DETACH DELETE n")


def heap(server, source, _):
    store = open_store(server.uri)
    store.create(source.head().settings)
    largest = max(source.records(), key=lambda document: document.sentences)
    meter = Meter(server)
    print(store.put_streamed(Streamed(largest.header, source.passages(largest))))
    meter.report("in", count(store, "DistgraphPhrase"))
    store.forget([largest.header.id])
    meter.report("out", count(store, "DistgraphPhrase"))
    left = {
        label: count(store, label)
        for label in ("Word", "Phrase", "DistgraphForm", "DistgraphPart", "DistgraphSentence")
    }
    print("left behind:", left)
    assert not any(left.values())


def read(server, source, size):
    pairs = []
    for path in sorted(shared("ratings", "words").glob("*.tsv")):
        with path.open() as file:
            pairs += [(row["source"], row["target"]) for row in csv.DictReader(file, delimiter="\t")]
    with tempfile.TemporaryDirectory() as cache, Memory(source.address) as embedded:
        os.environ["DISTGRAPH_CACHE"] = cache
        random.Random(0).shuffle(pairs)
        known = (pair for pair in pairs if not ask(embedded, (f"({pair[0]})", f"({pair[1]})")).unknown)
        pairs = list(islice(known, 2 * size))
        script = "import sys, distgraph; distgraph.Memory(sys.argv[1]).relatedness(*sys.argv[2:], measure='activation')"
        for name in ("no saved arrays", "saved arrays", "saved arrays"):
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", script, server.uri, *pairs[0]], check=True)
            print(f"first query of a new process, {name}: {time.perf_counter() - start:.2f} s")

        with Memory(server.uri) as held, Memory(server.uri, pull=True) as pulled:
            for _ in range(5000):  # a server in use has compiled its hot code
                ask(held, pairs[0])
            timed("embedded", embedded, pairs)
            timed("Neo4j, arrays held", held, pairs)
            timed("(pull, warming up)", pulled, pairs[size:])
            answers = timed("pull", pulled, pairs[:size])
        whole = [answer for answer in answers if not answer.cut_short]
        for answer in whole:
            assert math.isclose(
                answer.score, ask(embedded, (answer.source, answer.target)).score, rel_tol=1e-9
            )
        print(
            f"{len(whole)} pulled scores equal the embedded ones; {len(answers) - len(whole)} were cut short"
        )
        print("distances:", dict(Counter(answer.distance for answer in whole).most_common()))


def ask(memory, pair):
    return memory.relatedness(*pair, measure="activation")


def timed(name, memory, pairs):
    answers, times = [], []
    for pair in pairs:
        start = time.perf_counter()
        answers.append(ask(memory, pair))
        times.append(1000 * (time.perf_counter() - start))
    median, ninetieth, worst = np.percentile(times, [50, 90, 100])
    print(
        f"{name:>20}: median {median:.2f} ms, 90% {ninetieth:.1f} ms, worst {worst:.0f} ms, of {len(pairs)} pairs"
    )
    return answers


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    jobs = {"write": write, "read": read, "heap": heap}
    parser.add_argument("job", choices=jobs)
    parser.add_argument("source", type=Path, help="an embedded memory")
    parser.add_argument("folder", help="where the server keeps its data")
    parser.add_argument("--pairs", type=int, default=300, help="how many rated word pairs to pull")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=PASSWORD)
    server = Server(arguments.folder, "1g" if arguments.job == "heap" else "4g", "4g", brief=False).start()
    try:
        jobs[arguments.job](server, open_store(arguments.source), arguments.pairs)
    finally:
        server.stop()


if __name__ == "__main__":
    main()
