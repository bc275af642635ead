"""What goes into the pipeline, and what comes out of it."""

from collections.abc import Iterable
from typing import NamedTuple


class Passage(NamedTuple):
    """What is analysed in one piece: a paragraph of prose, one given tree, one line of tokens.

    `broken` marks a piece of a long paragraph that had to end where no sentence does.
    """

    line: int
    text: str
    broken: bool = False


class Document(NamedTuple):
    """A document that has not been analysed. `passages` may be lazy, and is read once.

    `origin` is what messages call it: the file that it came from, if any.
    """

    id: str
    format: str
    passages: Iterable[Passage]
    origin: str = ""


class Sentence(NamedTuple):
    """`line` is where its passage starts, so the sentences of a paragraph share it. `tree` is encoded."""

    line: int
    text: str
    tree: str


class Analysed(NamedTuple):
    """A document on its way into a store.

    `digest` covers the content and `parser`, the name of whatever made the trees. Each of `parts` is of
    bounded size; those of a large document are parsed as they are asked for, and can be read only once.
    """

    id: str
    digest: str
    parser: str
    parts: Iterable[list[Sentence]]


class Unchanged(NamedTuple):
    """A document that the store already holds with this content, and that was therefore not parsed."""

    id: str
