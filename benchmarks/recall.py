"""`recall` beside BM25, a sentence embedding and their fusion; and its speed beside three search engines.

    python -m benchmarks.recall [--parts accuracy speed] [--wikipedia MEMORY.db]

The first run fetches all-MiniLM-L6-v2 (90 MB), and learns 9 million words of Wikipedia unless it is given that memory.
"""

import argparse
import re
import sqlite3
import tempfile
from collections import Counter
from datetime import datetime
from functools import cache
from pathlib import Path

import bm25s
import numpy as np
import onnxruntime
import Stemmer
import tantivy
from huggingface_hub import hf_hub_download
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from benchmarks.questions import COLLECTIONS, Part, table_head, table_row
from benchmarks.timing import command, duration, heading, row, spread, timed
from distgraph import Memory
from distgraph_ingest.grammar.languages import CLOSED_CLASSES
from tests.support import shared

DEPTH = 100  # of the lists that are fused
MODEL = "Xenova/all-MiniLM-L6-v2"


def as_text(passage):
    """The rivals get the title, the speaker and the date as words."""
    day = passage.get("time") and f"{datetime.fromisoformat(passage['time']):%d %B %Y}"
    return " ".join(filter(None, (passage.get("title"), passage.get("speaker"), day, passage["text"])))


def stemmed(texts):
    return bm25s.tokenize(
        texts, stopwords="en", stemmer=Stemmer.Stemmer("english"), return_ids=False, show_progress=False
    )


def by_bm25(texts, questions):
    engine = bm25s.BM25(k1=1.2)
    engine.index(stemmed(texts), show_progress=False)
    return engine.retrieve(stemmed(questions), k=DEPTH, show_progress=False)[0].tolist()


@cache
def minilm():
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.enable_truncation(256)
    tokenizer.no_padding()
    return tokenizer, onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))


@cache
def embedded(text):
    tokenizer, model = minilm()
    ids = np.array([tokenizer.encode(text).ids])
    vector = model.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][
        0
    ].mean(axis=0)
    return vector / np.linalg.norm(vector)


def by_minilm(texts, questions):
    cosines = np.array(list(map(embedded, questions))) @ np.array(list(map(embedded, texts))).T
    return np.argsort(-cosines)[:, :DEPTH].tolist()


def fused(*lists):
    """By reciprocal rank."""
    scores = Counter()
    for own in lists:
        scores.update({passage: 1 / (60 + rank) for rank, passage in enumerate(own, 1)})
    return [passage for passage, _ in scores.most_common()]


def answers(part, limit):
    passages, questions = part.passages(), [each["question"] for each in part.rows("questions")]
    texts = list(map(as_text, passages))
    rivals = {"BM25": by_bm25(texts, questions), "MiniLM": by_minilm(texts, questions)}
    rivals["The two fused"] = list(map(fused, *rivals.values()))
    found = {name: [[passages[at]["id"] for at in own] for own in lists] for name, lists in rivals.items()}
    with part.memory() as memory:
        return found | {
            "distgraph": [[each.document for each in memory.recall(text, limit)] for text in questions]
        }


def accuracy():
    found = {name: [answers(part, each.limit) for part in each.parts] for name, each in COLLECTIONS.items()}
    table_head("System")
    for system in found["hotpot"][0]:
        table_row(
            system, [each.judge([own[system] for own in found[name]]) for name, each in COLLECTIONS.items()]
        )


def engines(texts, folder):
    """Each takes a question, and gives the text of the ten best passages."""

    def words(question):
        return [word for word in re.findall(r"[^\W_]+", question.lower()) if word not in CLOSED_CLASSES]

    db = sqlite3.connect(folder / "fts.db")
    db.execute("CREATE VIRTUAL TABLE passages USING fts5(text, tokenize=porter)")
    db.executemany("INSERT INTO passages VALUES (?)", ([text] for text in texts))
    db.commit()
    query = "SELECT text FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT 10"
    yield (
        "SQLite FTS5",
        lambda text: db.execute(query, [" OR ".join(f'"{word}"' for word in words(text))]).fetchall(),
    )

    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="en_stem").build()
    writer = (index := tantivy.Index(schema)).writer(num_threads=1)
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(text):
        hits = searcher.search(index.parse_query(" ".join(words(text)), ["text"]), 10, count=False).hits
        return [searcher.doc(address)["text"] for _, address in hits]

    yield "tantivy", search

    engine = bm25s.BM25(k1=1.2, backend="numba")
    engine.index(stemmed(texts), show_progress=False)
    yield (
        "bm25s",
        lambda text: [texts[at] for at in engine.retrieve(stemmed([text]), k=10, show_progress=False)[0][0]],
    )


def latencies(search, questions):
    """Each question is asked once, after others have warmed the engine."""
    for row_ in Part("musique").rows("questions"):
        search(row_["question"])
    return [timed(search, question) for question in questions]


def speed(db):
    questions = [each["question"] for each in Part("hotpot").rows("questions")]
    with tempfile.TemporaryDirectory() as scratch, Memory(db or Path(scratch, "wikipedia.db")) as memory:
        memory.ingest(shared("more-text", "wikipedia.jsonl.xz"))
        texts = [
            f"{each.title} {own.text}" for each in memory.documents() for own in memory.passages(each.id)
        ]
        with Memory(":memory:") as small:  # compile first
            small.add("Ann met Bob Lee. Bob Lee met Cy.")
            small.recall("Ann")
        heading(f"{len(texts):,} passages")
        (saved := Path(f"{memory.address}-arrays-recall")).unlink(missing_ok=True)
        row("The first `recall`, which builds its index", duration(timed(memory.recall, "word")))
        row("The saved index", f"{saved.stat().st_size / 1e6:.0f} MB")
        row(
            "`distgraph recall`, a new process",
            duration(min(timed(command, "recall", text, "--db", memory.address) for text in questions[:3])),
        )
        ours = latencies(memory.recall, questions)
        for name, search in engines(texts, Path(scratch)):
            theirs = latencies(search, questions)
            row(
                "Ten passages and their text",
                spread(ours),
                f"{name}: {spread(theirs)} ({np.median(theirs) / np.median(ours):.2g}×)",
            )
        filtered = [timed(memory.recall, text, where="title>=M") for text in questions]
        row("With a filter", f"{duration(filtered[0])} when it is new, then {spread(filtered[1:])}")

        def add_and_recall(at):
            memory.add(f"Orla Finch sent crate {at} to Bramley Freight.", f"crate {at}")
            assert memory.recall(f"Who sent crate {at}?")[0].document == f"crate {at}"

        seconds = [timed(add_and_recall, at) for at in range(40)]
        memory.forget(*[f"crate {at}" for at in range(40)])
        row("Add, then recall", spread(seconds[5:]))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--parts", nargs="+", choices=["accuracy", "speed"], default=["accuracy", "speed"])
    parser.add_argument(
        "--wikipedia", type=Path, metavar="MEMORY.db", help="where to keep that memory between runs"
    )
    arguments = parser.parse_args()
    if "accuracy" in arguments.parts:
        accuracy()
    if "speed" in arguments.parts:
        with threadpool_limits(1):
            speed(arguments.wikipedia)


if __name__ == "__main__":
    main()
