"""Named memories, other origins, the log, readiness, and generated clients."""

import logging
import subprocess
import sys
import threading
import time

import pytest
from fastapi.testclient import TestClient

from distgraph import InputError, Memory, ParserError, StoreError, memories
from distgraph_service.api import create_app, request_log
from distgraph_service.running import memories as pool
from tests.support import A, B, distgraph, serving


def connected(memory):
    return TestClient(create_app(memory), base_url="http://localhost")


def test_every_route_keeps_to_the_memory_that_is_named(client, memory):
    assert client.post("/ingest?name=a/../b&id=x", content=A).is_success
    queries = {
        "source": "chef",
        "target": "bread",
        "word": "chef",
        "cue": "chef",
        "node": "chef",
        "question": "chef",
        "query": "chef",
        "frame": "chef ?",
    }
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        names = {each["name"] for each in methods.get("get", {}).get("parameters", [])}
        if "name" in names and path != "/parse":
            asked = {name: value for name, value in queries.items() if name in names}
            asked |= {"where": "id=x", "versus_where": "id=x"} if path == "/keywords" else {}
            own, other, main = (
                client.get(path.replace("{id}", "x"), params=asked | name)
                for name in ({"name": "a/../b"}, {"name": "c"}, {})
            )
            assert (own.status_code, other.status_code, own.text != main.text) == (200, 404, True), path
    assert client.get("/memories").json() == memories(memory.db) == ["a/../b", "default"]
    assert client.get("/stats?name=").status_code == client.get("/health?name=c").status_code == 422
    assert client.delete("/memories/a%2F..%2Fb").json() == {"dropped": "a/../b"}
    assert (
        client.delete("/memories/a%2F..%2Fb").status_code
        == client.get("/stats?name=a/../b").status_code
        == 404
    )
    assert client.delete("/memories/default").is_success
    assert (client.get("/health").status_code, client.get("/memories").json()) == (200, [])


def test_a_service_for_one_name_serves_no_other_and_a_read_only_one_drops_none(memory):
    memory.named("ann").add_trees(["(a b)"])
    memory.named("bob").add_trees(["(c d)"])
    with connected(memory.named("ann")) as client:
        assert [client.get(f"/stats{name}").status_code for name in ("", "?name=ann", "?name=bob")] == [
            200,
            200,
            403,
        ]
        assert (client.get("/memories").json(), client.delete("/memories/bob").status_code) == (["ann"], 403)
    with connected(Memory(memory.db, read_only=True)) as client:
        assert (
            client.delete("/memories/bob").status_code
            == client.post("/ingest?name=cy", content=A).status_code
            == 403
        )
    assert memories(memory.db) == ["ann", "bob"]


def test_memories_are_closed_when_there_are_many_or_they_are_idle_but_never_in_use(memory, monkeypatch):
    closed = []
    monkeypatch.setattr(Memory, "close", lambda self: closed.append(self.name))
    monkeypatch.setattr(pool, "MOST_OPEN", 2)
    monkeypatch.setattr(pool, "IDLE", 1)
    memories = pool.Memories(memory)
    with memories.using("busy"):
        for name in "abc":
            with memories.using(name):
                pass
        assert closed == ["a", "b"]
        deadline = time.monotonic() + 30
        while "c" not in closed and time.monotonic() < deadline:
            time.sleep(0.05)
        assert closed == ["a", "b", "c"]


def test_the_commands(tmp_path):
    def run(*arguments):
        return distgraph(*arguments, cwd=tmp_path).stdout

    Memory(tmp_path / "distgraph.db", name="ann").add(A, "a")
    assert (run("memories"), "chef" in run("recall", "bread", "--name", "ann")) == ("ann\n", True)
    assert (run("drop", "ann"), run("memories")) == ('Dropped the memory "ann".\n', "No memories.\n")


