"""Who may reach the service, and how much they may ask of it."""

import os
import subprocess
import sys

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from distgraph import InputError, Memory
from distgraph_service.api import create_app
from distgraph_service.api.guards import MAX_BODY, Access
from tests.support import ROOT, A, serving


def test_listening_beyond_loopback_needs_a_key_or_a_waiver(monkeypatch):
    for host in ("127.0.0.1", "::1", "localhost"):
        assert Access.from_environment(host).key is None
    monkeypatch.setenv("DISTGRAPH_API_KEY", " ")
    for host in ("0.0.0.0", "::", "", "example.org"):
        with pytest.raises(InputError, match="DISTGRAPH_API_KEY"):
            Access.from_environment(host)
    monkeypatch.setenv("DISTGRAPH_NO_API_KEY", "1")
    assert Access.from_environment("0.0.0.0").key is None
    monkeypatch.setenv("DISTGRAPH_API_KEY", "secret")
    assert Access.from_environment("0.0.0.0").key == "secret"


def test_a_key_guards_all_but_health_and_static_pages(memory):
    memory.create()
    with TestClient(create_app(memory, Access("secret"))) as client:
        schema = client.get("/openapi.json").json()
        assert schema["security"] == [{"key": []}]
        assert [client.get(path).status_code for path in ("/", "/docs", "/health")] == [200] * 3
        for path in schema["paths"].keys() - {"/health", "/live", "/ready"}:
            for method in schema["paths"][path]:
                for headers in ({}, {"authorization": "Bearer wrong"}, {"authorization": b"Bearer \xe9"}):
                    response = client.request(method, path, headers=headers)
                    assert (response.status_code, "secret" in response.text) == (401, False)
        assert client.get("/stats", headers={"authorization": "Bearer secret"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://elsewhere.example"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
        {"host": "rebound.example", "origin": "http://rebound.example"},
        {"host": "localhost.rebound.example"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "script"},
    ],
)
def test_another_origin_can_neither_write_nor_read(client, headers):
    assert (
        client.post("/ingest", content=A, headers={"content-type": "text/plain", **headers}).status_code
        == 403
    )
    assert client.get("/documents", headers=headers).status_code == 403
    assert client.get("/documents").json() == []


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_our_own_page_can(client, host):
    headers = {"host": host, "origin": f"http://{host}", "sec-fetch-site": "same-origin"}
    assert client.post("/ingest", json={"trees": ["(a b)"]}, headers=headers).status_code == 200


def test_read_only(memory):
    memory.add_trees(["(a b)"], "d")
    with (
        Memory(memory.address, read_only=True) as reader,
        TestClient(create_app(reader), "http://localhost") as client,
    ):
        assert (client.post("/ingest", content=A).status_code, client.delete("/documents/d").status_code) == (
            403,
            403,
        )
        assert client.post("/relatedness", json=[{"source": "a", "target": "b"}]).json()[0]["distance"] == 2


def test_limits(client):
    for body in (b" " * (MAX_BODY + 1), iter([b" " * MAX_BODY, b" "])):
        assert client.post("/ingest", content=body).json()["error"] == "too_large"
    for pairs in (
        [{"source": "a", "target": "b"}] * 100_001,
        [{"source": "xa " * 100, "target": "xb " * 100}] * 101,
    ):
        assert client.post("/relatedness", json=pairs).status_code == 422


def test_a_mounted_app_takes_its_key_from_the_environment_and_keeps_its_open_pages(memory, monkeypatch):
    memory.create()
    monkeypatch.setenv("DISTGRAPH_API_KEY", "secret")
    host = FastAPI()
    host.mount("/memory", create_app(memory))
    with TestClient(host, "http://localhost") as client:
        paths = ("/", "/health", "/static/main.js", "/openapi.json", "/stats", "/documents/health")
        assert [client.get(f"/memory{path}").status_code for path in paths] == [200] * 4 + [401] * 2
        assert client.get("/memory/stats", headers={"authorization": "Bearer secret"}).status_code == 200


def test_every_route_refuses_a_parameter_that_it_does_not_know(client, memory):
    memory.add_trees(["(a b)"], "q1")
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method in methods:
            response = client.request(
                method, path.replace("{id}", "q1").replace("{name}", "default") + "?nmae=x"
            )
            assert (response.status_code, "nmae" in response.json()["detail"]) == (422, True), path
    assert [document.id for document in memory.documents()] == ["q1"]


def test_an_address_that_is_not_utf8_or_names_two_ids_is_refused(client, memory):
    memory.add_trees(["(a b)"], "caf\ufffd")
    responses = [
        client.post("/ingest?id=caf%E9", content=A),
        client.post("/ingest?id=one&id=two", content=A),
        client.delete("/documents/caf%E8"),
    ]
    assert [response.status_code for response in responses] == [422] * 3
    assert [document.parser for document in memory.documents()] == ["trees"]


def test_schemathesis_finds_no_server_error(tmp_path):
    with serving(ROOT / "examples" / "corpus", cwd=tmp_path) as (url, _):
        checks = "not_a_server_error,response_schema_conformance,status_code_conformance"
        options = ["--checks", checks, "--max-examples", os.environ.get("FUZZ_EXAMPLES", "25"), "--seed", "1"]
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", *options]
        run = subprocess.run(
            [*command, "--request-timeout", "120"], capture_output=True, text=True, cwd=tmp_path
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert " passed" in run.stdout
