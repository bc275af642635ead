"""`spread`, on every door."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings

from distgraph import InputError, LimitError, UnknownWordError
from distgraph.views import spreading
from distgraph_service.cli import main
from tests.matrices import CORPORA, KINDS, dense, scaled


def cells(rows):
    return [tuple(vars(row).values()) for row in rows]


@settings(max_examples=30)
@given(CORPORA, KINDS)
def test_each_step_is_a_power_of_the_transition_matrix(corpus, kind):
    with dense(corpus, kind) as (memory, weights, rows):
        cues, labels = list(rows)[:2], memory.to_scipy(weights=kind[1])[1]
        expected = {}
        for step in range(5):
            power = np.linalg.matrix_power(0.5 * scaled(weights, 1), step)
            held = power[[rows[cue] for cue in cues]].sum(axis=0)
            expected |= {(step, labels[node]): held[node] for node in np.flatnonzero(held)}
        table = memory.spread(cues, 4, None, weights=kind[1], decay=0.5)
        assert {(row.step, row.node): row.activation for row in table} == pytest.approx(expected, rel=1e-10)


def test_the_most_active_nodes_with_ties_by_text(stored):
    stored.add_trees(["(eat pie)", "(eat jam)", "(eat fig)", "(eat egg)"])
    assert cells(stored.spread("eat", steps=2, limit=2)) == [
        (0, "eat", "word", 1),
        (1, "(eat egg)", "phrase", 0.25),
        (1, "(eat fig)", "phrase", 0.25),
        (2, "eat", "word", 0.5),
        (2, "egg", "word", 0.125),
    ]


def test_a_phrase_shares_its_unit_by_depth(memory):
    memory.add_trees(["(chef (slice bread))"])
    start = {row.node: row.activation for row in memory.spread(["(chef (slice bread))", "bread"], steps=0)}
    assert start == {"bread": 1.4, "slice": 0.4, "chef": 0.2}


def test_refusals(memory, monkeypatch):
    memory.add_trees(["(slice bread)"])
    with pytest.raises(UnknownWordError, match="did you mean bread"):
        memory.spread(["slice", "(braed)"])
    for arguments, message in [
        ({"cues": []}, "from 1 to 100 cues"),
        ({"steps": 101}, "steps must be"),
        ({"limit": 0}, "limit must be"),
        ({"decay": 0}, "decay must be"),
        ({"measure": "walk"}, "but not measure"),
    ]:
        with pytest.raises(InputError, match=message):
            memory.spread(**{"cues": "bread", **arguments})
    monkeypatch.setattr(spreading, "MAX_ROWS", 5)
    with pytest.raises(LimitError, match="passes 5 rows at step 4"):
        memory.spread("bread", 9, None)


def test_the_doors_agree(memory, client):
    memory.add_trees(["(chef (slice bread))"])
    expected = [vars(row) for row in memory.spread(["chef", "bread"], 2, 3, decay=0.5)]
    arguments = ["spread", "chef", "bread", "--db", memory.address, "--steps=2", "--limit=3", "--decay=0.5"]
    assert json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout) == expected
    assert "1     0.5         (slice bread)" in CliRunner().invoke(main, arguments).stdout.splitlines()
    assert client.get("/spread?cue=chef&cue=bread&steps=2&limit=3&decay=0.5").json() == expected
    assert client.get("/spread?cue=(braed)").status_code == 404
    assert client.get("/spread").status_code == 422
