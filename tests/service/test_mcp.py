"""The protocol's own client, over both transports."""

import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from distgraph import Memory, memories
from tests.support import DISTGRAPH, ROOT, serving

KEYED = os.environ | {"DISTGRAPH_API_KEY": "secret"}


@asynccontextmanager
async def over_stdio(db, *options, mode="auto", **environment):
    program, *arguments = *DISTGRAPH, "mcp", "--db", str(db), "--name", "ann", *options
    server = StdioServerParameters(command=program, args=arguments, env=os.environ | environment)
    async with Client(server, mode=mode) as client:
        yield client


@asynccontextmanager
async def over_http(db, *options, mode="auto"):
    with serving("--db", db, *options, env=KEYED) as (url, _):
        assert httpx2.post(f"{url}/mcp", json={}).status_code == 401
        async with httpx2.AsyncClient(headers={"Authorization": "Bearer secret"}, timeout=300) as http:
            assert (await http.post(f"{url}/mcp?nmae=ann", json={})).status_code == 422
            async with Client(
                streamable_http_client(f"{url}/mcp?name=ann", http_client=http), mode=mode
            ) as client:
                yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return result.content[0].text if result.is_error else result.structured_content


@pytest.mark.parametrize("connect", [over_stdio, over_http])
async def test_remember_restart_recall_and_forget(connect, tmp_path):
    db = tmp_path / "m.db"
    async with connect(db) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == [
            "remember",
            "recall",
            "forget",
            "related",
        ]
        assert await call(client, "recall", question="anything") == {"results": []}
        assert "ann" not in memories(db)
        first = (await call(client, "remember", text="I gave the spare key to Orla Finch.", speaker="Ann"))[
            "id"
        ]
        second = (await call(client, "remember", text="Orla Finch lives in Cork.", time="2020-01-01"))["id"]
        for tool, arguments, cause in [
            ("remember", {"text": "x", "name": "bob"}, "name: Extra inputs"),
            ("remember", {"text": "x", "time": "yesterday"}, "ISO 8601"),
            ("remember", {"text": " ", "id": first}, "empty"),
            ("forget", {"ids": [], "where": "speaker=Ann"}, "ids"),
            ("forget", {"ids": [first, "/"]}, "no document"),
            ("recall", {"question": "key", "where": ["speaker"]}, "no condition"),
            ("ingest", {"path": "/etc/passwd"}, "the tools are"),
        ]:
            assert cause in await call(client, tool, **arguments)

    async with connect(db, mode="legacy") as client:  # as clients of the protocol's earlier versions do
        one, two = (await call(client, "recall", question="Who has Ann's spare key?"))["results"]
        assert (one["id"], two["id"], two["why"]) == (
            first,
            second,
            f"{first} names Orla Finch; is about Orla Finch",
        )
        assert (datetime.now(UTC) - datetime.fromisoformat(one["metadata"]["time"])).total_seconds() < 600
        await call(client, "remember", text="I gave the spare key to Orla Finch today.", id=first)
        assert (await call(client, "recall", question="today", where=["speaker=Ann"]))["results"][0][
            "id"
        ] == first
        (agent,) = (await call(client, "related", source="give", role="agent", limit=1))["results"]
        assert (agent["word"], agent["why"][0]["id"]) == ("ann", first)
        assert await call(client, "forget", ids=[first]) == {"forgotten": [first]}
        assert await call(client, "recall", question="spare key") == {"results": []}

    async with connect(db, "--read-only") as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["recall", "related"]
        assert "read-only" in await call(client, "forget", ids=[second])
        assert (await call(client, "recall", question="Cork"))["results"][0]["id"] == second
    assert not any(b"spare" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert "bob" not in memories(db)


async def test_it_answers_before_it_has_a_model(tmp_path):
    with Memory(tmp_path / "m.db", name="ann") as memory:
        memory.add("The owl hunts.", "owl")
    (tmp_path / "cache").touch()  # so no model can be fetched
    async with over_stdio(tmp_path / "m.db", DISTGRAPH_CACHE=str(tmp_path / "cache")) as client:
        assert (await call(client, "recall", question="owls"))["results"][0]["id"] == "owl"
        assert "DISTGRAPH_CACHE" in await call(client, "remember", text="The bat flies.")


def test_the_guide(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/assistants.md").read_text("utf-8"), re.DOTALL)
    assert len(blocks) == 2
    with serving("--db", "users.db", cwd=tmp_path, env=KEYED) as (url, _):
        for code in blocks:
            run = subprocess.run(
                [sys.executable, "-c", code],
                cwd=tmp_path,
                env=os.environ | {"SERVICE": url},
                capture_output=True,
                text=True,
            )
            assert run.stdout.splitlines() == re.findall(r"(?m)^print.*  # (.*)", code), run.stderr
