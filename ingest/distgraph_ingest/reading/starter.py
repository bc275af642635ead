"""A corpus to start with: the openly licensed English prose of the NLTK data."""

import gzip
import html
import json
import re
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from distgraph_ingest.document import Document
from distgraph_ingest.downloads import cache_folder, download, sha256
from distgraph_ingest.errors import InputError
from distgraph_ingest.reading.documents import text_document

# By the `source` in a document's metadata.
TERMS = {
    "framenet": "FrameNet 1.7's example sentences (Baker and others, ICSI): CC BY 3.0, so credit FrameNet",
    "gutenberg": "Novels and stories from Project Gutenberg: public domain",
    "state_union": "State of the Union addresses, 1945 to 2006: public domain",
    "inaugural": "Inaugural addresses, 1789 to 2021: public domain",
}

_PACKAGE = "linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2"  # it holds only data
_SHA256 = "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e"
_MEGABYTES = 496
_NOT_PROSE = ("bible", "blake", "milton", "shakespeare", "whitman")
_SENTENCES = 5000  # of FrameNet's, in one document


def starter_documents(notify: Callable[[str], None]) -> Iterator[Document]:
    """The first use downloads the package, and keeps only the text."""
    notify(
        "The starter corpus has these parts and terms:\n" + "\n".join(f"  {each}" for each in TERMS.values())
    )
    if not (saved := cache_folder() / f"starter-{_SHA256[:8]}.jsonl.gz").exists():
        notify(f"downloading the NLTK data ({_MEGABYTES} MB) and unpacking its text to {saved}")
        _fetch(saved)
    try:
        with gzip.open(saved, "rt", encoding="utf-8") as file:
            rows = list(map(json.loads, file))
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{saved} is damaged; delete it, and it will be fetched again") from error
    return (text_document(**row) for row in rows)


def _fetch(saved: Path) -> None:
    try:
        saved.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=saved.parent, prefix=".download-") as scratch:
            download(_PACKAGE, archive := Path(scratch, "data.tar.bz2"))
            if (found := sha256(archive)) != _SHA256:
                raise ValueError(f"it has SHA-256 {found}, not {_SHA256}, and was discarded")
            with gzip.open(draft := Path(scratch, "text"), "wt", 1, encoding="utf-8") as file:
                file.writelines(json.dumps(row) + "\n" for row in _rows(archive))
            draft.replace(saved)
    except Exception as error:  # the downloader has errors of its own
        raise InputError(
            f"cannot fetch the starter corpus from conda-forge to {saved.parent}: {error}"
        ) from error


def _rows(archive: Path) -> Iterator[dict[str, Any]]:
    """The arguments of `text_document`, for each document."""
    sentences: set[str] = set()
    with tarfile.open(archive, "r|bz2") as members:
        for member in members:
            path = PurePosixPath(member.name)
            is_examples = path.match("framenet_v17/lu/*.xml")
            is_prose = (
                path.parent.name in TERMS and path.suffix == ".txt" and not path.name.startswith(_NOT_PROSE)
            )
            if (is_examples or is_prose) and (file := members.extractfile(member)):
                text = file.read().decode(errors="replace").replace("\ufffd", " ")  # a few have stray bytes
                if is_examples:
                    sentences.update(map(_detokenised, re.findall(r"<text>([^<]+)</text>", text)))
                else:
                    yield _prose(path.parent.name, path.stem, text)
    # They come word by word, and would each seem to be about that word, so they are mixed.
    mixed = sorted(sentences, key=lambda sentence: (zlib.crc32(sentence.encode()), sentence))
    for start in range(0, len(mixed), _SENTENCES):
        text, id = (
            "\n".join(mixed[start : start + _SENTENCES]),
            f"starter/framenet/{start // _SENTENCES + 1:02}",
        )
        yield {"text": text, "id": id, "format": "lines", "metadata": {"source": "framenet"}}


def _prose(source: str, name: str, text: str) -> dict[str, Any]:
    """A book is named `author-title`. A speech is named `year-speaker`, and has a paragraph a line."""
    first, second, *_ = name.split("-")
    if source == "gutenberg":
        return {
            "text": text,
            "id": f"starter/{source}/{name}",
            "metadata": {"source": source, "author": first.title()},
        }
    metadata = {"source": source, "author": second, "year": int(first)}
    text = re.sub(r"(?i)[(\[](applause|laughter)[^)\]]*[)\]]", "", text)
    return {"text": text, "id": f"starter/{source}/{name}", "format": "lines", "metadata": metadata}


def _detokenised(text: str) -> str:
    text = re.sub(r"``? ?", '"', " ".join(html.unescape(text).split()))
    return re.sub(r" (?=[.,;:!?)%]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=\() ", "", re.sub(r" ?''", '"', text))
