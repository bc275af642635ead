"""The starter corpus, from a small package that the test makes itself."""

import hashlib
import io
import shutil
import tarfile

import pytest

from distgraph import InputError
from distgraph_ingest.reading import starter

FILES = {
    "gutenberg/carroll-alice.txt": b"Alice followed the\nwhite rabbit.",
    "gutenberg/bible-kjv.txt": b"Not prose.",
    "brown/ca01.txt": b"Not free.",
    "state_union/1970-Nixon.txt": b"Taxes will fall. (Applause.)\nPeace will come\xa1soon.",
    "framenet_v17/lu/lu1.xml": b"<s><text>He did n't say `` fish &amp; chips '' . </text></s>" * 2,
}


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    with tarfile.open(package := tmp_path / "package.tar.bz2", "w:bz2") as archive:
        for name, content in FILES.items():
            member = tarfile.TarInfo(f"lib/nltk_data/corpora/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    done = []
    monkeypatch.setattr(starter, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(starter, "download", lambda _, path: done.append(shutil.copy(package, path)))
    monkeypatch.setattr(starter, "_SHA256", hashlib.sha256(package.read_bytes()).hexdigest())
    return done


def test_it_is_fetched_once_and_its_terms_are_shown(memory, downloads):
    said = []
    memory.notify = said.append
    assert [each.status for each in memory.add_starter() + memory.add_starter()] == ["added"] * 3 + [
        "unchanged"
    ] * 3
    assert len(downloads) == 1
    assert "CC BY 3.0" in said[0]
    assert [each.text for each in memory.passages("starter/framenet/01")] == [
        'He didn\'t say "fish & chips".'
    ]
    (speech,) = memory.documents(where="year=1970")
    assert [each.text.strip() for each in memory.passages(speech.id)] == [
        "Taxes will fall.",
        "Peace will come soon.",
    ]


def test_a_download_with_another_checksum_leaves_nothing(memory, downloads, monkeypatch, tmp_path):
    monkeypatch.setattr(starter, "_SHA256", "0" * 64)
    with pytest.raises(InputError, match="SHA-256"):
        memory.add_starter()
    assert list((tmp_path / "cache").iterdir()) == []
