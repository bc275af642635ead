"""Agreement with people's ratings on a slice of the corpus, which guards the README's figures for the whole."""

import lzma
from statistics import mean

from distgraph import Memory, text_document
from tests.support import shared

EVERY = 10  # paragraphs
# The mean Spearman correlation over each folder of ratings, and the share of rows scored. Raise them as they rise.
MEASURED = {
    "words": (0.281, 0.968),
    "roles": (0.392, 0.960),
    "phrase-word": (0.410, 0.846),
    "phrases": (0.686, 1.0),
}
SLACK = 0.005  # another processor's rounding may change a few parses


def ratings(path):
    header, *rows = (line.split("\t") for line in path.read_text().splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_agreement_with_people_has_not_dropped(tmp_path):
    texts = (lzma.decompress(path.read_bytes()).decode() for path in sorted(shared("corpus").iterdir()))
    found = {}
    with Memory(tmp_path / "slice.db") as memory:
        memory.add_documents(text_document("\n\n".join(text.split("\n\n")[::EVERY])) for text in texts)
        for task in MEASURED:
            files = [memory.evaluate(ratings(path)) for path in shared("ratings", task).iterdir()]
            found[task] = mean(file.spearman for file in files), mean(file.coverage for file in files)
    for task, figures in MEASURED.items():
        assert all(now >= before - SLACK for now, before in zip(found[task], figures, strict=True)), found
