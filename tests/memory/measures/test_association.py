import csv
import lzma
import math
import random
from collections import Counter
from functools import cache
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import Memory
from distgraph.arrays.building import advance, build
from distgraph.arrays.tables.links import SIDE_BITS, SIDES, SLOTS
from distgraph.changes import Block, Changes, Head
from distgraph.measures import Pair, association
from distgraph.measures.activation import formula as activation
from distgraph.measures.association import scoring, shortlist
from distgraph.measures.association.constants import CONSTANTS
from distgraph.measures.association.parts import parts as parts_of
from distgraph.options import Options
from distgraph.query.ranking import best_targets
from distgraph.query.spellings import Spellings
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.tree import Join, Relation, Word, decode, encode
from distgraph_ingest.treebanks.brackets import read_brackets
from tests.memory.measures import association_twin
from tests.support import ROOT, A, B, C, shared

LEAVES = [
    Word(text, text, pos)
    for text, pos in [("dog", "NOUN"), ("cat", "NOUN"), ("eat", "VERB"), ("use", "VERB")]
]
LEAVES += [Word(text, text, "ADP") for text in ("with", "amid")]
JOINS = st.builds(Join, st.sampled_from(Relation), st.booleans())
TREES = st.recursive(
    st.sampled_from(LEAVES).map(lambda leaf: (leaf,)),
    lambda inner: st.builds(lambda left, right, join: (*left, *right, join), inner, inner, JOINS),
    max_leaves=16,
)


def block(paragraphs, key=1):
    trees = [(line, encode(tree)) for line, paragraph in enumerate(paragraphs, 1) for tree in paragraph]
    return Block([key] * len(trees), [line for line, _ in trees], "\n".join(tree for _, tree in trees))


def built(*blocks):
    return build(Head("test", 1, "token", {}), blocks)


def advanced(graph, block, removed=()):
    return advance(graph, Changes(graph.head, False, list(removed), {}), [block])


@cache
def example_paragraphs():
    paragraphs = []
    for path in sorted((ROOT / "examples/corpus").glob("*.txt")):
        sentences = parse_text(path.read_text(), ParserChoice("spacy", None))
        paragraphs += [[decode(s.tree) for s in group] for _, group in groupby(sentences, lambda s: s.line)]
    return paragraphs


@cache
def example():
    return built(block(example_paragraphs())), association_twin.Twin(example_paragraphs())


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(scoring, "smallness", lambda _: 0.0)


def nested(words):
    return tuple(map(Word, words)) + (Join(),) * (len(words) - 1)


def score(graph, source, target, role=None):
    return math.exp(association.log_scores(graph, [Pair(source, target, role)], Options())[0])


def best_five(graph, source):
    return best_targets(graph, Spellings(graph.lexicon, ParserChoice()), source, 5, None, Options())


def cells(graph, table):
    return zip(
        *(part.tolist() for part in graph.tables[table].gather(np.arange(len(graph.counts)))), strict=True
    )


