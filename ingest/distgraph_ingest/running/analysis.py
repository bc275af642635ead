"""The unit of work, which is the same in this process, in a local worker and on a cluster."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from distgraph_ingest.document import Sentence
from distgraph_ingest.errors import InputError, place
from distgraph_ingest.grammar.dependencies import RULES_VERSION
from distgraph_ingest.grammar.english import english
from distgraph_ingest.parsing.parsers import ParserChoice, parse_passages, parser_name
from distgraph_ingest.reading.passages import PARSED_FORMATS
from distgraph_ingest.tree import SYMBOL_SEPARATOR, encode
from distgraph_ingest.treebanks.brackets import read_brackets
from distgraph_ingest.treebanks.conllu import read_conllu
from distgraph_ingest.treebanks.penn import read_penn

_Reader = Callable[[str], list[tuple[str, str]]]  # a passage, to the text and tree of each sentence


class Piece(NamedTuple):
    """Consecutive passages of one document, as columns, which are quick to send to another process."""

    format: str
    origin: str
    lines: list[int]
    texts: list[str]


def analyser_name(format: str, choice: ParserChoice) -> str:
    """What makes the trees of a format."""
    if format in PARSED_FORMATS:
        return parser_name(choice)
    return format if format in ("trees", "tokens") else f"{format} rules-{RULES_VERSION}"


def analyse_pieces(pieces: list[Piece], choice: ParserChoice) -> list[list[Sentence] | InputError]:
    """The sentences of each piece, or what is wrong with it. The pieces share the parser's batches."""
    parsed = {}
    for format in PARSED_FORMATS:
        texts = [text for piece in pieces if piece.format == format for text in piece.texts]
        parsed[format] = iter(parse_passages(texts, choice, split=format == "prose"))
    return [
        [Sentence(line, *found) for line in piece.lines for found in next(parsed[piece.format])]
        if piece.format in parsed
        else _read_given(piece, _reader(piece.format, choice))
        for piece in pieces
    ]


def _reader(format: str, choice: ParserChoice) -> _Reader:
    if format == "penn":
        return partial(read_penn, rules=english(choice.pipeline))
    readers: dict[str, _Reader] = {"trees": _tree, "tokens": _tokens, "conllu": read_conllu}
    return readers[format]


def _read_given(piece: Piece, read: _Reader) -> list[Sentence] | InputError:
    known: dict[str, list[tuple[str, str]]] = {}  # artificial corpora repeat a few sentences many times
    sentences = []
    for line, passage in zip(piece.lines, piece.texts, strict=True):
        if passage not in known:
            try:
                known[passage] = read(passage)
            except InputError as error:
                return type(error)(f"{place(piece.origin, line + error.lines_in)}: {error}")
        for text, tree in known[passage]:
            sentences.append(Sentence(line, text, tree))
    return sentences


def _tree(text: str) -> list[tuple[str, str]]:
    return [(text, _encoded(text) if len(text) < 200 else _encoded.__wrapped__(text))]


@lru_cache(maxsize=1 << 13)
def _encoded(text: str) -> str:
    return encode(read_brackets(text))


def _tokens(text: str) -> list[tuple[str, str]]:
    tokens = text.split()
    spaced = " ".join(tokens)
    escaped = spaced.replace("(", "-LRB-").replace(")", "-RRB-")
    return [(spaced, escaped.replace(" ", SYMBOL_SEPARATOR))]
