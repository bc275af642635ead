"""The model's download, from a channel that the test serves itself."""

import asyncio
import hashlib
import io
import shutil
import socket
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import spacy
from rattler.package_streaming import extract_tar_bz2

from distgraph import Memory
from distgraph_ingest import downloads, models
from distgraph_ingest.errors import ParserError
from distgraph_ingest.grammar.english import english
from distgraph_ingest.parsing.parsers import ParserChoice, lemmas
from distgraph_ingest.reading.documents import text_document
from tests.ingest.support import run
from tests.support import A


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
    monkeypatch.setitem(
        models._STOCK, "toy", models._Stock(1, hashlib.sha256(package.read_bytes()).hexdigest(), "")
    )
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
    assert prose.sentences[0].tree == penn.sentences[0].tree
    assert lemmas("knives", choice)[0] == "knife"


def test_a_download_is_announced_and_tried_again(channel, monkeypatch, caplog):
    hidden = channel.rename(channel.with_suffix(".hidden"))
    monkeypatch.setattr(downloads, "time", SimpleNamespace(sleep=lambda _: hidden.rename(channel)))
    assert models.fetch_model("toy").is_dir()
    assert "downloading the parser's model toy" in caplog.text


def test_a_stalled_download_is_given_up_and_not_held_against_the_next(channel, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent, monkeypatch.context() as patch:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        patch.setattr("rattler.Channel", lambda name: SimpleNamespace(base_url=address))
        patch.setattr(downloads, "_STALLED", 0.05)
        with pytest.raises(ParserError, match="nothing arrived"):
            models.fetch_model("toy")
    assert models.fetch_model("toy").is_dir()


def test_a_mistyped_word_downloads_nothing_and_is_read_again_once_the_model_is_there(
    memory, tmp_path, monkeypatch
):
    model = models.fetch_model()
    monkeypatch.setenv("DISTGRAPH_CACHE", str(tmp_path))
    monkeypatch.setattr(models, "_install", None)
    memory.add_trees(["(slice (bread knife))"])
    for typed in ("knfie", "kni.fe", "knife,", "slice brea;d", "knives"):
        assert memory.relatedness(typed, "bread").unknown == [typed.split()[-1]]
    (tmp_path / model.name).symlink_to(model)
    assert memory.relatedness("knives", "bread").source_reading == "knife"


def test_a_customised_copy_is_not_taken_for_the_stock_model(tmp_path):
    folder = shutil.copytree(models.fetch_model(), tmp_path / "mine")
    with Memory(":memory:", model=str(folder)) as memory:
        memory.add(A, "a")
        assert memory.document("a").parser.startswith("spacy en_core_web_sm-3.8.0 ")
        for lemma in ("blade", "cutter"):
            ruler = spacy.load(models.fetch_model()).get_pipe("attribute_ruler")
            ruler.add([[{"TEXT": "knife"}]], {"LEMMA": lemma})
            ruler.to_disk(folder / "attribute_ruler")
            assert memory.add(A, "a").status == "replaced"
            assert next(memory.sentences("a")).tree == f"(chef ((slice bread) (with {lemma})))"
            assert memory.relatedness("chefs", "breaad").unknown == ["breaad"]
