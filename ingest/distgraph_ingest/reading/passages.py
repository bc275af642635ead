"""Split a text into the passages of its format, each of which can be analysed without the others."""

from collections.abc import Iterable, Iterator

from distgraph_ingest.document import Passage
from distgraph_ingest.errors import InputError, LimitError, place
from distgraph_ingest.reading.files import whole_lines
from distgraph_ingest.reading.prose import paragraphs

PASSAGE_FORMATS = ("prose", "lines", "trees", "tokens", "penn", "conllu")
PARSED_FORMATS = ("prose", "lines")
MAX_SENTENCE = 1_000_000  # characters in one given tree or line of tokens


def split_passages(fragments: Iterable[str], format: str, origin: str) -> Iterator[Passage]:
    """The passages of a text that arrives in pieces of any size."""
    if format in PARSED_FORMATS:
        return paragraphs(fragments, by_line=format == "lines")
    lines = whole_lines(fragments, origin, MAX_SENTENCE)
    if format == "penn":
        return _balanced(lines, origin)
    if format == "conllu":
        return _blocks(lines, origin)
    return (Passage(number, text) for number, text in enumerate(map(str.strip, lines), 1) if text)


def _balanced(lines: Iterable[str], origin: str) -> Iterator[Passage]:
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
            yield Passage(start, " ".join(held))
            held = []
        elif size > MAX_SENTENCE:
            raise _too_long(origin, start, 'is a "(" never closed?')
    if held:
        raise InputError(f'{place(origin, start)}: the tree is unbalanced: a "(" is never closed')


def _blocks(lines: Iterable[str], origin: str) -> Iterator[Passage]:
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
            yield Passage(number - len(held), "\n".join(held))
            held, size = [], 0
    if held:
        yield Passage(number - len(held) + 1, "\n".join(held))


def _too_long(origin: str, line: int, hint: str) -> LimitError:
    return LimitError(
        f"{place(origin, line)}: the sentence is over the limit of {MAX_SENTENCE:,} characters; {hint}"
    )
