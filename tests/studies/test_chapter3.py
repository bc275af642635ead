"""Selectional preference: the authors' own numbers, and the same finding on our worlds."""

import csv

import pytest

from distgraph import Memory
from studies.chapter3 import GRAPH, PUBLISHED, SPACE, Encoding, models, read_worlds, score_worlds
from studies.preference import preference_task
from studies.world import simulate
from tests.support import shared


def table(name):
    with shared("dissertation", "ch3", name).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.fixture(scope="module")
def worlds():
    return read_worlds(shared("dissertation", "ch3"))


@pytest.mark.parametrize("seed", [0, 1])
def test_golden_targets_and_pair_scores(new_place, worlds, seed):
    task = preference_task(worlds[seed])
    with Memory(**new_place(), graph="cooccurrence", full_stop=False) as memory:
        memory.add("\n".join(worlds[seed]), format="tokens")
        found = dict(models(memory, task, "log"))
    rows = table(f"world_seed{seed}.gold.tsv")
    cells = [task.verbs.index(row["verb"]) for row in rows], [task.nouns.index(row["noun"]) for row in rows]
    assert len(rows) > 400
    for column, ours in [
        ("target", task.targets),
        ("graph_score", found[GRAPH]),
        ("space_score", found[SPACE]),
    ]:
        assert ours[cells] == pytest.approx([float(row[column]) for row in rows], rel=1e-9, abs=0)


def test_the_six_best_models_score_as_in_the_authors_program(worlds):
    found = score_worlds(worlds[:1], [encoding for _, encoding in PUBLISHED])
    theirs = [float(row["indirect_ours"]) for row in table("scores.tsv") if row["world"] == "seed0"]
    assert [found[key][0, 1] for key in PUBLISHED] == pytest.approx(theirs, abs=1e-3)


def test_the_graph_beats_the_space_on_our_worlds():
    found = score_worlds(map(simulate, range(3)), [Encoding()])
    assert found[GRAPH, Encoding()].mean(axis=0) == pytest.approx([1, 0.90], abs=0.03)
    assert found[SPACE, Encoding()].mean(axis=0) == pytest.approx([1, 0.76], abs=0.03)


def test_a_seed_fixes_the_world():
    assert simulate(0, 200) == simulate(0, 200) != simulate(1, 200)
