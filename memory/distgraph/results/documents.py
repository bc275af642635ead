"""Results that describe what is stored."""

from dataclasses import dataclass
from typing import Any, Literal

from distgraph.results.notebook import Shown

Status = Literal["added", "replaced", "unchanged", "empty"]


@dataclass(frozen=True)
class Outcome:
    """What adding a document did. `sentences` is how many the document now has."""

    id: str
    status: Status
    sentences: int


@dataclass(frozen=True)
class StoredDocument:
    """A document in the memory. `parser` names what made its trees; `digest` covers that and the content."""

    id: str
    sentences: int
    parser: str
    digest: str


@dataclass
class ParsedSentence:
    """A sentence, and the tree that would be learned from it."""

    text: str
    tree: str


@dataclass
class Stats(Shown):
    """The size of a memory. `fingerprint` covers its texts, parsers and settings, but no ids and no order."""

    documents: int
    sentences: int
    tokens: int
    words: int
    phrases: int
    edges: int
    settings: dict[str, Any]
    parsers: list[str]
    fingerprint: str
