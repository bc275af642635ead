"""A table of pairs comes back as it was saved."""

import pytest

from distgraph import BadRow, Upload


@pytest.fixture
def scored(memory):
    memory.add_trees(["(käse brot)"])
    return lambda content, **options: memory.score_file(
        Upload("p.csv", content), measure="activation", **options
    )


@pytest.mark.parametrize(
    ("encoding", "named"), [("utf-8-sig", "utf-8"), ("utf-16", "utf-8"), ("cp1252", "cp1252")]
)
def test_a_german_spreadsheet(scored, encoding, named):
    saved = 'source;target;"Urteil\r\n(1-7)"\r\nkäse;brot;6,5\r\n;;\r\nbrot;käse;2\r\n'.encode(encoding)
    written = scored(saved, encoding=named).to_bytes()
    header, first, blank, *_ = written.decode(encoding).split("\r\n")
    assert written[:8] == saved[:8]
    assert header.startswith('source;target;"Urteil\n(1-7)";measure;score;')
    assert first.startswith("käse;brot;6,5;activation;0,5;-0,69314718056;0,5;2;")
    assert blank == ";" * header.count(";")


@pytest.mark.parametrize(
    ("saved", "score"),
    [
        ("source,target\nkäse,brot", ",0.5,"),
        ("source;target\nkäse;brot", ";0,5;"),
        ("source;target;n\nkäse;brot;1.5", ";0.5;"),
        ("source\ttarget\tn\nkäse\tbrot\t1,5", "\t0,5\t"),
    ],
)
def test_the_decimal_mark_is_the_tables_own(scored, saved, score):
    assert score in scored(saved.encode()).to_bytes().decode()


def test_a_bad_row_gets_its_line_and_does_not_fail_the_others(scored):
    rows = [
        "käse,,",
        "(käse,brot,",
        "käse,brot,chef",
        "käse,brot,agent",
        "a,b,,d",
        '"open,brot,',
        "x" * 3000 + ",brot,",
    ]
    table = scored("\n".join(["source,target,role", *rows, "", "käse,brot,"]).encode())
    *bad, good = table.results
    causes = ["target is empty", "unbalanced", "not a role", "association", "4 cells", "malformed", "limit"]
    for line, (row, cause) in enumerate(zip(bad, causes, strict=True), 2):
        assert (type(row), row.line, cause in row.error) == (BadRow, line, True)
    assert good.score == 0.5
    assert (
        table.to_bytes()
        .decode()
        .split("\n")[1]
        .endswith(',"line 2: the target is empty; fill it in, or remove the row"')
    )


@pytest.mark.parametrize("row", ["{} {} {}", "{}\t{}\tV\t{}\tNONE", "{},{},{}", "{};{};{}"])
def test_ratings_may_have_no_header(memory, row):
    memory.add_trees(["(a (b (c d)))"])
    lines = [row.format(*rated) for rated in (("d", "c", "9.5"), ("d", "b", "5"), ("d", "a", "1.0"))]
    result = memory.evaluate_file(Upload("men.txt", "\n".join(lines).encode()), measure="activation")
    assert (result.rows, result.spearman) == (3, 1)
