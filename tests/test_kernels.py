import shutil
import subprocess
import sys

from tests.support import ROOT

FIND = """
import numpy as np
from distgraph.arrays.constituents import find_phrase
from distgraph.arrays.rows import Counts, Rows
print(find_phrase(Rows.of(Counts(np.array([1]), np.array([0]), 7.0)), 0, 1), sum(find_phrase.stats.cache_hits.values()))
"""


def test_a_saved_kernel_is_dropped_when_a_file_that_it_calls_into_changes(tmp_path):
    shutil.copytree(
        ROOT / "memory/distgraph", tmp_path / "distgraph", ignore=shutil.ignore_patterns("__pycache__")
    )

    def found_and_reused():
        return subprocess.check_output([sys.executable, "-c", FIND], cwd=tmp_path, text=True).split()

    assert [found_and_reused(), found_and_reused()] == [["7", "0"], ["7", "1"]]
    rows = tmp_path / "distgraph/arrays/rows.py"
    rows.write_text(rows.read_text().replace("    return low\n", "    return len(ids)\n"))
    assert found_and_reused() == ["-1", "0"]
