"""`python -m studies`."""

import re

from click.testing import CliRunner

from studies.__main__ import main
from studies.instruments import INSTRUMENTS, corpus


def test_the_quick_run_writes_every_table_and_plot(tmp_path, memory):
    memory.add_trees([*(sentence.tree() for sentence in corpus(0, 5)), "(trim rarity)"])
    rows = [("trim rose", tool, {"snips": 3, "shears": 2}.get(tool, 1)) for tool in INSTRUMENTS]
    rows += [("trim", "rarity", 1), ("trim", "trim", 1), ("trim", "(unseen)", 1)]
    (tmp_path / "tools").mkdir()
    lines = ["\t".join(map(str, row)) for row in [("source", "target", "score"), *rows]]
    (tmp_path / "tools/trimming.tsv").write_text("\n".join(lines))
    names = ["chapter3", "chapter4", "chapter5", "chapter6", "attachment", "ratings"]
    options = ["--quick", "--out", str(tmp_path), "--db", memory.address, "--ratings", str(tmp_path)]

    result = CliRunner().invoke(main, names + options, catch_exceptions=False)

    assert "| CTN | 1.00 | 1.00 | 1.00 | 1.00 | 1.00 | 1.00 | 1.00 |" in result.stdout
    assert "| trimming | 32 | 0.4" in result.stdout
    for name in names:
        plots = re.findall(r"\]\((.+\.png)\)", (tmp_path / f"{name}.md").read_text(encoding="utf-8"))
        assert plots
        assert all((tmp_path / plot).read_bytes().startswith(b"\x89PNG") for plot in plots)


def test_a_study_says_what_it_lacks():
    result = CliRunner().invoke(main, ["ratings"])
    assert result.exit_code == 1
    assert "needs --db and --ratings" in result.stderr
