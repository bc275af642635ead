import os
import shutil
import subprocess
import sys

from tests.support import ROOT

FIND = """
import numpy as np
from distgraph.arrays.tables.constituents import find_phrase
from distgraph.arrays.assembling import table_of
from distgraph.arrays.counts import Counts
table = table_of(Counts(np.array([0]), np.array([1]), 7.0))
print(find_phrase(table, 0, 1), sum(find_phrase.stats.cache_hits.values()))
"""


def copied(folder):
    return shutil.copytree(
        ROOT / "memory/distgraph", folder / "distgraph", ignore=shutil.ignore_patterns("__pycache__")
    )


def found_and_reused(folder, **variables):
    command = [sys.executable, "-c", FIND]
    return subprocess.check_output(command, cwd=folder, env=os.environ | variables, text=True).split()


def test_a_saved_kernel_outlives_time_stamps_but_no_change_to_a_file_that_it_calls_into(tmp_path):
    copy = copied(tmp_path)
    assert found_and_reused(tmp_path) == ["7", "0"]
    os.utime(rows := copy / "arrays/rows.py", (0, 0))
    assert found_and_reused(tmp_path) == ["7", "1"]
    rows.write_text(rows.read_text().replace("    return low\n", "    return len(ordered)\n"))
    assert found_and_reused(tmp_path) == ["-1", "0"]


EVERY_KERNEL = """
from distgraph import Memory
memory = Memory(":memory:")
for tree in ("(a (b c))", "(a (b d))", "((a a) e)"):
    memory.add_trees([tree], tree)
    for measure in ("association", "activation", "walk", "similarity"):
        print(memory.relatedness("(b c)", "a", measure=measure).score, memory.related("a", measure=measure))
print(memory.explain("(b c)", "a"), memory.to_scipy()[1], memory.spread("a"))
"""


def test_without_the_compiler_the_answers_are_the_same():
    compiled, plain = (
        subprocess.check_output(
            [sys.executable, "-W", "error", "-c", EVERY_KERNEL], env={**os.environ, "NUMBA_DISABLE_JIT": flag}
        )
        for flag in "01"
    )
    assert plain == compiled


def test_kernels_run_with_no_folder_to_keep_them_in(tmp_path):
    copy = copied(tmp_path)
    for folder in [copy, *(path for path in copy.rglob("*") if path.is_dir())]:
        (folder / "__pycache__").touch()  # a file in its place stops even the superuser
    nowhere = dict.fromkeys(("NUMBA_CACHE_DIR", "HOME", "XDG_CACHE_HOME"), str(copy / "__pycache__"))
    assert [found_and_reused(tmp_path, **nowhere) for _ in range(2)] == [["7", "0"]] * 2
