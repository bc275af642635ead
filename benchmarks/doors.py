"""The command line from a new process, and HTTP under 16 clients beside an empty FastAPI route."""

import asyncio
import itertools
import lzma
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode, urlsplit

import httpx
import numpy as np
import psutil
import uvloop

from benchmarks.timing import command, duration, resident, row, spread, timed
from tests.support import serving, shared

EMPTY = """
import socket, fastapi, uvicorn
app = fastapi.FastAPI()
@app.get("/")
async def empty():
    return {}
listening = socket.create_server(("127.0.0.1", 0))
print(listening.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listening])
"""


def load(port, paths, seconds, going_on=lambda: True):
    """Each request's latency, and requests a second. The client is as light as can be, since it shares the cores."""
    requests = itertools.cycle(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() for path in paths)
    latencies, start = [], time.perf_counter()

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (sent := time.perf_counter()) < start + seconds and going_on():
            writer.write(next(requests))
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
            latencies.append(time.perf_counter() - sent)
        writer.close()

    async def clients():
        await asyncio.gather(*(client() for _ in range(16)))

    uvloop.run(clients())
    return latencies, len(latencies) / (time.perf_counter() - start)


def command_line(db, pair):
    def median(*args, **options):
        return duration(np.median([timed(command, *args, **options) for _ in range(5)]))

    row("`distgraph --help`", median("--help"))
    row("`distgraph relatedness`, a new process", median("relatedness", *pair, "--db", db))
    row("`distgraph related`, a new process", median("related", pair[0], "--db", db))
    with tempfile.TemporaryDirectory() as empty:
        first = timed(command, "relatedness", *pair, "--db", db, env={**os.environ, "NUMBA_CACHE_DIR": empty})
    row("The first query after installing, as kernels compile", duration(first))


def http(db, pairs):
    with subprocess.Popen([sys.executable, "-c", EMPTY], stdout=subprocess.PIPE) as empty:
        port = int(empty.stdout.readline())
        load(port, ["/"], 1)
        ceiling = load(port, ["/"], 4)[1]
        empty.terminate()
    with serving("--db", db) as (url, server), httpx.Client(base_url=url, timeout=600) as client:
        port = urlsplit(url).port
        for measure in ("activation", "association"):
            paths = [
                f"/relatedness?{urlencode({'source': a, 'target': b, 'measure': measure})}" for a, b in pairs
            ]
            load(port, paths, 3)
            latencies, rate = load(port, paths, 4)
            beside = f"an empty route: {ceiling:,.0f} a second ({rate / ceiling:.2f} of it)"
            row(
                f"`GET /relatedness`, 16 clients, `{measure}`",
                f"{rate:,.0f} a second; {spread(latencies)}",
                beside,
            )
        for route in ("related", "explain"):
            queries = [{"source": a} | ({"target": b} if route == "explain" else {}) for a, b in pairs[:100]]
            row(
                f"`GET /{route}`, one client",
                spread([timed(client.get, f"/{route}", params=query) for query in queries]),
            )
        row("Serving, resident", f"{resident(psutil.Process(server.pid)) / 1e9:.2f} GB")

        with lzma.open(shared("corpus", "state-union.txt.xz")) as file, ThreadPoolExecutor(1) as thread:
            ingest = thread.submit(client.post, "/ingest?id=during", content=file.read())
            latencies, rate = load(port, paths, 300, lambda: not ingest.done())
        ingest.result().raise_for_status()
        slowest = f"worst {duration(max(latencies))}"
        row(
            "`GET /relatedness` while 350,000 words are POSTed",
            f"{rate:,.0f} a second; {spread(latencies)}, {slowest}",
        )
        client.delete("/documents/during").raise_for_status()
