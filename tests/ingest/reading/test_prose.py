import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph_ingest.formats.elements import MAX_PASSAGE
from distgraph_ingest.formats.prose import paragraphs
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.reading.documents import text_document
from distgraph_ingest.tree import Join, Relation, Word, bracketed, decode
from tests.ingest.support import run, sentences, trees
from tests.support import ROOT, A, B

TREE_A = "(chef ((slice bread) (with knife)))"
TREE_B = "(farmer ((cut wheat) (with scythe)))"


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        (A, TREE_A),
        ("John preserved the cucumber with vinegar.", "(john ((preserve cucumber) (with vinegar)))"),
        ("Mary poured the orange-juice with a pitcher.", "(mary ((pour orange-juice) (with pitcher)))"),
        ("A well-known chef sent two e-mails.", "((well-known chef) (send e-mail))"),
        ("The chef gave the job up.", "(chef ((give up) job))"),
        ("The chef gave up the job.", "(chef ((give up) job))"),
        ("The chef cooked and the farmer slept.", "((chef cook) (farmer sleep))"),
        ("The chef did not slice 3 loaves.", "(chef ((not slice) (3 loaf)))"),
        ("The bread is fresh in the morning.", "(bread (fresh (in morning)))"),
        ("The mayor raised taxes and installed the lights.", "(mayor ((raise tax) (install light)))"),
    ],
)
def test_shapes(text, tree):
    assert trees(text) == [tree]


@pytest.mark.parametrize(
    ("text", "joins"),
    [
        ("The bread was sliced by the chef.", [("complement", False), ("subject", False), ("object", True)]),
        ("The bread is fresh.", [("predicate", False)]),
        ("He saw the chef who cooks.", [("subject-of", False), ("object", False)]),
    ],
)
def test_roles(text, joins):
    found = [symbol for symbol in decode(sentences(text)[0].tree) if isinstance(symbol, Join)]
    assert found == [Join(Relation(relation), right) for relation, right in joins]


def test_layout_changes_nothing():
    assert trees("\ufeffThe chef sli\xadced\r\n  the\xa0bread with\ra knife.\r\n") == [TREE_A]


def test_typography_changes_the_text_and_not_the_tree():
    plain = "\"He's a well-known chef,\" they've said."
    typeset = "“He’s a well‑known chef,” they’ve said."
    assert [(s.text, s.tree) for s in sentences(typeset)] == [(typeset, sentences(plain)[0].tree)]


def test_terminal_colours_are_not_words():
    assert trees(f"\x1b[1;32m{A} \x1b[0m") == [TREE_A]


def test_accents_are_composed():
    assert trees("The chef opened a cafe\u0301.") == ["(chef (open caf\xe9))"]


@pytest.mark.parametrize("text", ["", " \n\t\n", "... ?! --"])
def test_nothing_to_learn(text):
    assert [(sentence.text, sentence.tree) for sentence in sentences(text)] == [(text, "")] * bool(
        text.strip()
    )


def test_a_sentence_has_the_line_of_its_paragraph():
    found = sentences(f"\n{A}\n{B}\n \n\n{A}")
    assert [(sentence.line, sentence.text) for sentence in found] == [(2, A), (2, B), (6, A)]


def test_parse_text_gives_what_an_ingest_stores():
    text = f"{A} {B}\n\n" * 20
    assert parse_text(text, ParserChoice()) == sentences(text)


def test_in_lines_each_line_is_one_sentence():
    found = sentences(f"{A} {B}\nThe owl hunts\nThe vole hides", "lines")
    assert [(s.line, s.text) for s in found] == [(1, f"{A} {B}"), (2, "The owl hunts"), (3, "The vole hides")]


def test_one_huge_line_is_cut_only_between_sentences():
    (document,) = run([text_document(f"{A} " * 30_000)])
    assert len(document.sentences) == 30_000
    assert {(sentence.text, bracketed(decode(sentence.tree))) for sentence in document.sentences} == {
        (A, TREE_A)
    }


def test_a_run_without_punctuation_is_split_and_reported():
    middle = " ".join(random.Random(0).choices(["stone", "river", "green", "walk", "under"], k=5000))
    notices = []
    (document,) = run([text_document(f"\n\n{A} {middle} {B}", "d")], notices=notices)
    first, *between, last = document.sentences
    assert [bracketed(decode(first.tree)), bracketed(decode(last.tree))] == [TREE_A, TREE_B]
    assert " ".join(sentence.text for sentence in between) == middle
    assert len(notices) == 1
    assert notices[0].startswith('document "d", line 3: no sentence ends')


def test_a_title_is_not_taken_for_the_end_of_a_sentence():
    pieces = list(paragraphs(["She thanked Mr. Smith for the bread. " * 500]))
    assert len(pieces) > 1
    assert all(piece.text.endswith("bread.") for piece in pieces)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.randoms(use_true_random=True), st.integers(1, 9000))
def test_cuts_depend_on_the_paragraph_alone(rng, size):
    vocabulary = ["word", "Word", "end.", "and,", "x" * 5000]
    words = rng.choices(vocabulary, [1000, 30, rng.choice([0, 1, 50]), rng.choice([0, 9]), 0.3], k=3000)
    wrapped = "".join(word + rng.choices([" ", "\n", "  ", " \n "], [40, 1, 9, 1])[0] for word in words)
    pieces = list(paragraphs(wrapped[start : start + size] for start in range(0, len(wrapped), size)))
    pieces = [piece._replace(text=piece.text.replace("\n", " ")) for piece in pieces]
    assert pieces == list(paragraphs([" ".join(words)]))
    assert "".join(piece.text for piece in pieces).replace(" ", "") == "".join(words)
    assert max(len(piece.text) for piece in pieces) <= MAX_PASSAGE + 1


def test_the_examples_in_the_manual_are_true():
    rows = re.findall(r"^\| (.+\.) \| `(\(.+\))` \|", (ROOT / "docs" / "parsing.md").read_text("utf-8"), re.M)
    assert len(rows) > 5
    assert [(text, *trees(text)) for text, _ in rows] == rows


@pytest.mark.parametrize("dash", [".--", ",-- ", "-- ", " --", "----", ".—", '!--"', "--"])
def test_a_dash_is_never_part_of_a_word(dash):
    sentences = parse_text(f"The chef sliced the bread{dash}Farmers grow the wheat.", ParserChoice())
    forms = [symbol.form for found in sentences for symbol in decode(found.tree) if isinstance(symbol, Word)]
    assert forms == ["chef", "sliced", "bread", "farmers", "grow", "wheat"]
