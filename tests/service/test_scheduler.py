"""No request can hold up the others, or outlast its limit, its client or the service."""

import asyncio
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from fastapi.testclient import TestClient

from distgraph.query.pairs import measure_pairs
from distgraph_service.api import create_app
from distgraph_service.api.server import listen
from distgraph_service.running import scheduler
from tests.support import serving

WALKS = "/relatedness?measure=walk&steps=1000&decay=1"
PAIRS = [{"source": f"w{n}", "target": f"w{n + 1}"} for n in range(1500)]  # a minute's work, or more


@pytest.fixture
def chain(memory):
    memory.add_trees([f"(w{n} (w{n + 1} w{n * n % 1501}))" for n in range(1500)])
    memory.relatedness("w1", "w2", measure="walk", steps=2)
    return memory


@pytest.fixture
def held_up(memory, monkeypatch):
    """Makes `stats` wait in its thread until the test ends, or sets the event."""
    finish = threading.Event()
    monkeypatch.setattr(type(memory), "stats", lambda _, stats=memory.stats: finish.wait(60) and stats())
    yield finish
    finish.set()


def test_a_batch_that_passes_the_time_limit_keeps_the_scores_that_it_has(chain, monkeypatch):
    monkeypatch.setenv("DISTGRAPH_TIME_LIMIT", "2")
    with TestClient(create_app(chain), "http://localhost") as client:
        first, *_, last = client.post(WALKS, json=PAIRS).json()
    assert first["score"] == chain.relatedness("w0", "w1", measure="walk", steps=1000, decay=1).score
    assert (first["cut_short"], last["score"]) == (None, None)
    assert last["cut_short"] == "the query passed its time limit of 2 s"


def start_walks(url, server):
    """A connection whose request the server is busy with."""
    body = json.dumps(PAIRS)
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port))
    head = f"POST {WALKS} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    connection.sendall(f"{head}\r\n\r\n{body}".encode())
    start = psutil.Process(server.pid).cpu_times().user
    while psutil.Process(server.pid).cpu_times().user < start + 0.5:
        time.sleep(0.05)
    return connection


def test_a_query_stops_when_its_client_leaves_or_the_service_does(chain, monkeypatch):
    monkeypatch.setenv("DISTGRAPH_TIME_LIMIT", "600")
    with serving("--db", chain.address) as (url, server):
        assert httpx.get(f"{url}/explain?source=w1&target=w2", timeout=300).is_success
        for connection in [start_walks(url, server) for _ in range(2)]:
            connection.close()
        assert httpx.post(url + WALKS, json=PAIRS[:1], timeout=30).json()[0]["score"] > 0
        with closing(start_walks(url, server)) as connection, connection.makefile("rb") as answer:
            server.terminate()
            assert b"the service is shutting down" in answer.read()
            server.wait(30)


def test_cost_is_judged_from_the_reading_and_costly_pairs_leave_quick_ones_alone(client, memory, monkeypatch):
    words = "apple pear plum cherry lemon melon onion carrot potato tomato"
    memory.add(f"She bought the {', the '.join(words.split())}.")
    finish, lanes = threading.Event(), []

    def watched(graph, pairs, options):
        lanes.append(threading.current_thread().name.partition("_")[0])
        assert lanes[-1] == "quick" or finish.wait(60)
        return measure_pairs(graph, pairs, options)

    monkeypatch.setattr("distgraph.memory.measure_pairs", watched)
    joined = words.replace(" ", ",")
    with ThreadPoolExecutor(10) as threads:
        costly = [
            threads.submit(client.get, f"/relatedness?source={joined}&target={joined}") for _ in range(10)
        ]
        while len(lanes) < 2:
            time.sleep(0.01)
        assert client.get("/relatedness?source=apple&target=pear").json()["score"] > 0
        assert lanes == ["heavy", "heavy", "quick"]
        finish.set()
    assert {answer.result().json()["score"] for answer in costly} == {1}


def test_the_quick_lane_is_bounded(memory, held_up, monkeypatch):
    memory.create()
    monkeypatch.setitem(scheduler.MAX_WAITING, "quick", 3)

    async def flood():
        transport = httpx.ASGITransport(create_app(memory))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            requests = [asyncio.ensure_future(client.get("/stats")) for _ in range(psutil.cpu_count() + 10)]
            await asyncio.wait(requests, return_when=asyncio.FIRST_COMPLETED)
            held_up.set()
            return {response.status_code for response in await asyncio.gather(*requests)}

    assert asyncio.run(flood()) == {200, 429}


def test_without_uvloop_answers_are_not_held_back():
    async def option_of_a_connection():
        found = asyncio.get_running_loop().create_future()

        def accept(_, writer):
            found.set_result(
                writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
            )
            writer.close()

        async with await asyncio.start_server(accept, sock=listen("127.0.0.1", 0)) as server:
            with socket.create_connection(server.sockets[0].getsockname()):
                return await found

    assert asyncio.run(option_of_a_connection())


def test_a_stalled_upload_does_not_keep_the_service_from_ending(chain):
    with serving("--db", chain.address) as (url, server), socket.socket() as connection:
        connection.connect(("127.0.0.1", urlsplit(url).port))
        connection.sendall(
            b"POST /ingest HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\nContent-Length: 99\r\n\r\nThe"
        )
        assert httpx.get(f"{url}/health", timeout=60).is_success
        server.terminate()
        assert server.wait(60) is not None


def test_a_query_that_is_cut_short_is_not_the_clients_fault(chain, monkeypatch):
    monkeypatch.setenv("DISTGRAPH_TIME_LIMIT", "0.000001")
    with serving("--db", chain.address) as (url, _):
        assert httpx.get(f"{url}/related?source=w1&measure=walk", timeout=300).status_code == 503
