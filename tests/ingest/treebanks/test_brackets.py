import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph_ingest.errors import InputError, LimitError
from distgraph_ingest.reading.documents import tree_document
from distgraph_ingest.tree import bracketed, decode, encode, words
from distgraph_ingest.treebanks.brackets import MAX_DEPTH, read_brackets
from tests.ingest.support import run, sentences, trees

WORDS = st.text(st.characters(exclude_categories=["Cs", "Z", "Cc"], exclude_characters="()"), min_size=1)
TREES = st.recursive(WORDS, lambda tree: st.tuples(tree, tree).map(lambda pair: "({} {})".format(*pair)))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(TREES)
def test_a_tree_survives_reading_and_storing(text):
    assert bracketed(decode(encode(read_brackets(text)))) == text


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("() a\t\x1f", max_size=14))
def test_any_text_is_a_tree_of_its_words_or_is_refused(text):
    try:
        tree = read_brackets(text)
    except InputError:
        return
    assert text.count("(") == text.count(")")
    assert words(decode(encode(tree))) == text.replace("(", " ").replace(")", " ").split()


def test_words_are_literal():
    assert trees("(The (Dogs 42))\n\n(a)\n((b))", "trees") == ["(The (Dogs 42))", "a", "b"]


@pytest.mark.parametrize("bad", ["(a b", "a b)", "(a b c)", "()", "(a b) (c d)"])
def test_a_malformed_tree_names_its_line(bad):
    with pytest.raises(InputError, match=r'document "d", line 3: the tree'):
        run([tree_document(["(a b)", "(a\nb)", bad], "d")])


def test_nesting_has_a_limit():
    assert len(words(read_brackets("(a " * MAX_DEPTH + "a" + ")" * MAX_DEPTH))) == MAX_DEPTH + 1
    with pytest.raises(LimitError):
        read_brackets("(" * (MAX_DEPTH + 1))


def test_tokens_are_literal_and_have_no_structure():
    first, second = sentences("The  dogs\x1f2 .\n\nf(x)\n", "tokens")
    assert (first.line, first.text, words(decode(first.tree))) == (
        1,
        "The dogs 2 .",
        ["The", "dogs", "2", "."],
    )
    assert len(decode(first.tree)) == 4
    assert (second.line, words(decode(second.tree))) == (3, ["f-LRB-x-RRB-"])
