"""What both stores make of format 1, which kept only sentences with a tree, and the line of their paragraph."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from distgraph.stores.base import Record
from distgraph_ingest.document import Header, Passage, Sentence, joined_sentences
from distgraph_ingest.formats.elements import MAX_PASSAGE
from distgraph_ingest.formats.given import GIVEN_FORMATS

_ROW = re.compile(r"(.*?\.(?:csv|tsv|jsonl|ndjson)(?:\.(?:gz|xz|bz2))?)#.*", re.IGNORECASE | re.DOTALL)


def record(key: int, id: str, sentences: int, parser: str, digest: str) -> Record:
    """A file's id was its resolved path, and a row's was that and `#`."""
    maker = parser.partition(" ")[0]
    path = (row[1] if (row := _ROW.fullmatch(id)) else id) if PurePath(id).is_absolute() else None
    header = Header(id, maker if maker in GIVEN_FORMATS else "prose", path=path, parser=parser, digest=digest)
    return Record(key, sentences, None, header)


def passages(sentences: Iterable[Sentence], after: int = 0) -> Iterator[Passage]:
    """Those of one paragraph are joined, as far as they fit. Positions go on from `after`."""
    for position, group in enumerate(_groups(sentences), after + 1):
        text, spans = joined_sentences([sentence.text for sentence in group])
        trees = "\n".join([sentence.tree for sentence in group])
        yield Passage(position, group[0].line, group[0].line, "paragraph", (), text, spans, trees)


def _groups(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    group: list[Sentence] = []
    size = 0
    for sentence in sentences:
        if group and (sentence.line != group[0].line or size + len(sentence.text) > MAX_PASSAGE):
            yield group
            group, size = [], 0
        group.append(sentence)
        size += len(sentence.text) + 1
    if group:
        yield group
