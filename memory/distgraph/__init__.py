"""A semantic memory: text becomes one weighted graph, which says how related two words or phrases are."""

from distgraph.budget import Budget
from distgraph.errors import (
    CutShortError,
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
from distgraph.results.documents import Outcome, ParsedSentence, Stats, StoredDocument
from distgraph.results.explanations import Evidence, Explanation, Part, WordPair
from distgraph.results.notebook import Results
from distgraph.results.scores import Evaluation, Relatedness, RelatedWord
from distgraph.results.words import Activated, KnownWord, Neighbour, Neighbourhood, Partner, Sketch, Slot
from distgraph.settings import Settings
from distgraph_ingest.document import Document
from distgraph_ingest.reading.sources import text_document, tree_document

__all__ = [
    "Activated",
    "Budget",
    "CutShortError",
    "DistgraphError",
    "Document",
    "Evaluation",
    "Evidence",
    "Explanation",
    "InputError",
    "KnownWord",
    "LimitError",
    "Memory",
    "Neighbour",
    "Neighbourhood",
    "NotFoundError",
    "Outcome",
    "ParsedSentence",
    "ParserError",
    "Part",
    "Partner",
    "ReadOnlyError",
    "RelatedWord",
    "Relatedness",
    "Results",
    "Settings",
    "Sketch",
    "Slot",
    "Stats",
    "StoreError",
    "StoredDocument",
    "UnknownWordError",
    "WordPair",
    "text_document",
    "tree_document",
]
