"""The library leaves the program that uses it as it was."""

import subprocess
import sys

SCRIPT = """
import csv, gc, os, signal, sys, warnings
import spacy, starlette.convertors, threadpoolctl  # what others do as they are imported is their affair
from pathlib import Path

def state():
    return (
        csv.field_size_limit(), gc.isenabled(), gc.get_threshold(), sys.getswitchinterval(), dict(os.environ),
        signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM), set(starlette.convertors.CONVERTOR_TYPES),
        threadpoolctl.threadpool_info()[0]["num_threads"],
    )

before, seen = state(), []
from distgraph import Memory
from distgraph_service.api import create_app

def watched(items):
    for item in items:
        seen.append(gc.isenabled())
        yield item

Path("long.csv").write_text('text\\n"' + " " * 200_000 + 'The chef sliced the bread."')
with Memory(":memory:") as memory:
    assert memory.ingest("long.csv")[0].sentences == 1
    memory.add_trees(watched(["(a b)"]))
    memory.score([("a", "b")] * 2000)
    create_app(memory)
assert (state(), seen) == (before, [True])
"""


def test_nothing_global_is_changed(tmp_path):
    run = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
