"""The model's download, from a channel that the test serves itself."""

import asyncio
import hashlib
import io
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from rattler.package_streaming import extract_tar_bz2

from distgraph_ingest import models
from distgraph_ingest.english import english
from distgraph_ingest.errors import ParserError
from distgraph_ingest.parsers import ParserChoice, lemmas
from distgraph_ingest.sources import text_document
from tests.ingest.reading import run


def extract(archive, folder):
    with archive.open("rb") as file:
        extract_tar_bz2(file, str(folder))


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """Serves a package of one file, in the older kind of conda archive, which is simple to write."""
    package = tmp_path / "noarch" / "spacy-model-toy-3.8.0-pyhd8ed1ab_0.conda"
    package.parent.mkdir()
    with tarfile.open(package, "w:bz2") as archive:
        archive.addfile(tarfile.TarInfo("site-packages/toy/toy-3.8.0/config.cfg"), io.BytesIO())
    monkeypatch.setattr("rattler.package_streaming.extract", extract)
    monkeypatch.setitem(models._SHA256, "toy", hashlib.sha256(package.read_bytes()).hexdigest())
    monkeypatch.setenv("DISTGRAPH_CACHE", str(tmp_path / "cache"))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        address = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setattr("rattler.Channel", lambda name: SimpleNamespace(base_url=address))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield package
        server.shutdown()


def test_racing_first_uses_leave_one_model_which_then_needs_no_network(channel, tmp_path):
    with ThreadPoolExecutor(4) as threads:
        (folder,) = set(threads.map(models.fetch_model, ["toy"] * 4))
    assert list((tmp_path / "cache").iterdir()) == [folder]
    channel.unlink()
    assert (models.fetch_model("toy") / "config.cfg").exists()


def test_it_works_inside_a_running_event_loop(channel):
    async def cell():
        return models.fetch_model("toy")

    assert asyncio.run(cell()).is_dir()


def test_a_wrong_checksum_installs_nothing(channel, tmp_path):
    channel.write_bytes(channel.read_bytes() + b"\0")
    with pytest.raises(ParserError, match="SHA-256"):
        models.fetch_model("toy")
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_failed_download_says_how_to_supply_the_model(channel):
    channel.unlink()
    with pytest.raises(ParserError, match="--model FOLDER"):
        models.fetch_model("toy")


def test_a_model_has_the_same_name_wherever_it_is_kept():
    assert models.model_name(str(models.fetch_model())) == models.model_name() == "en_core_web_sm-3.8.0"


def test_a_named_folder_needs_no_download(tmp_path, monkeypatch):
    choice = ParserChoice(model=models.fetch_model())
    monkeypatch.setenv("DISTGRAPH_CACHE", str(tmp_path))
    monkeypatch.setattr(models, "_install", None)
    english.cache_clear()
    prose, penn = run(
        [text_document("The knives."), text_document("(NNS knives)", None, "penn")], choice=choice
    )
    assert prose.parts[0].tree == penn.parts[0].tree
    assert lemmas("knives", choice)[0] == "knife"
