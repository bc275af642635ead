"""Parse with any spaCy pipeline that has a dependency parser, using only spaCy's public interface."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from distgraph_ingest.dependencies import Token, constituents
from distgraph_ingest.errors import ParserError
from distgraph_ingest.tree import encode

Parsed = list[tuple[str, str]]  # the text and the encoded tree of each sentence of a passage


def load_pipeline(folder: Path) -> Language:
    """Load a pipeline without its entity recogniser."""
    try:
        nlp = spacy.load(folder, exclude=["ner"])
    except Exception as error:
        raise ParserError(f"spaCy cannot load the model in {folder}: {error}") from error
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise ParserError(f"the model in {folder} has no dependency parser; choose a pipeline that has one")
    return nlp


class SpacyParser:
    """The plain path, which is also the twin that tests hold the fast one to."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp

    def parse(self, texts: Sequence[str], split: bool) -> list[Parsed]:
        """The sentences of each text. Unless `split`, a text is one sentence."""
        return [list(_sentences(doc)) for doc in self.nlp.pipe(self.tokenise(texts, split), batch_size=64)]

    def tokenise(self, texts: Sequence[str], split: bool) -> list[Doc]:
        docs = [self.nlp.make_doc(text) for text in texts]
        if not split:
            for doc in docs:
                for token in doc[1:]:
                    token.is_sent_start = False
        return docs

    def strings(self) -> int:
        """How many strings the pipeline has met. It never forgets one."""
        return len(self.nlp.vocab.strings)


def _sentences(doc: Doc) -> Iterator[tuple[str, str]]:
    for span in doc.sents:
        tokens = [
            Token(t.text, t.lemma_ or t.text, t.pos_, t.tag_, t.dep_, t.head.i - span.start) for t in span
        ]
        if tree := constituents(tokens):
            yield span.text, encode(tree)
