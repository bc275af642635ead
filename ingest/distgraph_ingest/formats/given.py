"""Split a file of given trees or tokens into its sentences, each of which can be analysed without the others."""

import re
from collections.abc import Iterable, Iterator

from distgraph_ingest.errors import InputError, LimitError, place
from distgraph_ingest.formats.elements import Element
from distgraph_ingest.formats.lines import whole_lines

GIVEN_FORMATS = ("trees", "tokens", "penn", "conllu")  # those that need no parser
MAX_SENTENCE = 1_000_000  # characters in one given tree or line of tokens

_HAS_A_WORD = re.compile("^[^#]", re.MULTILINE)


def given_sentences(fragments: Iterable[str], format: str, origin: str) -> Iterator[Element]:
    """The sentences of a text that arrives in pieces of any size."""
    lines = whole_lines(fragments, origin, MAX_SENTENCE)
    if format == "penn":
        return _balanced(lines, origin)
    if format == "conllu":  # a block of comments alone is no sentence
        return (block for block in _blocks(lines, origin) if _HAS_A_WORD.search(block.text))
    return (Element(number, text) for number, text in enumerate(map(str.strip, lines), 1) if text)


def _balanced(lines: Iterable[str], origin: str) -> Iterator[Element]:
    """Runs of lines whose brackets balance. Treebank files open with comments that start with `*`."""
    held: list[str] = []
    start = depth = size = 0
    for number, line in enumerate(map(str.strip, lines), 1):
        if not held:
            if not line or line.startswith(("*", "#", ";")):
                continue
            start, size = number, 0
        held.append(line)
        depth += line.count("(") - line.count(")")
        size += len(line) + 1
        if depth < 0:
            raise InputError(f'{place(origin, number)}: the tree is unbalanced: a ")" closes nothing')
        if depth == 0:
            yield Element(start, " ".join(held))
            held = []
        elif size > MAX_SENTENCE:
            raise _too_long(origin, start, 'is a "(" never closed?')
    if held:
        raise InputError(f'{place(origin, start)}: the tree is unbalanced: a "(" is never closed')


def _blocks(lines: Iterable[str], origin: str) -> Iterator[Element]:
    """Runs of lines between blank ones."""
    held: list[str] = []
    number = size = 0
    for number, line in enumerate(lines, 1):
        if line and not line.isspace():
            held.append(line)
            size += len(line)
            if size > MAX_SENTENCE:
                raise _too_long(origin, number - len(held) + 1, "is there a blank line after each sentence?")
        elif held:
            yield Element(number - len(held), "\n".join(held))
            held, size = [], 0
    if held:
        yield Element(number - len(held) + 1, "\n".join(held))


def _too_long(origin: str, line: int, hint: str) -> LimitError:
    return LimitError(
        f"{place(origin, line)}: the sentence is over the limit of {MAX_SENTENCE:,} characters; {hint}"
    )
