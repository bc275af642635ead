"""The authors' own numbers for chapter 5, and its experiments from trees and from English."""

import math

import pytest

from tests.chapter5 import PERFECT, accuracy, in_english, table
from tests.support import shared

CORPORA = [
    "base.with",
    "base.nowith",
    "no_both.with",
    "no_grow_pepper.with",
    "no_preserve_pepper.with",
    "no_preserve_pepper.nowith",
]


def learn(memory, corpus):
    memory.ingest(shared("dissertation", "ch5", "corpora", f"{corpus}.trees.txt.xz"), format="trees")


@pytest.mark.parametrize("corpus", CORPORA)
def test_phrase_scores_and_accuracy(stored, corpus):
    learn(stored, corpus)

    def score(triples):
        return stored.score(
            [(f"({verb} {theme})", tool) for verb, theme, tool in triples], measure="activation"
        )

    rows = table("golden", f"ctn.{corpus}.phrase_scores.tsv.xz")
    results = score([(row["verb"], row["theme"], row["instrument"]) for row in rows])
    assert len(rows) == 448 * 32
    assert (
        max(
            abs(r.score**2 / math.exp(float(row["log_score"])) - 1)
            for r, row in zip(results, rows, strict=True)
        )
        < 1e-9
    )
    assert accuracy(lambda triples: [r.score for r in score(triples)]) == PERFECT


@pytest.mark.parametrize("corpus", ["base.with", "base.nowith"])
def test_word_pairs(stored, corpus):
    learn(stored, corpus)
    rows = table("golden", f"ctn.{corpus}.word_pairs.tsv")
    for extra, column in enumerate(["sr_n0_ours", "sr_n1_authors", "sr_n2_ours"]):
        results = stored.score(rows, measure="activation", extra_steps=extra)
        assert [r.score for r in results] == pytest.approx(
            [float(row[column]) for row in rows], rel=1e-9, abs=0
        )
        assert [r.distance for r in results] == [int(row["distance"]) for row in rows]


@pytest.mark.parametrize("corpus", ["base.with", "no_preserve_pepper.with"])
def test_accuracy_from_english_over_http(client, corpus):
    text = "\n\n".join(english for _, english in in_english(corpus))
    assert client.post("/ingest", content=text).json()["sentences"] == text.count(".")

    def score(triples):
        pairs = [{"source": f"{verb} {theme}", "target": tool} for verb, theme, tool in triples]
        return [result["activation"] for result in client.post("/relatedness", json=pairs).json()]

    assert accuracy(score) == PERFECT
