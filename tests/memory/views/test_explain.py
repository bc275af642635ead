import json
import math
from dataclasses import asdict, replace
from itertools import pairwise

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import InputError, Memory
from distgraph_service.cli import main
from tests import oracle
from tests.support import ROOT, A, B, C

corpora = st.lists(oracle.trees("abcde", 4), min_size=1, max_size=7)
MEASURES = ["activation", "association", "similarity", "walk"]


def learned(*documents, **keywords):
    """Each document is named by its own trees, so that its id does not depend on the order."""
    memory = Memory(":memory:", **keywords)
    for trees in documents:
        memory.add_trees(trees, id=" ".join(trees)[:100])
    return memory


def assert_adds_up(explanation):
    whole = math.fsum(part.contribution for part in explanation.parts) + explanation.remainder
    assert whole == pytest.approx(explanation.score, rel=1e-9, abs=0)
    assert explanation.remainder >= 0
    assert all(part.contribution > 0 for part in explanation.parts)


def known_tree(data, corpus):
    words = sorted({word for tree in corpus for word, _ in oracle.places(tree)})
    return oracle.written(data.draw(oracle.trees(words, 3)))


@pytest.fixture(scope="module")
def large():
    """The example corpus, with enough other words that contexts decide an association."""
    with Memory(":memory:", workers=1) as memory:
        memory.ingest(ROOT / "examples" / "corpus")
        memory.add_trees([f"(filler{number})" for number in range(5000)])
        yield memory


@settings(max_examples=100)
@given(corpora, st.data(), st.integers(0, 2), st.sampled_from(["log", "raw"]), st.sampled_from([1, 3, 1000]))
def test_the_parts_are_the_strongest_simple_paths_with_ties_by_text(corpus, data, extra, weights, limit):
    edges, weigh = oracle.edge_counts(corpus), math.log1p if weights == "log" else float
    words = sorted({word for tree in corpus for word, _ in oracle.places(tree)})
    source, target = (data.draw(st.sampled_from(words)) for _ in range(2))
    expected = [
        (
            list(map(oracle.written, path)),
            [weigh(edges[a][b]) / sum(map(weigh, edges[a].values())) for a, b in pairwise(path)],
        )
        for path in ([(source,)] if source == target else oracle.simple_paths(edges, source, target, extra))
    ]
    expected.sort(key=lambda path: (-round(math.log(math.prod(path[1])), 9), path[0]))

    with learned(list(map(oracle.written, corpus))) as memory:
        found = memory.explain(
            source, target, limit, measure="activation", extra_steps=extra, weights=weights
        )
    assert [part.nodes for part in found.parts] == [nodes for nodes, _ in expected[:limit]]
    for part, (_, shares) in zip(found.parts, expected, strict=False):
        assert part.edge_shares == pytest.approx(shares, rel=1e-9)
        assert part.contribution == pytest.approx(math.prod(shares), rel=1e-9)
    assert found.remainder == pytest.approx(
        sum(math.prod(shares) for _, shares in expected[limit:]), abs=1e-10
    )


@settings(max_examples=80)
@given(corpora, st.data(), st.sampled_from(MEASURES), st.sampled_from(["constituent", "cooccurrence"]))
def test_contributions_sum_to_the_score(corpus, data, measure, graph):
    source, target = known_tree(data, corpus), known_tree(data, corpus)
    with learned(list(map(oracle.written, corpus)), graph=graph) as memory:
        short, full = (memory.explain(source, target, limit, measure=measure) for limit in (2, 1000))
        result = asdict(memory.relatedness(source, target, measure=measure))
    assert asdict(short).items() >= result.items()
    assert_adds_up(short)
    assert len(short.parts) <= 2
    assert math.fsum(part.contribution for part in full.parts) == pytest.approx(full.score, rel=1e-9, abs=0)
    assert all(part.sentences for part in full.parts)
    assert sum(pair.weight for pair in full.words) == pytest.approx(1)
    if measure != "association":
        assert math.prod(pair.score**pair.weight for pair in full.words) == pytest.approx(
            full.score, rel=1e-9
        )


