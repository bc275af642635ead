import json

import numpy as np
import pandas as pd
import pytest

from distgraph import InputError
from distgraph.tabular.evaluation import Rated, compare
from tests.support import ROOT, distgraph

ROWS = [("a", "b", 9), ("a", "c", 7), ("a", "d", 8), ("a", "e", 2), ("a", "island", 1), ("a", "zzz", 5)]


@pytest.fixture
def chain(memory):
    memory.add_trees(["(a b)", "(b c)", "(c d)", "(d e)", "(island)"])
    return memory


def test_spearman_counts_zeros_and_leaves_out_unknown_words(chain):
    result = chain.evaluate(ROWS)
    assert result.spearman == pytest.approx(1 - 6 * 2 / (5 * 24))
    assert result.low < result.spearman < result.high
    assert (result.rows, result.scored, result.coverage, result.unknown) == (6, 5, 5 / 6, ["zzz"])
    assert (result.pairs, result.accuracy) == (0, None)


def test_tuples_mappings_and_frames_agree(chain):
    frame = pd.DataFrame(ROWS, columns=["Source", "Target", "Score"]).assign(role=None, pair=np.nan)
    mappings = [{"source": s, "target": t, "score": str(rating)} for s, t, rating in ROWS]
    assert chain.evaluate(frame) == chain.evaluate(mappings) == chain.evaluate(iter(ROWS))


def test_accuracy_is_over_complete_pairs_and_a_tie_counts_half(chain):
    rows = [
        *[("a", "b", 1, "", 1), ("a", "e", 0, "", 1)],
        *[("a", "b", 0, "", 2), ("a", "e", 1, "", 2)],
        *[("a", "c", 1, "", 3), ("a", "c", 0, "", 3)],
        *[("a", "c", 1, "", 4), ("a", "d", 0, "", 4)],
        *[("a", "b", 1, "", 5), ("a", "zzz", 0, "", 5)],
        *[("a", "b", 0, "", -1), ("a", "e", 1, "", -1)],
    ]
    result = chain.evaluate(rows)
    assert (result.pairs, result.accuracy) == (4, 2.5 / 4)


def test_the_interval_holds_the_true_correlation_95_times_in_100():
    rng, true, held = np.random.default_rng(0), 6 / np.pi * np.arcsin(0.6 / 2), 0
    for _ in range(500):
        ratings, scores = rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 50).T
        result = compare([Rated("a", "b", rating) for rating in ratings], scores)
        held += result.low < true < result.high
    assert 460 <= held <= 490


@pytest.mark.parametrize("rows", [[("a", "zzz", 1)], [("a", "b", 1)], [("a", "b", 1), ("a", "c", 1)]])
def test_too_little_to_correlate_gives_no_number(chain, rows):
    assert chain.evaluate(rows).spearman is None


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no ratings"),
        ("ratings.csv", "must be rows"),
        ([("a", "b")], "row 1 has no score"),
        ([("a", "b", 1), ("a", "c", "high")], "row 2: the score 'high' is not a number"),
        ([("a", "b", float("nan"))], "not a number"),
        ([("a", "b", 1, "tool")], "role must be one of"),
    ],
)
def test_bad_rows_are_refused(chain, rows, message):
    with pytest.raises(InputError, match=message):
        chain.evaluate(rows)


def test_the_command_reads_files_with_roles_and_pairs(memory, tmp_path):
    memory.ingest(ROOT / "examples/corpus")
    ratings, other = ROOT / "examples/ratings.csv", tmp_path / "other.csv"
    other.write_text("source;target;score\nbread;cake;6,5\nbread;saw;1,5\nbread;zzz;1\n")
    first, second = json.loads(distgraph("evaluate", ratings, other, "--json", "--db", memory.address).stdout)
    assert (first["file"], first["coverage"], first["pairs"], first["accuracy"]) == (str(ratings), 1, 6, 1)
    assert (second["scored"], second["spearman"]) == (2, 1)
    assert distgraph("evaluate", other, "--db", memory.address).stdout.splitlines()[1].split()[1:4] == [
        "3",
        "67%",
        "1.000",
    ]

    other.write_text("source,target,score\nbread,cake,6\nbread,saw,n/a\n")
    refused = distgraph("evaluate", other, "--db", memory.address)
    assert refused.returncode
    assert "line 3" in refused.stderr
