"""Parse with benepar. spaCy finds the sentences and words; the trees go the way of Penn Treebank files."""

import unicodedata
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from distgraph_ingest.errors import ParserError
from distgraph_ingest.grammar.english import english
from distgraph_ingest.grammar.tokens import Parse
from distgraph_ingest.parsing.spacy_parser import SpacyParser
from distgraph_ingest.treebanks.penn import penn_parses


class BeneparParser(SpacyParser):
    """`model` is the name of weights that `benepar.download` has fetched, or their folder."""

    def __init__(self, nlp: Language, model: str) -> None:
        super().__init__(nlp, english().lemmatiser)
        try:
            import_module("benepar")  # which registers its component
        except ImportError as error:
            raise ParserError(
                '--parser benepar needs distgraph\'s "benepar" extra to be installed'
            ) from error
        try:
            self._benepar: Any = nlp.add_pipe("benepar", config={"model": str(Path(model).expanduser())})
        except Exception as error:
            raise ParserError(
                f'benepar cannot load the model "{model}" ({type(error).__name__}). Fetch it with '
                "`python -c \"import benepar; benepar.download('benepar_en3')\"`, or pass --model FOLDER."
            ) from error
        nlp.disable_pipe("benepar")  # it is run on each passage by itself, so that one can be retried

    def parse(self, texts: Sequence[str], split: bool) -> list[list[Parse]]:
        docs = self.nlp.pipe(self.tokenise(texts, split), batch_size=64)
        return [list(self._trees(list(doc.sents))) for doc in docs]

    def _trees(self, sentences: list[Span]) -> Iterator[Parse]:
        """benepar refuses a sentence of over 512 subwords. Such a one is halved until its parts fit."""
        if not sentences:
            return
        words = [word for sentence in sentences for word in sentence]
        doc = Doc(
            self.nlp.vocab,
            words=[_visible(word.text) for word in words],
            spaces=[bool(word.whitespace_) for word in words],
            tags=[word.tag_ for word in words],
            sent_starts=[word.i == sentence.start for sentence in sentences for word in sentence],
        )
        try:
            self._benepar(doc)
        except ValueError as error:
            if "exceeds the maximum" not in str(error):
                raise ParserError(f"benepar failed: {error}") from error
            if len(words) > 1:
                whole = sentences if len(sentences) > 1 else sentences[0]
                for half in (whole[: len(whole) // 2], whole[len(whole) // 2 :]):
                    yield from self._trees(half if isinstance(half, list) else [half])
            else:
                yield Parse(words[0].idx, [], [])
            return
        for sentence, original in zip(doc.sents, sentences, strict=True):
            for _, parse in penn_parses(f"({sentence._.parse_string})", english()):
                yield parse._replace(start=original.start_char)


def _visible(word: str) -> str:
    """benepar fails on a word that its own tokeniser makes nothing of."""
    return (
        word
        if any(unicodedata.category(letter)[0] in "LNPS" for letter in word.replace("\ufffd", ""))
        else "-"
    )
