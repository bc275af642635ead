"""The instrument test: the authors' own LON scores, and the experiments on our corpus."""

import math
from collections import Counter
from functools import partial
from random import Random

import pytest

from distgraph import Memory
from studies.attachment import attached_low, bracketed_at_random
from studies.chapter5 import experiments
from studies.hal import compositions, word_vectors
from studies.instruments import INSTRUMENTS, ITEMS, Sentence, accuracy, corpus, ctn, lon
from tests.chapter5 import table
from tests.support import shared


@pytest.mark.parametrize("window", [1, 2])
@pytest.mark.parametrize(
    "name", ["base.with", "base.nowith", "no_preserve_pepper.with", "no_preserve_pepper.nowith"]
)
def test_golden_lon_scores(new_place, name, window):
    with Memory(**new_place(), graph="cooccurrence", window=window) as memory:
        memory.ingest(shared("dissertation", "ch5", "corpora", f"{name}.sents.txt.xz"), format="tokens")
        rows = table("golden", f"lon_w{window}.{name}.phrase_scores.tsv.xz")
        pairs = [(f"({row['verb']} {row['theme']})", row["instrument"]) for row in rows]
        ours = [result.score**2 for result in memory.score(pairs, measure="activation")]
        assert len(rows) == 448 * 32
        assert ours == pytest.approx([math.exp(float(row["log_score"])) for row in rows], rel=1e-9, abs=0)
        if name.startswith("base"):
            rows = table("golden", f"lon_w{window}.{name}.word_pairs.tsv")
            for extra, column in enumerate(["sr_n0_ours", "sr_n1_authors", "sr_n2_ours"]):
                ours = [
                    result.score for result in memory.score(rows, measure="activation", extra_steps=extra)
                ]
                assert ours == pytest.approx([float(row[column]) for row in rows], rel=1e-9, abs=0)


def test_our_corpus_has_the_shape_of_the_original(memory):
    sentences = corpus(0)
    memory.add_trees(sentence.tree() for sentence in sentences)
    stats = memory.stats()
    assert (stats.sentences, stats.words + stats.phrases, stats.edges) == (26_176, 996, 1728)
    assert Counter(item.experiment for item in ITEMS) == {"1a": 32, "1b": 16, "2a": 32, "2b": 16}
    struck = {sentence[1:3] for sentence in sentences} - {
        sentence[1:3] for sentence in corpus(0, without=["2b"])
    }
    assert struck == {(item.verb, item.patient) for item in ITEMS if item.experiment == "2b"}


def test_a_tie_is_a_miss():
    assert set(accuracy([[1.0] * len(INSTRUMENTS)] * len(ITEMS)).values()) == {0}


@pytest.mark.parametrize(
    ("model", "low", "high"),
    [
        (ctn, 1, 1),
        (partial(ctn, preposition=False), 1, 1),
        (partial(lon, window=1), 0, 0.15),
        (partial(lon, window=1, preposition=False), 0.3, 0.7),
        (partial(lon, window=2), 0.3, 0.7),
        (partial(lon, window=2, preposition=False), 1, 1),
    ],
)
def test_experiments(model, low, high):
    assert all(low <= share <= high for share in experiments(model, range(2), quick=True))


def test_hal_does_best_by_composing_relations():
    found = {name: accuracy(scores) for name, scores in compositions(word_vectors(corpus(0))).items()}
    assert found["relation"]["2a"] == 1
    assert found["multiplication"]["2a"] < 0.5


def test_mistaken_trees_are_wrong_but_keep_the_words():
    sentence, random = Sentence("Ada", "trim", "rose", "snips"), Random(0)
    trees = {bracketed_at_random(sentence, random) for _ in range(300)}
    assert len(trees) == 13  # five words have 14 trees
    assert sentence.tree() not in trees
    assert attached_low(sentence, random) in trees
