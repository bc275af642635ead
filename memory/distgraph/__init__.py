"""A semantic memory: text becomes one weighted graph, which says how related two words or phrases are."""

from distgraph.errors import (
    DistgraphError,
    InputError,
    LimitError,
    NotFoundError,
    ParserError,
    ReadOnlyError,
    StoreError,
    UnknownWordError,
)
from distgraph.memory import Memory
from distgraph.results import ParsedSentence, Relatedness, RelatedWord, Stats
from distgraph.settings import Settings
from distgraph.stores.base import Outcome, StoredDocument
from distgraph_ingest.sources import text_document, tree_document

__all__ = [
    "DistgraphError",
    "InputError",
    "LimitError",
    "Memory",
    "NotFoundError",
    "Outcome",
    "ParsedSentence",
    "ParserError",
    "ReadOnlyError",
    "RelatedWord",
    "Relatedness",
    "Settings",
    "Stats",
    "StoreError",
    "StoredDocument",
    "UnknownWordError",
    "text_document",
    "tree_document",
]
