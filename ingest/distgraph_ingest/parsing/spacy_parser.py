"""Parse with any spaCy pipeline that has a dependency parser, using only spaCy's public interface."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span

from distgraph_ingest.errors import ParserError
from distgraph_ingest.grammar.dependencies import encoded_tree
from distgraph_ingest.grammar.hyphens import rejoin
from distgraph_ingest.grammar.lemmatiser import corrected
from distgraph_ingest.grammar.tokens import TokenType, token_type
from distgraph_ingest.grammar.universal import reshape

Parsed = list[
    tuple[int, str]
]  # where each sentence of a text starts, and its encoded tree, which may be empty

# The models know "he's" and not "he’s". One character stands for one, so offsets still fit the original.
_PLAIN = str.maketrans("‘’ʼ“”‐‑", "'''\"\"--")
_DASH = r"""[.,;:!?'")\]]{0,3}(?:--+|—)['"(\[]{0,3}"""


def load_pipeline(folder: Path) -> Language:
    """Load a pipeline without its entity recogniser."""
    try:
        nlp = spacy.load(folder, exclude=["ner"])
    except Exception as error:
        raise ParserError(f"spaCy cannot load the model in {folder}: {error}") from error
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise ParserError(f"the model in {folder} has no dependency parser; choose a pipeline that has one")
    if nlp.lang == "en" and isinstance(nlp.tokenizer, Tokenizer):
        _split_at_dashes(nlp)
    return nlp


def _split_at_dashes(nlp: Language) -> None:
    """spaCy splits at a dash only between two letters, and so makes words of `said--` and `papa.--You`."""
    rules: Any = nlp.tokenizer
    if not (rules.prefix_search and rules.suffix_search and rules.infix_finditer):
        return
    rules.prefix_search = re.compile(f"^--+|{rules.prefix_search.__self__.pattern}").search
    rules.suffix_search = re.compile(f"(?<!-)--+$|{rules.suffix_search.__self__.pattern}").search
    rules.infix_finditer = re.compile(f"{_DASH}|{rules.infix_finditer.__self__.pattern}").finditer


class SpacyParser:
    """The plain path, which is also the twin that tests hold the fast one to."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._universal = any("obj" in labels for labels in nlp.pipe_labels.values())

    def parse(self, texts: Sequence[str], split: bool) -> list[Parsed]:
        """The sentences of each text. Unless `split`, a text is one sentence."""
        docs = self.nlp.pipe(self.tokenise(texts, split), batch_size=64)
        return [list(self._sentences(doc)) for doc in docs]

    def tokenise(self, texts: Sequence[str], split: bool) -> list[Doc]:
        """Unless `split`, the parser is forbidden to start a second sentence."""
        docs = [self.nlp.make_doc(text if text.isascii() else text.translate(_PLAIN)) for text in texts]
        if not split:
            for doc in docs:
                for word in doc[1:]:
                    word.is_sent_start = False
        return docs

    def tree(self, tokens: list[TokenType], heads: list[int], spaces: Sequence[int]) -> str:
        """The encoded tree of one parsed sentence."""
        rejoin(tokens, heads, spaces)
        if self._universal:
            reshape(tokens, heads)
        return encoded_tree(tokens, heads)

    def strings(self) -> int:
        """How many strings the pipeline has met. It never forgets one."""
        return len(self.nlp.vocab.strings)

    def _sentences(self, doc: Doc) -> Iterator[tuple[int, str]]:
        for span in doc.sents:
            yield span.start_char, self.tree(*_read_span(span), [bool(word.whitespace_) for word in span])


def _read_span(span: Span) -> tuple[list[TokenType], list[int]]:
    """The tokens of a sentence, and their heads. A word whose head lies outside it is a root."""
    lemmas = [word.lemma_ or word.text for word in span]
    if span.vocab.lang == "en":
        lemmas = [corrected(word.text, lemma, word.pos_) for word, lemma in zip(span, lemmas, strict=True)]
    tokens = [
        token_type(w.text, lemma, w.pos_, w.tag_, w.dep_) for w, lemma in zip(span, lemmas, strict=True)
    ]
    heads = [word.head.i if span.start <= word.head.i < span.end else word.i for word in span]
    return tokens, [head - span.start for head in heads]
