"""What is no part of a word never reaches one, and the text is kept as it was written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from distgraph_ingest.cleaning.plain import Plain
from distgraph_ingest.parsing.parsers import ParserChoice, dictionary
from distgraph_ingest.reading.documents import text_document
from tests.ingest.support import run, sentences, trees

IS_WORD = dictionary(ParserChoice())


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("ﬁne oﬃce", "fine office"),
        (
            "in\u200bvis\u200d\u2060ible\ufe0f \u202aand\u202c soft\xadly, sof\xad\n  tly",
            "invisible and softly, softly",
        ),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("fish &amp;amp; chips&nbsp;&#39;n&#x27; AT&T R&D;", "fish & chips 'n' AT&T R&D;"),
        (
            'a <span class="x">re</span>fund &lt;i&gt;now&lt;/i&gt;<!-- no --><style>p{}</style>',
            "a refund now",
        ),
        ("x<y and z>3", "x<y and z>3"),
        (
            "beer.[1][2, 3] mill[4] river.[citation needed] word[a] [bracketed words]",
            "beer. mill river. word [bracketed words]",
        ),
        ("beer.¹ mill²³ 5 m² 3 km² x³ 10⁶ note†", "beer. mill 5 m² 3 km² x³ 10⁶ note"),
        (
            "**bold** _thin ice_ ~~old~~ 2*3 snake_case_name [[Page|name]] [link](a.md)",
            "bold thin ice old 2*3 snake_case_name name link",
        ),
        ("Call `os.stat(path)` or close() on a `jar`.", "Call this or this on a jar."),
        ("``quoted'' and `so' on -LRB- yes -RRB-", "``quoted'' and `so' on ( yes )"),
        (
            "cup-\nboard re-\n  paired Kuber-\nnetes some-\nthing them-\nselves",
            "cupboard repaired Kubernetes something themselves",
        ),
        (
            "well-\nknown day-to-\nday Anglo-\nSaxon e-\nbook pre-\nand post-war",
            "well-known day-to-day Anglo-Saxon e-book pre- and post-war",
        ),
    ],
    ids=range(13),
)
def test_what_the_parser_reads(written, plain):
    assert Plain(written, IS_WORD).text == plain


NOISE = [
    "ﬁ",
    "\u200b",
    "&amp;",
    "<b>",
    "[1]",
    "  ",
    "\n",
    "**",
    "e\u0301",
    "re-\npaired",
    "`a.b`",
    "[[x|y]]",
    "²",
    "\xa0",
]


@given(st.lists(st.sampled_from([*NOISE, "@", "@", " "]), max_size=20))
def test_each_word_leads_back_to_where_it_was_written(pieces):
    written = "".join(f" W{at}x " if piece == "@" else piece for at, piece in enumerate(pieces))
    plain = Plain(written, IS_WORD)
    for at in (at for at, piece in enumerate(pieces) if piece == "@"):
        assert plain.source(plain.text.index(f"W{at}x")) == written.index(f"W{at}x")


def test_sentences_are_quoted_as_written_and_none_is_dropped():
    written = ["The monks brewed the beer.[1]", "<b>The oﬃcer</b> ﬁlled the ﬂask.", "It is 48213."]
    assert [sentence.text for sentence in sentences("  ".join(written))] == written
    (whole,) = run([text_document(text := "  ".join(written) + "\n  The room has 20 m².")])
    assert (whole.passages[0].text, "m²" in whole.passages[0].trees) == (text, True)


@pytest.mark.parametrize(
    "lines",
    [
        ["Jobs:", "- Painted the fence", "- Replaced the lock", "The dog chewed the shoes."],
        ["1. Painted the fence", "2) Replaced the lock"],
        ["Kitchen rules", "The cook washes the pans and the farmer cuts the wheat."],
        ["Kitchen rules", "=============", "The cook washes"],
        ["we fixed the bike", "my sister baked cookies", "the dog chewed my shoes"],
        ["Ann: we fixed the bike today. great", "Bob: my sister baked some cookies"],
    ],
    ids=range(6),
)
def test_lines_that_stand_apart_are_never_fused(lines):
    assert trees("\n".join(lines)) == [tree for line in lines for tree in trees(line)]


@pytest.mark.parametrize(
    "text",
    [
        "The chef sliced\nthe bread with a knife.",
        "The old chef sent a letter to\nMary, who lives with her brother in a house by the sea.",
        "The chef, who was tired of it all\n- and no wonder - sliced the bread.",
        "The bakery was opened by the chef in\n1990. It sells bread.",
    ],
)
def test_a_wrapped_sentence_is_not_split(text):
    assert trees(text) == trees(text.replace("\n", " "))
