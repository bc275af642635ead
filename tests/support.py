"""What several test files need."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DISTGRAPH = [sys.executable, "-m", "distgraph_service"]

A = "The chef sliced the bread with a knife."
B = "The farmer cut the wheat with a scythe."
C = "The chef sliced the cheese with a wire."


def unavailable(reason):
    """Skip a test that this machine cannot run. In CI everything must run."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared(*parts):
    """A file of the research data, which has other owners and so lives beside the repository."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        unavailable(f"the research data is not at {path}")
    return path


def distgraph(*args, **options):
    """Run the command in a new process."""
    command = [*DISTGRAPH, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def flags(place):
    """The `db` and `name` keywords of a memory, as options of a command."""
    return [part for name, value in place.items() for part in (f"--{name}", value)]


@contextmanager
def serving(*args, **options):
    """Run `distgraph serve` on a free port. Yields its address and its process."""
    command = [*DISTGRAPH, "serve", "--port", "0", *map(str, args)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            said = ""
            while not (found := re.search(r"Serving .* at (http\S+)", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            yield found[1], process
        finally:
            process.terminate()