@settings(max_examples=150)
@given(st.lists(st.lists(TREES, min_size=1, max_size=3), min_size=1, max_size=3))
def test_the_tables_hold_what_plain_loops_count(paragraphs):
    graph, twin = built(block(paragraphs)), association_twin.Twin(paragraphs)
    texts = graph.words.texts
    assert {(texts[a], texts[b]): n for a, b, n in cells(graph, "company")} == twin.near
    links = {
        (texts[word], texts[column >> SIDE_BITS], (SLOTS[column % SIDES // 2], bool(column % 2))): count
        for word, column, count in cells(graph, "links")
    }
    assert links == {(word, *c): n for word, row in twin.rows["kind"].items() for c, n in row.items()}


def test_words_and_phrases_score_as_the_formula_says(as_if_large):
    graph, twin = example()
    rng, compared = random.Random(0), 0
    words = [
        word
        for word in sorted(twin.words)
        if twin.count[word] > 2 and "ADP" not in graph.lexicon.parts_of_speech(word)
    ]
    for _ in range(150):
        source, target = (rng.sample(words, rng.choice([1, 1, 2, 3, 4])) for _ in range(2))
        if source != target and (strength := twin.strength(source, target)):
            found = score(graph, nested(source), nested(target))
            assert found == pytest.approx(association_twin.score(strength), rel=1e-9)
            compared += 1
    assert compared > 100


@pytest.mark.parametrize("role", [None, "agent", "instrument"])
def test_a_small_memory_blends_in_the_paths_as_the_formula_says(role):
    graph, twin = example()
    rng, compared = random.Random(0), 0
    linked = sorted((head, filler) for head, _, filler in twin.links if head != filler)
    for head, target in rng.sample(linked, 40) + [rng.sample(sorted(twin.words), 2) for _ in range(40)]:
        pair = Pair((Word(head),), (Word(target),))
        there, back = activation.log_scores(
            graph, [pair, Pair(pair[1], pair[0])], Options(measure="activation")
        )
        if there > -math.inf:
            contexts = twin.role_strength(role, head, [], target) if role else twin.strength([head], [target])
            expected = twin.with_paths(contexts, math.exp(there), math.exp(back), role, head, target)
            assert score(graph, *pair[:2], role) == pytest.approx(association_twin.score(expected), rel=1e-9)
            compared += 1
    assert compared > 40


def test_there_are_few_constants():
    assert len(CONSTANTS) <= 25


def test_a_batch_scores_as_its_pairs_do_alone(as_if_large):
    graph, _ = example()
    trees = [nested(text.split()) for text in ("knife", "saw", "slice bread", "cut board", "chef cut cake")]
    pairs = [Pair(a, b, role) for a in trees for b in trees for role in (None, "patient", "instrument")]
    alone = [association.log_scores(graph, [pair], Options())[0] for pair in pairs]
    assert association.log_scores(graph, pairs, Options()) == pytest.approx(alone, abs=1e-12)


def test_scores_after_learning_and_forgetting_equal_those_of_a_fresh_build(as_if_large):
    paragraphs = example_paragraphs()
    first, second, third = (block(paragraphs[start::3], key) for key, start in ((1, 2), (2, 1), (3, 0)))
    lived = advanced(advanced(built(first), second), third, removed=[1])
    fresh = built(third, second)
    words = [(Word(word),) for word in sorted(fresh.lexicon.vocabulary)[::6]]
    pairs = [Pair(a, b, role) for a in words for b in words for role in (None, "patient", "location")]
    expected = association.log_scores(fresh, pairs, Options())
    assert association.log_scores(lived, pairs, Options()) == pytest.approx(expected, abs=1e-10)
    for source in words[:10]:
        assert best_five(lived, source) == best_five(fresh, source)


@pytest.mark.parametrize("small", [0.0, 0.3, 0.9])
@pytest.mark.parametrize("role", [None, "patient", "instrument"])
def test_parts_make_up_the_whole_score(monkeypatch, small, role):
    monkeypatch.setattr(scoring, "smallness", lambda _: small)
    graph, _ = example()
    parts = parts_of(graph, Pair(nested(["slice", "bread"]), nested(["knife"]), role))
    shares = [part.share for part in parts]
    assert sum(shares) == pytest.approx(1)
    assert min(shares) > 0
    assert shares == pytest.approx(sorted(shares, reverse=True))
    assert any(part.cue == "path" for part in parts) == (small > 0)


def test_parts_name_the_shared_contexts_in_proportion(as_if_large):
    graph, twin = example()
    parts = parts_of(graph, Pair(nested(["onion"]), nested(["carrot"])))
    onion, carrot = twin.unit("topic", "onion"), twin.unit("topic", "carrot")
    scale = (
        twin.cue("topic", "onion", "carrot")
        / twin.strength(["onion"], ["carrot"])
        / association_twin.dot(onion, carrot)
    )
    expected = {
        word: weight * carrot[word] * scale for word, weight in onion.items() if weight * carrot.get(word, 0)
    }
    assert {part.via: part.share for part in parts if part.cue == "topic"} == pytest.approx(expected)
    assert ("kind", "peel", "object", False) in [(p.cue, p.via, p.slot, p.via_is_filler) for p in parts]


def test_three_sentences_give_sensible_scores(memory):
    memory.add(f"{A} {B} {C}")
    knife, cheese, scythe = (memory.relatedness("bread", word) for word in ("knife", "cheese", "scythe"))
    assert knife.measure == "association"
    assert 1 > knife.score > scythe.score > 0
    assert cheese.score > scythe.score
    assert memory.relatedness("knife", "bread").score == knife.score
    assert memory.relatedness("bread", "bread").score == 1
    assert memory.relatedness(A, "knife").score > 0.5
    assert knife.activation == memory.relatedness("bread", "knife", measure="activation").score


@pytest.mark.parametrize("is_large", [False, True])
def test_only_words_with_no_path_score_zero(memory, request, is_large):
    if is_large:
        request.getfixturevalue("as_if_large")
    memory.add(f"{A} The owls hunted the voles.")  # one paragraph, so they do keep company
    memory.add_trees(["(knife a)", "(a b)", "(b c)", "(c d)", "(alone)"])
    assert [memory.relatedness("bread", word).score for word in ("owl", "alone")] == [0, 0]
    assert memory.relatedness("bread", "d").score > 0
    assert not {"owl", "vole", "hunt"} & {each.word for each in memory.related("bread", 100, pos="noun")}


@pytest.mark.parametrize("is_large", [False, True])
def test_word_order_counts(memory, request, is_large):
    if is_large:
        request.getfixturevalue("as_if_large")
    memory.ingest(ROOT / "examples/corpus")
    memory.add("The dogs chased the cats. The cats chased the mice. The cats ate the cheese.")
    for target in ("mouse", "cat eat cheese"):
        assert (
            memory.relatedness("dog chase cat", target).score
            != memory.relatedness("cat chase dog", target).score
        )
    assert memory.relatedness("dog chase cat", "cat chase dog").score < 1


def test_a_passive_reads_as_its_active(memory, as_if_large):
    memory.ingest(ROOT / "examples/corpus")
    active, passive = "The chef sliced the bread.", "The bread was sliced by the chef."
    memory.add(passive)
    assert (
        memory.relatedness(active, "cook cut cake").score
        == memory.relatedness(passive, "cook cut cake").score
    )


def test_a_phrase_scores_the_same_in_brackets(memory, as_if_large):
    memory.ingest(ROOT / "examples/corpus")
    plain, bracketed = memory.score([("cut with a knife", "bread"), ("(cut (with knife))", "bread")])
    assert plain.score == bracketed.score


def test_tokens_with_no_grammar_have_association_too(tmp_path, as_if_large):
    lines = [f"{a} {b}" for a in ("dog", "cat") for b in ("fur paw tail", "pet vet paw")]
    lines += [f"{a} {b}" for a in ("car", "van") for b in ("road fuel tyre", "tyre oil vet")]
    with Memory(tmp_path / "tokens.db", graph="cooccurrence") as memory:
        memory.add("\n".join(lines + [f"x{n} y{n}" for n in range(50)]), format="tokens")
        assert memory.relatedness("dog", "cat").score > memory.relatedness("dog", "van").score > 0
        assert memory.relatedness("dog", "cat", role="agent").score == memory.relatedness("dog", "cat").score


def test_a_full_stop_that_is_left_out_joins_nothing(tmp_path, as_if_large):
    with Memory(tmp_path / "tokens.db", graph="cooccurrence", full_stop=False) as memory:
        memory.add(
            "dog bark . . .\ncat purr . . .\n" + "".join(f"x{n} .\n" for n in range(200)), format="tokens"
        )
        assert memory.relatedness("dog", "cat").score == 0


@pytest.mark.parametrize("corpus", ["base", "no_both", "no_grow_pepper", "no_preserve_pepper"])
@pytest.mark.parametrize("form", ["with", "nowith"])
def test_the_default_solves_experiments_1a_to_2b(memory, corpus, form):
    with lzma.open(shared("dissertation", "ch5", "corpora", f"{corpus}.{form}.trees.txt.xz"), "rt") as file:
        memory.add_trees(file.read().splitlines())
    with shared("dissertation", "ch5", "test_items.tsv").open() as file:
        items = list(csv.DictReader(file, delimiter="\t"))
    instruments = sorted({item["rank1"] for item in items})
    hits = Counter()
    for item in items:
        results = memory.score(
            [(f"({item['verb']} {item['theme']})", instrument) for instrument in instruments]
        )
        best, second, *_ = sorted(results, key=lambda result: -result.score)
        hits[item["ch5_exp"]] += best.target == item["rank1"] and best.score > second.score * (1 + 1e-9)
    assert hits == {"1a": 32, "1b": 16, "2a": 32, "2b": 16}


@pytest.mark.parametrize("is_large", [False, True])
def test_related_gives_pair_scores_and_no_prepositions(memory, request, is_large):
    if is_large:
        request.getfixturevalue("as_if_large")
    memory.ingest(ROOT / "examples/corpus")
    listed = memory.related("slice bread", 40)
    assert [each.score for each in listed] == [
        memory.relatedness("slice bread", each.word).score for each in listed
    ]
    assert [each.score for each in listed] == sorted((each.score for each in listed), reverse=True)
    assert not {"slice", "bread", "with", "in", "on"} & {each.word for each in listed}
    assert "knife" in [each.word for each in memory.related("slice bread", pos="noun")]
    assert "with" in [each.word for each in memory.related("knife", pos="adp")]
    assert (min(each.count for each in memory.related("bread", 1000)) > 1) == is_large


def test_rare_words_are_listed_when_there_are_no_others(memory):
    memory.add_trees([f"(eat food{number:04})" for number in range(2500)])
    assert [each.word for each in memory.related("eat", 2)] == ["food0000", "food0001"]


def test_pruning_keeps_the_true_best(monkeypatch, as_if_large):
    monkeypatch.setattr(shortlist, "SPARE", 15)
    monkeypatch.setattr(shortlist, "stretches", lambda _, words, most: np.full(len(words), most))
    graph, twin = example()
    found = 0
    sources = [word for word, _ in twin.count.most_common(40)]
    for source in sources:
        tree = read_brackets(f"({source})")
        listed = best_five(graph, tree)
        allowed = [
            word
            for word, count in twin.count.items()
            if word != source
            and count >= shortlist.least_count(graph, tree)
            and "ADP" not in graph.lexicon.parts_of_speech(word)
        ]
        true = sorted(allowed, key=lambda word: -twin.strength([source], [word]))[:5]
        found += len({each.word for each in listed} & set(true))
    assert found >= 0.95 * 5 * len(sources)


def test_a_word_of_one_stretch_is_listed_only_for_a_source_of_one_stretch(memory, as_if_large):
    filler = [f"(x{number} y{number})" for number in range(60)]
    memory.add_trees(["(feed dog)", "(feed cat)", *filler] * 6 + ["(feed rex)", "(feed fido)"] * 6)
    assert {"cat", "rex"} & {each.word for each in memory.related("dog")} == {"cat"}
    assert "rex" in [each.word for each in memory.related("dog", min_count=1)]
    assert "rex" in [each.word for each in memory.related("fido")]


def test_min_count_sets_the_floor_of_related(client, memory):
    memory.add_trees(["(cut cake)", "(cut pie)", "(eat pie)"])
    assert {found.word for found in memory.related("cut", min_count=1)} == {"cake", "pie", "eat"}
    assert [found["word"] for found in client.get("/related?source=cut&min_count=2").json()] == ["pie"]


def test_only_the_same_phrase_scores_1(memory):
    memory.add("The dog bit the man. The cat was bitten by the dog.")
    same = memory.score([("The dog has bitten.", "A dog will bite."), ("(dog bite)", "The dog was bitten.")])
    assert [result.score for result in same] == [1, 1]
    for pair in (("The dog has bitten.", "The dog was bitten."), ("(dog (bite man))", "((dog bite) man)")):
        assert memory.relatedness(*pair).score < 0.9
        assert {part.reason for part in memory.explain(*pair).parts} != {"the same word"}
