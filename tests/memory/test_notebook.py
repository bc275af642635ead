from xml.etree import ElementTree

import pandas
import pytest

from distgraph import InputError


@pytest.fixture
def learned(memory):
    memory.add_trees(["((slice bread) (with knife))", "(<script>& knife)", "(owl null)"], id="<b>notes")
    return memory


def shown(result):
    """The text of each row, of nested tables too. Parsing fails on any markup that was not escaped."""
    page = ElementTree.fromstring(f"<div>{result._repr_html_()}</div>")
    assert {element.tag for element in page.iter()} <= {"div", "table", "tr", "th", "td", "p"}
    return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


def test_a_result_shows_as_a_table_of_its_fields(learned):
    result = learned.relatedness("<script>&", "knife")
    assert ["source", "<script>&"] in shown(result)
    assert ["score", f"{result.score:.4g}"] in shown(result)


def test_a_list_shows_a_row_for_each_result(learned):
    assert shown(learned.words("kn")) == [["word", "count", "pos", "zipf"], ["knife", "2", "", "8.398"]]
    assert shown(learned.documents())[1][0] == "<b>notes"
    assert len(shown(learned.related("knife", 3))) == 4
    assert "No results" in learned.words("z")._repr_html_()


def test_a_long_list_says_how_much_it_leaves_out(learned):
    results = learned.score([("bread", "knife")] * 100)
    assert len(shown(results)) == 61
    assert "and 40 more" in results._repr_html_()


def test_an_explanation_shows_its_parts_and_their_sentences(learned):
    rows = shown(learned.explain("<script>&", "knife"))
    assert ["path", "<script>&, (<script>& knife), knife"] in [row[:2] for row in rows]
    assert ["(<script>& knife)", "<b>notes", "2"] in [row[:3] for row in rows]


def test_results_make_a_data_frame(learned):
    assert pandas.DataFrame(learned.words("kn"))[["word", "count"]].to_dict("records") == [
        {"word": "knife", "count": 2}
    ]


def test_a_data_frame_comes_back_with_its_index_and_columns_and_the_scores(learned):
    frame = pandas.DataFrame(
        {"Source": ["bread", "bread", "(knfie)"], "target": ["knife", "null", "bread"], "score": [7, 1, 5]},
        index=[9, 3, 3],
    )
    before = frame.copy()
    scored = learned.score(frame)
    assert frame.equals(before)
    assert scored[frame.columns].equals(before)
    assert scored["distgraph_score"].tolist()[:2] == [learned.relatedness("bread", "knife").score, 0]
    assert scored["distgraph_score"].isna().tolist() == [False, False, True]
    assert scored["unknown"].tolist() == ["", "", "knfie"]


def test_a_role_column_may_have_gaps(memory):
    memory.add("The dogs chased the cats. The cats chased the mice.")
    roles = ["agent", None, "patient"]
    scored = memory.score(pandas.DataFrame({"source": "chase", "target": "dog", "role": roles}))
    assert scored["score"].tolist() == [memory.relatedness("chase", "dog", role=role).score for role in roles]
    assert scored["score"].nunique() == 3


def test_an_empty_data_frame_still_gets_the_columns(learned):
    assert "log_score" in learned.score(pandas.DataFrame({"source": [], "target": []}))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"source": ["a"], "traget": ["b"]}, 'no "target" column; it has source, traget'),
        ({"source": ["owl"], "Target": ["a"], "TARGET": ["b"]}, "more than one"),
    ],
)
def test_a_data_frame_that_cannot_be_scored_is_refused(learned, columns, message):
    with pytest.raises(InputError, match=message):
        learned.score(pandas.DataFrame(columns))
