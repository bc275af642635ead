"""Many named memories on one service, and the time of a tool through MCP.

python -m benchmarks.assistant [--memories 1000] [--db ADDRESS]
"""

import argparse
import asyncio
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
from mcp import Client, StdioServerParameters

from benchmarks.questions import Part
from benchmarks.timing import heading, resident, row, spread
from tests.support import DISTGRAPH, serving

CHAT = Part("locomo-1")
CLIENTS = 8


def many(url, process, count):
    """Each user learns 20 turns of a chat, and then twice adds one and asks; all users' requests are mixed."""
    turns = [{"text": each["text"], "metadata": {"speaker": each["speaker"]}} for each in CHAT.passages()]
    peak, seconds = 0, {"/ingest": [], "/recall": [], "/related": []}

    def visit(number):
        nonlocal peak
        round, user = divmod(number, count)
        name, start = {"name": f"user {user}"}, user % (len(turns) - 20)
        body = [
            {"text": f"The locker has the code k{user}x{round}."},
            *turns[start : start + 20] * (not round),
        ]
        for path, options in [
            ("/ingest", {"params": name, "json": body}),
            ("/related", {"params": name | {"source": "locker"}}),
            ("/recall", {"params": name | {"question": "What is the code of the locker?"}}),
        ]:
            response = http.request(
                "POST" if "json" in options else "GET", path, **options
            ).raise_for_status()
            seconds[path].append(response.elapsed.total_seconds())
        codes = {each["text"].split()[-1] for each in response.json() if "locker" in each["text"]}
        assert f"k{user}x{round}." in codes and all(code.startswith(f"k{user}x") for code in codes)
        peak = max(peak, resident(process))

    start = time.perf_counter()
    with httpx.Client(base_url=url, timeout=300) as http, ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(visit, range(3 * count)))
    rate = 9 * count / (time.perf_counter() - start)
    row(
        f"{count:,} memories, {CLIENTS} clients", f"{peak / 1e9:.2f} GB at most, {rate:.0f} requests a second"
    )
    for path, own in seconds.items():
        row(f"`{path}` among those", spread(own))


async def tools(transport, server):
    """A whole chat is remembered turn by turn. Then each of its questions is asked, and asked after a write."""
    async with Client(server) as client:

        async def timed(tool, **arguments):
            start = time.perf_counter()
            assert not (await client.call_tool(tool, arguments)).is_error
            return time.perf_counter() - start

        turns = [
            {key: each[key] for key in ("text", "speaker", "thread", "time")} for each in CHAT.passages()
        ]
        questions = [each["question"] for each in CHAT.rows("questions")]
        await timed("remember", **turns[0])
        await asyncio.sleep(10)  # for the kernels
        row(f"`remember`, {transport}", spread([await timed("remember", **turn) for turn in turns[1:]]))
        row(
            f"`recall`, {transport}", spread([await timed("recall", question=text) for text in questions][1:])
        )
        after = [
            (await timed("remember", text=text), await timed("recall", question=text))[1]
            for text in questions
        ]
        row(f"`recall` straight after a write, {transport}", spread(after))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--memories", type=int, default=1000)
    parser.add_argument("--db", help="a Neo4j address; by default, a new file")
    arguments = parser.parse_args()
    heading("Many memories, and MCP")
    with tempfile.TemporaryDirectory() as scratch:
        db = arguments.db or str(Path(scratch, "users.db"))
        program, *options = *DISTGRAPH, "mcp", "--db", db, "--name", "stdio"
        asyncio.run(
            tools(
                "standard input", StdioServerParameters(command=program, args=options, env=dict(os.environ))
            )
        )
        with serving("--db", db) as (url, process):
            asyncio.run(tools("HTTP", f"{url}/mcp?name=http"))
            many(url, psutil.Process(process.pid), arguments.memories)


if __name__ == "__main__":
    main()
