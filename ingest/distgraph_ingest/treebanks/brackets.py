"""Read unlabelled bracketed trees, such as `(chef (slice bread))`. Words are taken literally."""

import re

from distgraph_ingest.errors import InputError, LimitError, excerpt
from distgraph_ingest.tree import Join, Symbol, Tree, Word

MAX_DEPTH = 1000

_TOKEN = re.compile(r"[()]|[^\s()]+")


def read_brackets(text: str) -> Tree:
    """Read one tree. `(a)` and `a` are both the word `a`."""
    symbols: list[Symbol] = []
    children = [0]  # how many each open bracket has so far; the first entry counts whole trees
    for token in _TOKEN.findall(text):
        if token == "(":
            children.append(0)
            if len(children) > MAX_DEPTH + 1:
                raise LimitError(f"the tree is nested more than {MAX_DEPTH:,} deep, which is the limit")
            continue
        if token != ")":
            symbols.append(Word(token))
        elif len(children) == 1:
            raise _refusal(text, 'is unbalanced: a ")" closes nothing')
        elif (count := children.pop()) == 2:
            symbols.append(Join())
        elif count != 1:
            raise _refusal(text, f"has a bracket with {count} children; write two to each, as in (a (b c))")
        children[-1] += 1
    if len(children) > 1:
        raise _refusal(text, 'is unbalanced: a "(" is never closed')
    if children[0] != 1:
        raise _refusal(text, f"has {children[0]} parts outside any bracket; write one tree, as in (a (b c))")
    return tuple(symbols)


def _refusal(text: str, fault: str) -> InputError:
    return InputError(f'the tree "{excerpt(text)}" {fault}')