@settings(max_examples=25)
@given(st.lists(corpora, min_size=2, max_size=4), st.data(), st.sampled_from(MEASURES[:2]))
def test_any_history_gives_the_same_explanation(documents, data, measure):
    texts = [list(map(oracle.written, corpus)) for corpus in documents]
    source, target = known_tree(data, documents[0]), known_tree(data, documents[-1])
    with learned(*texts) as fresh, learned(["(e (d (c (b (a z)))))"]) as changed:
        for trees in reversed(texts):
            changed.words()  # so that the arrays follow each change
            changed.add_trees(trees, id=" ".join(trees)[:100])
        changed.forget("(e (d (c (b (a z)))))")
        assert changed.explain(source, target, 4, measure=measure) == fresh.explain(
            source, target, 4, measure=measure
        )


def test_a_path_leads_to_its_sentences_by_document_and_position(memory):
    memory.add(f"{B} {C}\n\n{A}", id="notes")
    (part,) = memory.explain("Knives", "bread", measure="activation").parts
    assert part.nodes == ["knife", "(with knife)", "((slice bread) (with knife))", "(slice bread)", "bread"]
    assert [asdict(evidence) for evidence in part.sentences] == [
        {
            "about": "((slice bread) (with knife))",
            "document": "notes",
            "position": 3,
            "line": 3,
            "passage": 2,
            "text": A,
            "forms": ["sliced", "bread", "with", "knife"],
        }
    ]


def test_a_sentence_with_the_words_but_not_the_phrase_is_not_quoted():
    with learned(["(b a)"] * 100 + ["(a (c b))", "((((((((a b) c) d) e) f) g) h) i)"]) as memory:
        parts = memory.explain("a", "b", measure="activation", extra_steps=0).parts
    assert {part.nodes[1]: [each.position for each in part.sentences] for part in parts} == {
        "(b a)": [1, 2],
        "(a b)": [102],
    }


@pytest.mark.parametrize("measure", MEASURES)
def test_a_forgotten_document_is_never_quoted(stored, measure):
    stored.add(A, id="a")
    stored.add(C, id="c")

    def quoted():
        parts = stored.explain("chef", "slice", 100, measure=measure, order=(1, 3)).parts
        return {evidence.text for part in parts for evidence in part.sentences}

    assert quoted() == {A, C}
    stored.forget("c")
    assert quoted() == {A}
    stored.add(A.replace("chef", "Chef"), id="a")
    assert quoted() == {A.replace("chef", "Chef")}


def test_ten_of_a_billion_tied_paths_are_found_without_listing_them():
    ladder = [tree for n in range(30) for tree in (f"(w{n} w{n + 1})", f"(w{n + 1} w{n})")]
    with learned(ladder) as memory:
        found = memory.explain("w0", "w30", measure="activation", extra_steps=2)
    assert len({tuple(part.nodes) for part in found.parts}) == 10
    assert [part.share for part in found.parts] == pytest.approx([2**-30] * 10)


def test_each_word_of_a_phrase_is_heard_and_none_descends_into_its_sister():
    trees = ["((slice bread) knife)", *(f"(bread (knife x{n}))" for n in range(5)), "(bread knife)"]
    with learned(trees) as memory:
        found = memory.explain("(slice bread)", "knife", 4, measure="activation", extra_steps=2)
    assert [(pair.source, pair.weight) for pair in found.words] == [("slice", 0.5), ("bread", 0.5)]
    assert [part.nodes for part in found.parts if part.nodes[0] == "slice"] == [
        ["slice", "(slice bread)", "((slice bread) knife)", "knife"]
    ]


@pytest.mark.parametrize("measure", MEASURES)
def test_unknown_words_and_no_path_are_told_apart(measure):
    with learned(["(bread knife)", "(owl vole)"]) as memory:
        unknown = memory.explain("bread", "(knfie)", measure=measure)
        apart = memory.explain("(bread owl)", "knife", measure=measure)
    assert (unknown.score, unknown.remainder, unknown.suggestions) == (None, None, {"knfie": ["knife"]})
    assert (apart.score, apart.remainder, apart.parts) == (0, 0, [])
    assert [pair.source for pair in apart.words if not pair.score] == ["owl"]


