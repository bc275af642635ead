"""Importing this loads the parser and the kernels, so that forked processes start at once."""

from distgraph import Memory
from tests.support import A

with Memory(":memory:") as memory:
    for _ in range(2):
        memory.add(A)
        memory.stats()
