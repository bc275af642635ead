"""Percentiles, controls, matrices and several cues: each agrees with the scores of single pairs."""

import math

import pandas
import pytest

from distgraph import InputError, Upload
from tests.memory.measures.test_association import as_if_large  # noqa: F401
from tests.support import ROOT, A


@pytest.fixture(params=["small", "large"])
def corpus(request, memory):
    if request.param == "large":
        request.getfixturevalue("as_if_large")
    memory.ingest(*sorted((ROOT / "examples/corpus").glob("*.txt")))
    return memory


@pytest.mark.parametrize(("source", "role"), [("bread", None), ("cut plank", None), ("cut", "patient")])
def test_a_percentile_is_the_share_of_such_words_that_score_less(corpus, source, role):
    nouns = [
        f"({each.word})"
        for each in corpus.words(limit=None)
        if each.pos == "NOUN" and each.word not in source.split()
    ]
    scores = [each.score for each in corpus.score([(source, noun, role) for noun in nouns])]
    found = corpus.relatedness(
        source, "beam" if role or " " in source else "knife", role=role, percentile=True
    )
    below = sum(score < found.score for score in scores) + scores.count(found.score) / 2
    assert found.percentile == pytest.approx(100 * below / len(nouns), abs=1e-3)
    assert found.target_zipf == pytest.approx(
        math.log10(1e9 * found.target_count / corpus.stats().tokens), abs=1e-4
    )
    assert (found.source_zipf is None) == (source == "cut plank")
    assert corpus.relatedness(source, "knife").percentile is None


def test_controls_are_like_the_target_and_near_the_percentile(corpus):
    target, known = corpus.relatedness("bread", "knife", percentile=True), corpus.words(limit=None)
    low, high = (corpus.controls("bread", "knife", 3, percentile=each) for each in (0, 80))
    assert (len(low), len(high)) == (3, 3)
    assert corpus.controls("bread", "knife", 20)[:3] == low
    assert max(each.percentile for each in low) < min(each.percentile for each in high)
    for control in low + high:
        pair = corpus.relatedness("bread", control.word, percentile=True)
        assert (control.score, control.percentile, control.zipf) == (
            pair.score,
            pair.percentile,
            pair.target_zipf,
        )
        assert abs(control.zipf - target.target_zipf) <= 0.5
        assert {each.word: each.pos for each in known}[control.word] == "NOUN"
    with pytest.raises(InputError, match="from 0 to 100"):
        corpus.controls("bread", "knife", percentile=101)


@pytest.mark.parametrize("options", [{}, {"role": "patient"}, {"measure": "activation"}])
def test_a_matrix_has_the_scores_of_its_pairs(corpus, options):
    corpus.add_trees(["(far away)"])
    words = [
        *[each.word for each in corpus.words(limit=60)][::4],
        "slice bread",
        "knives",
        "far",
        "knfie",
        "the",
    ]
    matrix = corpus.matrix(words, words[::-1], **options)
    pairs = corpus.score([(cell.source, cell.target) for cell in matrix.rows()], **options)
    assert [cell.score for cell in matrix.rows()] == [
        pair.score and pytest.approx(pair.score) for pair in pairs
    ]
    assert matrix.unknown == ["knfie"]
    assert matrix.to_pandas().loc["knives", "far"] == 0
    with pytest.raises(InputError, match="must be a list"):
        corpus.matrix("knife")


def test_cues_are_added_and_subtracted(corpus):
    listed = corpus.related("knife - bread + plank", 5)
    assert listed == corpus.related(["knife", "plank"], 5, negative="bread")
    assert listed.source_reading == "knife - bread + plank"
    for each in listed:
        knife, bread, plank = (
            corpus.relatedness(cue, each.word).score for cue in ("knife", "bread", "plank")
        )
        assert each.score == pytest.approx((knife - bread + plank) / 2)
    assert len(listed) == 5
    assert not {"knife", "bread", "plank"} & {each.word for each in listed}
    assert "signs" in corpus.relatedness("knife - bread + plank", "saw").notes[0]
    with pytest.raises(InputError, match="not negative"):
        corpus.related("- bread")


def test_the_whole_vocabulary_is_listed(memory):
    memory.add_trees([f"(eat food{number})" for number in range(1500)])
    assert len(memory.words(limit=None)) == len(memory.words(limit=5000)) == 1501


def test_data_frames_are_learned_and_scored_by_named_columns(memory):
    said = []
    memory.notify = said.append
    frame = pandas.DataFrame(
        {
            "ID": [7, 8],
            "body": [A, None],
            "year": [1990, None],
            "time": pandas.to_datetime(["2020-05-01", None]),
            "pin": 1,
        }
    )
    done = memory.add_documents(frame, text_column="body", metadata_columns=["year"])
    assert [(each.id, each.status) for each in done] == [("7", "added"), ("8", "empty")]
    assert memory.document("7").metadata == {"year": 1990, "time": "2020-05-01T00:00:00"}
    assert "pin" in said[0]
    with pytest.raises(InputError, match=r'no "text" column; it has ID, body.*text_column='):
        memory.add_documents(frame)
    with pytest.raises(InputError, match='"7" is in two rows'):
        memory.add_documents(frame.assign(ID=7), text_column="body")

    pairs = pandas.DataFrame({"prime": ["bread"], "probe": ["knife"]})
    scored = memory.score(pairs, source_column="prime", target_column="probe", percentile=True)
    pair = memory.relatedness("bread", "knife", percentile=True)
    assert scored[["score", "percentile"]].to_numpy().tolist() == [[pair.score, pair.percentile]]
    gaps = memory.score(pandas.DataFrame({"source": [None, "bread", " "], "target": "knife"}))
    assert gaps["score"].isna().tolist() == [True, False, True]
    assert "keep_default_na" in gaps["notes"][0]
    table = memory.score_file(Upload("pairs.csv", b"source,target\nbread,knife"), percentile=True).to_bytes()
    assert b"notes,percentile,source_zipf,target_zipf,error" in table