def test_a_window_is_shown_by_sentences_within_it():
    with Memory(":memory:", graph="cooccurrence", cross_sentences=True) as memory:
        memory.add("a x y z b\nx a b\nc y\nb y z c", id="d", format="tokens")
        within, across = (memory.explain("b", word, 1, measure="activation").parts[0] for word in "ac")
    assert [evidence.text for evidence in within.sentences] == ["x a b"]
    assert [evidence.text for evidence in across.sentences] == ["x a b", "c y"]


@pytest.mark.parametrize(
    ("source", "target", "role"),
    [
        ("tomato", "cucumber", None),
        ("slice bread", "knife", None),
        ("cut cake", "cut cloth", None),
        ("slice bread", "cut plank", None),
        ("slice", "carrot", "patient"),
        ("cut", "cook", "agent"),
        ("cut plank", "saw", "instrument"),
        ("wash", "sink", "location"),
    ],
)
def test_every_context_and_filler_has_a_share_a_reason_and_sentences(large, source, target, role):
    found = large.explain(source, target, 1000, role=role)
    assert math.fsum(part.contribution for part in found.parts) == pytest.approx(found.score, rel=1e-9)
    assert {part.kind for part in found.parts} - {"path"}
    assert len({(*part.nodes, part.reason) for part in found.parts}) == len(found.parts)
    for part in found.parts:
        assert part.reason and part.sentences, part
        assert all(form in each.text.lower() for each in part.sentences for form in each.forms)
    short = large.explain(source, target, 3, role=role)
    assert short == replace(found, parts=found.parts[:3], remainder=short.remainder)
    assert_adds_up(short)


def test_a_shared_slot_is_shown_for_both_words(large):
    parts = {part.reason: part for part in large.explain("tomato", "cucumber", 1000).parts}
    part = parts["both are the object of wash"]
    assert part.nodes == ["tomato", "wash", "cucumber"]
    assert [each.forms for each in part.sentences] == [["washes", "tomato"], ["washes", "cucumber"]]


def test_a_role_quotes_only_sentences_with_that_role(memory):
    memory.add("The dogs chased the cats. The cats chased the mice.")
    for role, sentence in (("agent", "The cats chased the mice."), ("patient", "The dogs chased the cats.")):
        (seen,) = [part for part in memory.explain("chase", "cat", role=role).parts if part.kind == "seen"]
        assert [evidence.text for evidence in seen.sentences] == [sentence]


@pytest.mark.parametrize("limit", [0, 1001, 2.5])
def test_a_bad_limit_is_refused(limit):
    with learned(["(a b)"]) as memory, pytest.raises(InputError, match="limit must be"):
        memory.explain("a", "b", limit)


def test_every_door_gives_the_same_explanation(memory, client):
    memory.add(f"{A} {C}", id="notes")
    expected = asdict(memory.explain("slice bread", "wire", 1))
    arguments = ["explain", "slice bread", "wire", "--limit", "1", "--db", memory.address]
    assert json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout) == expected
    assert (
        client.get("/explain", params={"source": "slice bread", "target": "wire", "limit": 1}).json()
        == expected
    )
    assert client.get("/explain?source=a&target=b&limit=0").status_code == 422

    lines = CliRunner().invoke(main, [*arguments, "--measure", "activation"]).stdout.splitlines()
    assert any(line.startswith("bread → wire") for line in lines)
    assert " 50.0%  slice → (slice cheese) → ((slice cheese) (with wire)) → (with wire) → wire" in lines
    assert f"        “{C}” (notes, sentence 2)" in lines
    assert lines[-1].startswith(" 50.0%  everything else")


def test_a_long_sentence_is_cut_around_its_words_in_the_terminal(memory):
    before, after = ("".join(f"({side}{n} " for n in range(60)) for side in "xy")
    memory.add_trees([f"{before}((bread knife) {after}z{')' * 121}"])
    output = (
        CliRunner()
        .invoke(
            main,
            ["explain", "bread", "knife", "--limit", "1", "--measure", "activation", "--db", memory.address],
        )
        .stdout
    )
    quoted = " ".join(output[output.index("“") :].split())
    assert quoted.startswith("“…") and "(bread knife)" in quoted and len(quoted) < 300
