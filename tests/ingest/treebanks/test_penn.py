import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph_ingest.errors import InputError, LimitError
from distgraph_ingest.grammar.english import english
from distgraph_ingest.tree import Join, decode, fold, words
from distgraph_ingest.treebanks.penn import read_penn
from tests.ingest.support import sentences, trees

TREEBANK = """*x* a comment, as the treebank's files have *x*

( (S
    (NP-SBJ-1 (DT The) (NNS loaves) (PRN (-LRB- -LRB-) (NN rye) (-RRB- -RRB-)))
    (VP (VBD were)
      (VP (VBN sliced)
        (NP (-NONE- *-1))
        (PP (IN by) (NP-LGS (DT a) (JJ well-known) (NN chef)))))
    (. .)))
(ROOT (NP (NN bread))) (TOP (S (NP (PRP It)) (VP (VBZ is))))
"""
PHRASES = ["S", "NP", "NP-SBJ", "VP", "PP", "SBAR", "ADJP", "ADVP-TMP", "PRT", "UCP", "X=2"]
TAGS = ["NN", "NNP", "VB", "JJ", "RB", "IN", "RP", "DT", "CC", ",", "PRP", "MD", "-NONE-"]
TREES = st.recursive(
    st.sampled_from(TAGS).map(lambda tag: nltk.Tree(tag, ["w"])),
    lambda tree: st.builds(nltk.Tree, st.sampled_from(PHRASES), st.lists(tree, min_size=1, max_size=5)),
    max_leaves=20,
)


@pytest.mark.parametrize(
    ("text", "penn"),
    [
        (
            "The chef sliced the bread",
            "(S (NP (DT The) (NN chef)) (VP (VBD sliced) (NP (DT the) (NN bread))))",
        ),
        (
            "The bread was sliced by the chef.",
            "(S (NP (DT The) (NN bread)) (VP (VBD was) (VP (VBN sliced) (PP (IN by) "
            "(NP (DT the) (NN chef))))) (. .))",
        ),
        (
            "The chef's knives are very sharp.",
            "(S (NP (NP (DT The) (NN chef) (POS 's)) (NNS knives)) (VP (VBP are) (ADJP (RB very) (JJ sharp)))"
            " (. .))",
        ),
        (
            "She gave the dog a bone.",
            "(S (NP (PRP She)) (VP (VBD gave) (NP (DT the) (NN dog)) (NP (DT a) (NN bone))) (. .))",
        ),
        (
            "He wants to go to the market.",
            "(S (NP-SBJ-1 (PRP He)) (VP (VBZ wants) (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB go)"
            " (PP-DIR (TO to) (NP (DT the) (NN market))))))) (. .))",
        ),
        (
            "I met the chef who sells t-shirts, apples and pears.",
            "(S (NP (PRP I)) (VP (VBD met) (NP (NP (DT the) (NN chef)) (SBAR (WHNP (WP who)) "
            "(S (VP (VBZ sells) (NP (NNS t-shirts) (, ,) (NNS apples) (CC and) (NNS pears))))))) (. .))",
        ),
        (
            "They sent an e-mail.",
            "(S (NP (PRP They)) (VP (VBD sent) (NP (DT an) (NN e) (HYPH -) (NN mail))) (. .))",
        ),
    ],
)
def test_a_penn_tree_gives_the_words_roles_and_text_that_prose_does(text, penn):
    assert sentences(penn, "penn") == sentences(text)


def test_a_treebank_file():
    found = sentences(TREEBANK, "penn")
    assert [(sentence.line, sentence.text) for sentence in found] == [
        (3, "The loaves (rye) were sliced by a well-known chef."),
        (10, "bread"),
        (10, "It is"),
    ]
    assert trees(TREEBANK, "penn") == ["((loaf rye) (slice (by (well-known chef))))", "bread"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TREES)
def test_the_binary_tree_has_every_word_and_bracket_that_nltk_reads(tree):
    tree = nltk.Tree.fromstring(str(tree))
    for number, place in enumerate(tree.treepositions("leaves")):
        tree[place] = f"w{chr(97 + number // 26)}{chr(97 + number % 26)}q"
    kept = {word for word, tag in tree.pos() if tag in TAGS[:7]}
    found = [decode(encoded) for _, encoded in read_penn(str(tree), english()) if encoded]
    ours = set()

    def join(left, right, _):
        ours.add(left | right)
        return left | right

    for binary in found:
        assert len(fold(binary, lambda word: frozenset([word.text]), join)) == 1
        assert all(symbol.relation for symbol in binary if isinstance(symbol, Join))
    leaves = [word for binary in found for word in words(binary)]
    auxiliary_or_marker = {word for word, tag in tree.pos() if tag in ("VB", "IN", "RP")}
    assert len(leaves) == len(set(leaves))
    assert kept - auxiliary_or_marker <= set(leaves) <= kept
    given_spans = {frozenset(subtree.leaves()) & frozenset(leaves) for subtree in tree.subtrees()}
    assert {span for span in given_spans if len(span) > 1} <= ours


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["(", ")", "(NP", "(NN a)", "(-NONE- *)", "b"]), max_size=8).map(" ".join))
def test_what_we_accept_nltk_accepts(text):
    try:
        found = read_penn(text, english())
    except InputError:
        return
    assert sum(len(words(decode(tree))) for _, tree in found) == nltk.Tree.fromstring(
        f"(X {text})"
    ).leaves().count("a")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("(S (NP (NN a))\n(NP (NN b))", "never closed"),
        ("(NP (NN a)))", "closes nothing"),
        ("(NP (NN a) b)", "has no tag"),
        ("(NP a b)", "neither a phrase nor a tagged word"),
        ("plain words", "outside any bracket"),
        ("(slice bread)", "--format trees"),
    ],
)
def test_a_malformed_tree_names_its_line(bad, message):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        sentences(f"(NP\n(NN a))\n{bad}\n", "penn")


def test_depth_needs_no_recursion_and_length_has_a_limit():
    assert trees("(NP " * 5000 + "(NN a)" + ")" * 5000, "penn") == ["a"]
    with pytest.raises(LimitError, match="line 1: the sentence is over the limit"):
        trees("(NP " + "(NN a)" * 5000 + ")", "penn")