@pytest.mark.parametrize("key", ["", "secret"])
def test_named_origins_are_allowed(memory, monkeypatch, key):
    monkeypatch.setenv("DISTGRAPH_ALLOWED_ORIGINS", "https://app.example/, http://localhost:3000")
    monkeypatch.setenv("DISTGRAPH_API_KEY", key)
    memory.create()
    with connected(memory) as client:
        for origin, is_allowed in [
            ("https://app.example", True),
            ("https://app.example.evil.test", False),
            ("null", False),
        ]:
            headers = {"Origin": origin, "Sec-Fetch-Site": "cross-site"}
            asking = client.options("/ingest", headers=headers | {"Access-Control-Request-Method": "POST"})
            answer = client.get("/stats", headers=headers | {"Authorization": f"Bearer {key}"})
            assert asking.is_success == ("access-control-allow-origin" in answer.headers) == is_allowed
            assert answer.is_success == (is_allowed or bool(key))
        assert client.get("/stats", headers={"Origin": "https://app.example"}).status_code == (
            401 if key else 200
        )
    monkeypatch.setenv("DISTGRAPH_ALLOWED_ORIGINS", "*")
    with pytest.raises(InputError, match="in full"):
        create_app(memory)


def test_the_log_has_faults_and_slow_requests_and_nothing_that_users_wrote(client, monkeypatch, caplog):
    caplog.set_level(logging.WARNING)
    private = "wom" + "bat"
    assert (client.get("/documents/wombat").status_code, caplog.text) == (404, "")
    for error, status in [(StoreError(private), 503), (KeyError(private), 500)]:

        def fail(*_, error=error, **__):
            raise error

        monkeypatch.setattr(Memory, "document", fail)
        assert client.get("/documents/wombat?name=wombat").status_code == status
    monkeypatch.setattr(request_log, "SLOW", 0)
    client.get("/recall?question=wombat")
    assert "GET /documents/{id:path}: 503" in caplog.messages[0]
    assert ("StoreError" in caplog.messages[0], "KeyError" in caplog.messages[1]) == (True, True)
    assert caplog.messages[2].startswith("GET /recall: 200 in")
    assert private not in caplog.text


def test_it_is_live_at_once_and_ready_when_the_parser_is(client, monkeypatch):
    loaded = threading.Event()

    def parse(*_):
        if not loaded.is_set():
            raise ParserError("no model")

    monkeypatch.setattr(Memory, "parse", parse)
    assert [client.get(path).status_code for path in ("/live", "/health", "/ready")] == [200, 200, 503]
    client.app.state.warming._thread.join()
    assert client.get("/ready").status_code == 503
    client.app.state.warming._thread.join()
    loaded.set()
    client.get("/ready")
    client.app.state.warming._thread.join()
    assert client.get("/ready").status_code == 200


USING_THE_CLIENT = """
import sys
from distgraph_client import Client
from distgraph_client.api.documents import ingest
from distgraph_client.api.memories import list_memories
from distgraph_client.api.recall import recall
from distgraph_client.api.relatedness import relatedness
from distgraph_client.models import NewDocument

client = Client(sys.argv[1], timeout=300, raise_on_unexpected_status=True)
print(ingest.sync(client=client, body=NewDocument(text=sys.argv[2], id="a"), name="ann").status)
print(ingest.sync(client=client, body=[NewDocument(text=sys.argv[3])], name="ann")[0].status)
print(recall.sync(client=client, question="Who sliced bread?", name="ann")[0].document)
print(relatedness.sync(client=client, source="bread", target="knife", name="ann").distance)
print(*list_memories.sync(client=client))
"""


def test_a_generated_client_ingests_and_recalls(tmp_path):
    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    with serving(cwd=tmp_path) as (url, _):
        options = (
            "--url",
            f"{url}/openapi.json",
            "--meta",
            "none",
            "--config",
            "config.json",
            "--fail-on-warning",
        )
        generated = python("-m", "openapi_python_client", "generate", *options)
        assert generated.returncode == 0, generated.stdout + generated.stderr
        used = python("-c", USING_THE_CLIENT, url, A, B)
    assert used.stdout.splitlines() == ["added", "added", "a", "4", "ann default"], used.stderr
