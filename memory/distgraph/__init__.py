"""A semantic memory: text becomes one weighted graph, which says how related two words or phrases are."""

from distgraph.budget import Budget
from distgraph.errors import (
    CutShortError,
    DamagedError,
    DistgraphError,
    InputError,
    LimitError,
    NotFoundError,
    ParserError,
    ReadOnlyError,
    StoreError,
    UnknownWordError,
)
from distgraph.memory import Memory, memories
from distgraph.results.bench import Cell, Completion, Control, Keyword, Line, Matrix
from distgraph.results.documents import (
    Checked,
    Forgotten,
    Link,
    Outcome,
    ParsedSentence,
    Stats,
    StoredDocument,
    StoredPassage,
)
from distgraph.results.explanations import Evidence, Explanation, Part, WordPair
from distgraph.results.notebook import Page, Ranking, Results
from distgraph.results.recalled import Recalled, RecallEvaluation, Step
from distgraph.results.scores import Evaluation, Relatedness, RelatedWord
from distgraph.results.words import (
    Activated,
    KnownWord,
    Neighbour,
    Neighbourhood,
    Partner,
    Sketch,
    SketchRow,
    Slot,
)
from distgraph.settings import Settings
from distgraph.tabular.scoring import BadRow, ScoredTable
from distgraph.tabular.spreadsheet import to_csv
from distgraph_ingest.document import Document
from distgraph_ingest.reading.documents import text_document, tree_document
from distgraph_ingest.reading.files import Upload

__all__ = [
    "Activated",
    "BadRow",
    "Budget",
    "Cell",
    "Checked",
    "Completion",
    "Control",
    "CutShortError",
    "DamagedError",
    "DistgraphError",
    "Document",
    "Evaluation",
    "Evidence",
    "Explanation",
    "Forgotten",
    "InputError",
    "Keyword",
    "KnownWord",
    "LimitError",
    "Line",
    "Link",
    "Matrix",
    "Memory",
    "Neighbour",
    "Neighbourhood",
    "NotFoundError",
    "Outcome",
    "Page",
    "ParsedSentence",
    "ParserError",
    "Part",
    "Partner",
    "Ranking",
    "ReadOnlyError",
    "RecallEvaluation",
    "Recalled",
    "RelatedWord",
    "Relatedness",
    "Results",
    "ScoredTable",
    "Settings",
    "Sketch",
    "SketchRow",
    "Slot",
    "Stats",
    "Step",
    "StoreError",
    "StoredDocument",
    "StoredPassage",
    "UnknownWordError",
    "Upload",
    "WordPair",
    "memories",
    "text_document",
    "to_csv",
    "tree_document",
]
