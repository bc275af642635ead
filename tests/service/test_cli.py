import csv
import io
import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from distgraph_service.cli import main
from tests.support import ROOT, A, C, distgraph

COMMANDS = main.list_commands(None)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*args, input=None, code=0):
        result = CliRunner().invoke(main, args, input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.stderr if code else result.stdout

    return run


def test_learn_ask_and_forget(run, tmp_path):
    (tmp_path / "a.txt").write_text(A)
    assert "Learned 1 sentence." in run("ingest", "a.txt")
    assert "Nothing was learned." in run("ingest", "./a.txt")
    assert json.loads(run("ingest", "-", "--id", "c", "--json", input=C)) == [
        {"id": "c", "status": "added", "sentences": 1}
    ]
    assert json.loads(run("relatedness", "sliced the bread", "Knives", "--json"))["target_reading"] == "knife"
    assert "did you mean knife?" in run("relatedness", "bread", "knfie")
    assert run("parse", A).startswith("(chef ((slice bread) (with knife)))\n  object of slice: bread\n")
    run("forget", "a.txt")
    assert [document["id"] for document in json.loads(run("documents", "--json"))] == ["c"]
    assert json.loads(run("--db", "distgraph.db", "stats", "--json"))["words"] == 5


def test_no_path_is_valid_json(run):
    run("ingest", "--format", "trees", "-", input="(a b)\n(c d)")
    result = json.loads(run("relatedness", "a", "c", "--json"), parse_constant=pytest.fail)
    assert (result["score"], result["log_score"]) == (0, None)


def test_score_keeps_rows_and_columns(run, tmp_path):
    run("ingest", "--format", "trees", "-", input="(null NaN)\n(None true)\n(=cmd null)")
    rows = [
        ["null", "NaN", "-1.5"],
        ["None", "null", "2"],
        ["true", "absent", "3"],
        ["=cmd", "null", "4"],
    ] * 1250
    (tmp_path / "pairs.csv").write_text("Source;Target;Score\n" + "\n".join(map(";".join, rows)))
    scored = list(
        csv.DictReader(io.StringIO(run("score", "pairs.csv", "--measure", "activation")), delimiter=";")
    )
    assert [[row["Source"].lstrip("'"), row["Target"], row["Score"]] for row in scored] == rows
    assert [(row["distgraph_score"], row["unknown"]) for row in scored[:3]] == [
        ("0.25", ""),
        ("0.0", ""),
        ("", "absent"),
    ]
    assert (scored[3]["Source"], scored[3]["source_reading"]) == ("'=cmd", "'=cmd")


def test_what_score_writes_does_not_depend_on_the_locale(run, tmp_path):
    run("ingest", "--format", "trees", "-", input="(café 茶)")
    (tmp_path / "pairs.csv").write_text("source,target\ncafé,茶\n", encoding="utf-8")
    scored = distgraph(
        "score", "pairs.csv", env={**os.environ, "PYTHONIOENCODING": "cp1252"}, encoding="utf-8"
    )
    assert scored.stdout.splitlines()[1].startswith("café,茶,association,0.")


def test_control_characters_do_not_reach_the_terminal(run):
    run("ingest", "--format", "trees", "-", "--id", "\x1b]0;title\x07", input="(a b)")
    assert "\\x1b]0;title\\x07" in run("documents")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["relatedness", "a", "b"], "no memory at distgraph.db"),
        (["ingest", "absent.txt"], "absent.txt"),
        (["score", "absent.csv"], "absent.csv"),
        (["serve", "--host", "0.0.0.0"], "DISTGRAPH_API_KEY"),
        (["serve", "--read-only", "--port", "0"], "no memory at"),
        (["stats", "--db", "http://localhost"], "http"),
    ],
)
def test_errors_name_the_cause_and_create_nothing(run, tmp_path, args, cause):
    message = run(*args, code=1)
    assert message.startswith("error: ")
    assert cause in message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("serve", "starter")])
def test_the_examples_in_help_run(run, tmp_path, name):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    run("ingest", "examples/corpus")
    examples = [
        line.strip()
        for line in main.get_command(None, name).help.splitlines()
        if line.strip().startswith("distgraph ")
    ]
    assert examples
    for example in examples:
        run(*shlex.split(example.partition(" > ")[0])[1:])


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_documented(name):
    assert f"`{name}" in (ROOT / "docs" / "reference.md").read_text()


def test_help_loads_no_heavy_library():
    code = "import sys, distgraph_service.cli as c; c.main(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"numpy", "numba", "scipy", "spacy", "fastapi", "neo4j"}.isdisjoint(loaded)


def test_a_folder_is_read_back_followed_and_forgotten(run, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "a.md").write_text(f"# Tools\n\n## Sharp\n\n{A}\n\n    code\n")
    (notes / "b.txt").write_text(C)
    run("ingest", "notes", "--metadata", "tag=x", "--metadata", "tag=y")
    assert run("show", "notes/a.md").endswith(
        f'tag    ["x", "y"]\n\n# Tools\n\n## Sharp\n\n{A}\n\n```\ncode\n```\n'
    )
    assert "b.txt" in run("documents", "--where", "tag=y", "--search", "wire")
    (notes / "b.txt").unlink()
    assert "forgotten" in run("ingest", "notes", "--sync", "--dry-run")
    assert run("forget", "notes", "--dry-run").count("Would forget") == 2
    assert "is empty" in run("forget", "", code=1)
    assert len(json.loads(run("forget", "notes", "--json"))["forgotten"]) == 2


def test_a_failed_ingest_says_what_it_stored(run, tmp_path):
    (tmp_path / "good.trees").write_text("(a b)")
    (tmp_path / "bad.trees").write_text("(a b")
    stored, _, error = run("ingest", "good.trees", "bad.trees", code=1).splitlines()
    assert (
        stored.split()[0],
        stored.endswith("good.trees"),
        error.startswith("error: bad.trees, line 1"),
    ) == ("added", True, True)


def test_a_table_is_shown_row_by_row(run, tmp_path):
    (tmp_path / "t.csv").write_text("text\n" + "\n".join(f"It is {number}." for number in range(11)))
    run("ingest", "t.csv")
    shown = [line for line in run("show", "t.csv", "--offset", "1").splitlines() if line.startswith("It is")]
    assert shown == [f"It is {number}." for number in range(1, 11)]
    assert "no document" in run("show", "u.csv", code=1)
