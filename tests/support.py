"""What several test files need."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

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
