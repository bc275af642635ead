"""The unit of work, which is the same in this process, in a local worker and on a cluster."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from distgraph_ingest.document import Passage, joined_sentences
from distgraph_ingest.errors import InputError, place
from distgraph_ingest.formats.given import GIVEN_FORMATS
from distgraph_ingest.grammar.dependencies import RULES_VERSION
from distgraph_ingest.grammar.english import english
from distgraph_ingest.grammar.sentences import Voice
from distgraph_ingest.parsing.parsers import ParserChoice, parser_name
from distgraph_ingest.parsing.passages import parse_passages, unparsed
from distgraph_ingest.tree import SYMBOL_SEPARATOR, encode
from distgraph_ingest.treebanks.brackets import read_brackets
from distgraph_ingest.treebanks.conllu import read_conllu
from distgraph_ingest.treebanks.penn import read_penn

_Reader = Callable[[str], list[tuple[str, str]]]  # a passage, to the text and tree of each sentence

Analysis = tuple[str, str, str]  # a passage's text, spans and trees

_passage = partial(tuple.__new__, Passage)  # `Passage._make`, at a third of the cost


class Piece(NamedTuple):
    """Consecutive passages of one document."""

    format: str
    origin: str
    passages: list[Passage]
    voice: Voice

    def __reduce__(self) -> tuple[object, ...]:  # plain tuples go to another process several times faster
        return _piece, (self.format, self.origin, list(map(tuple, self.passages)), self.voice)

    def analysed(self, analyses: list[Analysis]) -> list[Passage]:
        """Its passages, with what `analyse_pieces` made of them."""
        return [_passage(own[:5] + found) for own, found in zip(self.passages, analyses, strict=True)]


def _piece(format: str, origin: str, passages: list[tuple[object, ...]], voice: Voice) -> Piece:
    return Piece(format, origin, list(map(_passage, passages)), voice)


def analyser_name(format: str, choice: ParserChoice) -> str:
    """What makes the trees of a format."""
    if format not in GIVEN_FORMATS:
        return parser_name(choice)
    return format if format in ("trees", "tokens") else f"{format} rules-{RULES_VERSION}"


def analyse_pieces(pieces: list[Piece], choice: ParserChoice) -> list[list[Analysis] | InputError]:
    """The analyses of each piece, or what is wrong with it. The pieces share the parser's batches."""
    prose = [
        unparsed(own, piece.format, piece.voice)
        for piece in pieces
        if piece.format not in GIVEN_FORMATS
        for own in piece.passages
    ]
    parsed = ((own.text, *found) for own, found in zip(prose, parse_passages(prose, choice), strict=True))
    return [
        _read_given(piece, _reader(piece, choice))
        if piece.format in GIVEN_FORMATS
        else list(islice(parsed, len(piece.passages)))
        for piece in pieces
    ]


def _reader(piece: Piece, choice: ParserChoice) -> _Reader:
    if piece.format == "penn":
        return partial(read_penn, rules=english(choice.pipeline), speaker=piece.voice.speaker)
    if piece.format == "conllu":
        return partial(read_conllu, voice=piece.voice)
    return _tree if piece.format == "trees" else _tokens


def _read_given(piece: Piece, read: _Reader) -> list[Analysis] | InputError:
    """What is kept of a given parse is its sentence and its tree."""
    known: dict[str, Analysis] = {}  # artificial corpora repeat a few sentences many times
    for passage in piece.passages:
        if passage.text not in known:
            try:
                sentences = read(passage.text) or [(passage.text, "")]
            except InputError as error:
                return type(error)(f"{place(piece.origin, passage.line + error.lines_in)}: {error}")
            texts, trees = zip(*sentences, strict=True)
            known[passage.text] = (*joined_sentences(list(texts)), "\n".join(trees))
    return [known[passage.text] for passage in piece.passages]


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
