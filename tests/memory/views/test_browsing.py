from dataclasses import asdict

import pytest

from distgraph import InputError, Memory, NotFoundError, UnknownWordError
from tests.support import A


def test_completion_gives_the_commonest_words_that_are_still_there(memory):
    memory.add_trees(["(knot knife)", "(Knave knot)", "(kit knee)"])
    memory.add_trees(["(knit knit)"], id="gone")
    assert memory.words("kn", 2)[0].word == "knit"
    memory.forget("gone")
    assert [(each.word, each.count) for each in memory.words("KN")] == [
        ("knot", 2),
        ("Knave", 1),
        ("knee", 1),
        ("knife", 1),
    ]
    assert [known.word for known in memory.words("", 2)] == ["knot", "kit"]
    assert memory.words("z") == []


def test_a_phrase_lists_its_children_and_then_its_heaviest_parents(memory):
    memory.add_trees(["(z (a b))", "(z (a b))", "((a b) longer)", "(y (a b))", "(x (a b))"])
    found = memory.neighbourhood("(a b)", 4)
    assert (found.node, found.kind, found.count, found.edges) == ("(a b)", "phrase", 5, 6)
    assert [(each.node, each.relation, each.count) for each in found.neighbours] == [
        ("a", "child", 5),
        ("b", "child", 5),
        ("(z (a b))", "parent", 2),
        ("(x (a b))", "parent", 1),
    ]
    assert sum(each.share for each in memory.neighbourhood("(a b)").neighbours) == pytest.approx(1)


def test_every_label_leads_back_to_its_node(memory):
    deep = "".join(f"(w{n} " for n in range(300)) + "end" + ")" * 300
    memory.add_trees(['("quoted (a a))', "(a\\ '=1)", deep, "(alone)"])
    labels = memory.to_scipy()[1]
    assert deep in labels
    assert [memory.neighbourhood(label, 1).node for label in labels] == labels
    assert memory.neighbourhood("(a a)").count == 1


def test_a_node_may_be_typed_as_a_source_is(memory):
    memory.add(A)
    assert memory.neighbourhood("sliced the bread").node == "(slice bread)"
    with pytest.raises(NotFoundError, match=r"\(slice knife\) never occurs"):
        memory.neighbourhood("(slice knife)")
    with pytest.raises(UnknownWordError, match="did you mean knife"):
        memory.neighbourhood("knfie")
    with pytest.raises(InputError, match="the node is empty"):
        memory.neighbourhood(" ")


def test_cooccurring_words_are_neighbours():
    with Memory(":memory:", graph="cooccurrence", window=2, window_weight="inverse") as memory:
        memory.add("a b c", format="tokens")
        found = memory.neighbourhood("a").neighbours
    assert [(each.node, each.relation, each.count) for each in found] == [
        ("b", "nearby", 1),
        ("c", "nearby", 0.5),
    ]


def test_http_gives_the_same(memory, client):
    memory.add_trees(["(bread knife)"])
    assert client.get("/words?prefix=k").json() == [{"word": "knife", "count": 1, "pos": "", "zipf": 8.699}]
    assert client.get("/neighbourhood?node=knife").json() == asdict(memory.neighbourhood("knife"))
    assert client.get("/neighbourhood?node=(knfie)").json()["suggestions"] == {"knfie": ["knife"]}
    assert client.get("/words?limit=0").status_code == 422
