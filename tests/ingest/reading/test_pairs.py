import pytest

from distgraph_ingest.errors import InputError
from distgraph_ingest.reading.pairs import read_pairs


@pytest.fixture
def table(tmp_path):
    def read(content, **options):
        (tmp_path / "pairs.csv").write_bytes(content.encode())
        return read_pairs(str(tmp_path / "pairs.csv"), **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "source,target,score\nnull,NaN,1.5\nNone,true,-2\n",
        "\ufeffSource;TARGET;Score\r\nnull;NaN;1,5\r\n;;\r\nNone;true;−2",
        'Ratings, by source; 2nd run\n\nsource\ttarget\tscore\nnull\tNaN\t"1,50"\n\nNone\ttrue\t-2e0\n',
        'sep=,\n"source", "target", "score"\nnull, NaN, 1.5,\nNone, true, -2,,\n',
        "score;;source ;target\r1.5;;null;NaN\r-2;;None;true\r",
    ],
)
def test_pairs_as_spreadsheets_save_them(table, content):
    found = table(content)
    assert [(row.cells[found.source], row.cells[found.target]) for row in found.filled] == [
        ("null", "NaN"),
        ("None", "true"),
    ]
    assert found.numbers(found.column("score")) == [1.5, -2]


def test_other_columns_are_kept_as_written_and_rows_know_their_lines(table):
    found = table(
        'Title\nCue;Probe;Note\na;b;"two\nlines"\n\nc;d\n', source_column="cue", target_column="probe"
    )
    assert (found.columns, found.delimiter) == (["Cue", "Probe", "Note"], ";")
    assert found.rows == [(3, ["a", "b", "two\nlines"], ""), (5, ["", "", ""], ""), (6, ["c", "d", ""], "")]
    assert found.column("role") is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("source,traget\na,b", 'no "target" column; it has "source", "traget".*--target-column'),
        ("A title\nword1;word2\na;b", 'no "source" column; it has "word1", "word2"'),
        ("source,target,target\na,b,c", 'more than one "target"'),
    ],
)
def test_a_table_that_cannot_be_read(table, content, message):
    with pytest.raises(InputError, match=message):
        table(content)


@pytest.mark.parametrize("cell", ["", "n/a", "nan", "1e999", "1_0", "1.234,5", "1,234"])
def test_a_doubtful_number_names_its_line(table, cell):
    with pytest.raises(InputError, match=r'line 3: .* in column "score"'):
        table(f"source;target;score\na;b;2\nc;d;{cell}").numbers(2)


def test_other_rows_settle_whether_a_comma_is_decimal(table):
    assert table("source;target;score\na;b;0,125\nc;d;1,234").numbers(2) == [0.125, 1.234]
