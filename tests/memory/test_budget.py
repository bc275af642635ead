"""Limits on a query's time and work."""

import itertools
from types import SimpleNamespace

import pytest

from distgraph import Budget, CutShortError, LimitError, budget
from distgraph.options import MEASURES
from tests.support import A, B, C

PAIRS = [*itertools.product(["chef", "slice bread", "farmer"], ["knife", "wire", "absent", "cut wheat"])]


@pytest.fixture
def ticking(memory, monkeypatch):
    """A memory whose every look at the clock takes a second."""
    memory.add(f"{A} {B} {C}")
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    return memory


@pytest.mark.parametrize("measure", MEASURES)
def test_wherever_it_is_cut_a_pair_has_its_true_score_or_says_so(ticking, measure):
    whole, seen = ticking.score(PAIRS, measure=measure), set()
    for seconds in [0.5, *range(1, 30), 10**6]:
        with Budget(seconds):
            results = ticking.score(PAIRS, measure=measure)
        for result, expected in zip(results, whole, strict=True):
            seen.add(bool(result.cut_short))
            assert (result.source, result.target) == (expected.source, expected.target)
            assert result.score == (None if result.cut_short else pytest.approx(expected.score))
    assert seen == {True, False}


@pytest.mark.parametrize("measure", MEASURES)
def test_other_queries_are_cut_short_too(ticking, measure):
    ticking.relatedness("chef", "knife")  # so that reading is over before the clock starts
    with Budget(0.5):
        assert "time limit" in ticking.explain("chef", "knife", measure=measure).cut_short
        for query in (lambda: ticking.related("chef", measure=measure), lambda: ticking.spread("chef")):
            with pytest.raises(CutShortError, match="time limit"):
                query()


def test_work_is_counted_in_pairs_of_the_words_that_were_read(ticking):
    with Budget(work=6) as spending:
        assert ticking.relatedness("chef,farmer,knife", "He cut the wheat.").score
        assert spending.spent == 6
        with pytest.raises(LimitError, match="6 pairs of words"):
            ticking.relatedness("chef", "knife")
