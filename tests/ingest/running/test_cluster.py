import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from distgraph_ingest.errors import InputError, ParserError
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.reading.documents import text_document
from distgraph_ingest.running import workers
from distgraph_ingest.running.pipeline import analyse
from tests.ingest.support import run
from tests.support import A, B, C


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def cluster(tmp_path):
    """The address of a real scheduler, and the processes of its two workers."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path, *common]
    with ExitStack() as stack:
        processes = []
        for command in (["scheduler", "--port", str(port), *common], worker, worker):
            process = subprocess.Popen([sys.executable, "-m", "dask", *command], stderr=subprocess.DEVNULL)
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        yield address, processes[1:]


def test_a_cluster_gives_the_same_trees_though_a_worker_is_killed(cluster, monkeypatch):
    from distributed import Client

    address, processes = cluster
    with Client(address, timeout=120, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    monkeypatch.setattr("distgraph_ingest.running.batches.TASK_WORK", 2000)
    documents = [text_document(f"{A} {B}\n\n{C}\n\n" * 400, "d")]
    found = []
    for document in analyse(documents, ParserChoice(), held=lambda _: (), scheduler=address, notify=print):
        for part in document.parts:
            processes[0].kill()
            found += part
    assert found == run(documents, workers=1)[0].passages


def test_an_absent_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.5)
    with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
        run([text_document(A)], scheduler=f"tcp://127.0.0.1:{free_port()}")


def test_an_ingest_ends_when_every_worker_has_left(cluster, monkeypatch):
    address, processes = cluster
    runner = workers.Cluster(address)
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    monkeypatch.setattr(workers, "_WORKER_SECONDS", 0.5)
    for process in processes:
        process.kill()
        process.wait()
    with pytest.raises(ParserError, match="no workers"):
        runner.start(int)()
