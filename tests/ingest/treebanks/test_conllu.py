import conllu as reference
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph_ingest.errors import InputError
from distgraph_ingest.grammar.tokens import KEPT
from distgraph_ingest.tree import decode, fold, words
from tests.ingest.support import conllu, sentences, trees
from tests.support import A

FRENCH = """# newdoc id = cuisine

# sent_id = 1
1\tLes\tle\tDET\t_\t_\t2\tdet\t_\t_
2\tÉlèves\télève\tNOUN\t_\t_\t3\tnsubj\t_\t_
3\tparlent\tparler\tVERB\t_\t_\t0\troot\t_\t_
3.1\tparlent\tparler\tVERB\t_\t_\t_\t_\t3:conj\t_
4-5\tdu\t_\t_\t_\t_\t_\t_\t_\t_
4\tde\tde\tADP\t_\t_\t6\tcase\t_\t_
5\tle\tle\tDET\t_\t_\t6\tdet\t_\t_
6\tpain perdu\t_\tNOUN\t_\t_\t3\tobl:arg\t_\tSpaceAfter=No
7\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_
"""
LABELS = ["nsubj", "obj", "obl", "case", "cop", "flat", "conj", "amod", "acl:relcl", "compound:prt", "aux"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            A,
            "The the DET 2 det|chef chef NOUN 3 nsubj|sliced slice VERB 0 root|the the DET 5 det|"
            "bread bread NOUN 3 obj|with with ADP 8 case|a a DET 8 det|knife knife NOUN 3 obl",
        ),
        (
            "The bread was sliced by Ann Marie Lee.",
            "bread bread NOUN 3 nsubj:pass|was be AUX 3 aux:pass|sliced slice VERB 0 root|by by ADP 5 case|"
            "Ann Ann PROPN 3 obl:agent|Marie Marie PROPN 5 flat|Lee Lee PROPN 5 flat",
        ),
        (
            "The bread is very fresh.",
            "bread bread NOUN 4 nsubj|is be AUX 4 cop|very very ADV 4 advmod|fresh fresh ADJ 0 root",
        ),
        (
            "The bread is in the hot oven.",
            "bread bread NOUN 5 nsubj|is be AUX 5 cop|in in ADP 5 case|hot hot ADJ 5 amod|"
            "oven oven NOUN 0 root",
        ),
        (
            "She sells apples, pears and plums.",
            "sells sell VERB 0 root|apples apple NOUN 1 obj|pears pear NOUN 2 conj|and and CCONJ 5 cc|"
            "plums plum NOUN 2 conj",
        ),
        (
            "She lives in Paris and in Rome.",
            "lives live VERB 0 root|in in ADP 3 case|Paris Paris PROPN 1 obl|in in ADP 5 case|"
            "Rome Rome PROPN 3 conj",
        ),
    ],
)
def test_universal_dependencies_give_the_words_and_roles_that_prose_does(text, rows):
    assert sentences(conllu(*rows.split("|")), "conllu")[0].tree == sentences(text)[0].tree


def test_multi_word_tokens_and_empty_nodes():
    (sentence,) = sentences(FRENCH, "conllu")
    assert (sentence.line, sentence.text) == (3, "Les Élèves parlent du pain perdu.")
    assert trees(FRENCH, "conllu") == ["(élève (parler (de pain_perdu)))"]


def test_the_text_comment_is_the_text():
    assert sentences("# text = Pain !\n" + conllu("Pain pain NOUN 0 root"), "conllu")[0].text == "Pain !"


def test_a_postposition_stays_on_its_side():
    rows = conllu("猫 猫 NOUN 3 obl", "と と ADP 1 case", "遊ぶ 遊ぶ VERB 0 root")
    assert trees(rows, "conllu") == ["((猫 と) 遊ぶ)"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.randoms(use_true_random=True), st.integers(1, 12))
def test_any_tree_keeps_each_content_word_that_the_conllu_library_reads(rng, size):
    order = rng.sample(range(1, size + 1), size)
    heads = {id: rng.choice(order[:index]) if index else 0 for index, id in enumerate(order)}
    tags = ["NOUN", "VERB", "ADP", "ADP", "ADJ", "AUX", "DET"]
    text = conllu(
        *(f"F l{chr(96 + id)} {rng.choice(tags)} {heads[id]} {rng.choice(LABELS)}" for id in sorted(heads))
    )
    found = [decode(sentence.tree) for sentence in sentences(text, "conllu") if sentence.tree]
    expected = [token["lemma"] for token in reference.parse(text)[0] if token["upos"] in KEPT]
    may_dangle = {token["lemma"] for token in reference.parse(text)[0] if token["upos"] == "ADP"}
    kept = [word for tree in found for word in words(tree)]
    assert len(kept) == len(set(kept))
    assert set(expected) - may_dangle <= set(kept) <= set(expected)
    assert all(len(fold(tree, str, lambda *_: "")) == 1 for tree in found)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("2 b b NOUN _ _ 1 obj _ _", "line 5: CoNLL-U has 10 fields"),
        ("2\tb\tb\tNOUN\t_\t_\t1\tobj\t_\t_\t_", "line 5: CoNLL-U has 10 fields"),
        ("1\tb\tb\tNOUN\t_\t_\t0\troot\t_\t_", "line 5: the ID"),
        ("2\tb\tb\tNOUN\t_\t_\t3\tobj\t_\t_", "line 5: the HEAD"),
        ("2\tb\tb\tNOUN\t_\t_\t2\tobj\t_\t_", "line 5: the HEAD"),
        ("2\tb\tb\tNOUN\t_\t_\t_\t_\t_\t_", "line 5: the HEAD"),
        ("2\tb\tb\tNN\t_\t_\t1\tobj\t_\t_", "line 5: the UPOS"),
        ("2\tb\tb\tADP\t_\t_\t3\tcase\t_\t_\n3\tc\tc\tNOUN\t_\t_\t2\tobl\t_\t_", "line 3: .* cycle"),
    ],
)
def test_a_malformed_sentence_names_its_line(bad, message):
    good = conllu("a a VERB 0 root")
    with pytest.raises(InputError, match=message):
        sentences(f"{good}\n# sent_id = 2\n{good}{bad}\n", "conllu")
