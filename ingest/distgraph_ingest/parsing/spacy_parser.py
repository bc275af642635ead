"""Parse with any spaCy pipeline that has a dependency parser, using only spaCy's public interface."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span

from distgraph_ingest.cleaning.case import ordinary_case
from distgraph_ingest.errors import ParserError
from distgraph_ingest.grammar.hyphens import rejoin
from distgraph_ingest.grammar.languages import CLOSED_CLASSES
from distgraph_ingest.grammar.lemmatiser import Lemmatiser
from distgraph_ingest.grammar.people import is_first_name
from distgraph_ingest.grammar.tiger import reshape_tiger
from distgraph_ingest.grammar.tokens import Parse, token_type
from distgraph_ingest.grammar.universal import reshape
from distgraph_ingest.parsing.generic import rewording

# The models know "he's" and not "he’s". One character stands for one, so offsets still fit the original.
_PLAIN = str.maketrans("‘’ʼ“”‐‑", "'''\"\"--")
_DASH = r"""[.,;:!?'")\]]{0,3}(?:--+|—)['"(\[]{0,3}"""
_CODE = r"(?=[A-Za-z\d]*\d)(?=\d*[A-Za-z])[A-Za-z\d]+$|[A-Za-z](?:#|\+\+)$"  # 5G, K204T, C#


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
        _keep_codes_whole(nlp)
    return nlp


def _split_at_dashes(nlp: Language) -> None:
    """spaCy splits at a dash only between two letters, and so makes words of `said--` and `papa.--You`."""
    rules: Any = nlp.tokenizer
    if not (rules.prefix_search and rules.suffix_search and rules.infix_finditer):
        return
    rules.prefix_search = re.compile(f"^--+|{rules.prefix_search.__self__.pattern}").search
    rules.suffix_search = re.compile(f"(?<!-)--+$|{rules.suffix_search.__self__.pattern}").search
    rules.infix_finditer = re.compile(f"{_DASH}|{rules.infix_finditer.__self__.pattern}").finditer


def _keep_codes_whole(nlp: Language) -> None:
    """spaCy takes the end of a code for a unit or a sign, and `id` for "I'd"."""
    rules: Any = nlp.tokenizer
    rules.token_match = rules.token_match or re.compile(_CODE).match
    if rules.suffix_search:  # a full stop after one capital is otherwise taken for an initial's
        rules.suffix_search = re.compile(rf"(?<=\d[A-Z])\.$|{rules.suffix_search.__self__.pattern}").search
    rules.rules = {text: pieces for text, pieces in rules.rules.items() if text.lower() != "id"}


class SpacyParser:
    """The plain path, which is also the twin that tests hold the fast one to. An English one has a `lemmatiser`."""

    def __init__(self, nlp: Language, lemmatiser: Lemmatiser | None) -> None:
        self.nlp = nlp
        self._lemmatiser = lemmatiser
        labels = {label for own in nlp.pipe_labels.values() for label in own}
        self._reshape = reshape if "obj" in labels else reshape_tiger if "sb" in labels else None
        self._is_ordinary = lru_cache(maxsize=1 << 16)(self._knows)

    def parse(self, texts: Sequence[str], split: bool) -> list[list[Parse]]:
        """The sentences of each text. Unless `split`, a text is one sentence."""
        parsed = self.analyse(self.tokenise(texts, split))
        if self._lemmatiser:
            self._find_clauses(parsed, self._lemmatiser)
        return parsed

    def tokenise(self, texts: Sequence[str], split: bool) -> list[Doc]:
        """Unless `split`, the parser is forbidden to start a second sentence."""
        texts = [text if text.isascii() else text.translate(_PLAIN) for text in texts]
        if self._lemmatiser:
            texts = [ordinary_case(text, self._is_ordinary) for text in texts]
        docs = list(map(self.nlp.make_doc, texts))
        return docs if split else list(map(_unsplit, docs))

    def analyse(self, docs: list[Doc]) -> list[list[Parse]]:
        """Tag and parse."""
        return [list(map(self._read, doc.sents)) for doc in self.nlp.pipe(docs, batch_size=64)]

    def shaped(self, parse: Parse, spaces: Sequence[int]) -> Parse:
        """A sentence as the pipeline gave it, in the scheme that our trees follow."""
        rejoin(parse.tokens, parse.heads, spaces)
        if self._reshape:
            self._reshape(parse)
        return parse

    def strings(self) -> int:
        """How many strings the pipeline has met. It never forgets one."""
        return len(self.nlp.vocab.strings)

    def _knows(self, word: str) -> bool:
        """Whether ordinary text has a word in lower case."""
        return word in CLOSED_CLASSES or bool(
            self._lemmatiser and self._lemmatiser.knows(word) and not is_first_name(word)
        )

    def _find_clauses(self, parsed: list[list[Parse]], lemmatiser: Lemmatiser) -> None:
        """Parse again each sentence that has a `rewording`."""
        tried = [
            (parses, at, other)
            for parses in parsed
            for at, parse in enumerate(parses)
            if (other := rewording(parse, lemmatiser))
        ]
        docs = [_unsplit(Doc(self.nlp.vocab, other.words)) for *_, other in tried]
        for (parses, at, other), found in zip(tried, self.analyse(docs) if docs else [], strict=True):
            if len(found) == 1 and (better := other.restored(found[0])):
                parses[at] = better._replace(start=parses[at].start)

    def _read(self, span: Span) -> Parse:
        """A word whose head lies outside its sentence is a root."""
        tokens = []
        for word in span:
            lemma, pos = word.lemma_ or word.text, word.pos_
            if self._lemmatiser:
                lemma, pos = self._lemmatiser.mended(word.text, lemma, pos, word.tag_)
            tokens.append(token_type(word.text, lemma, pos, word.tag_, word.dep_))
        heads = [
            (word.head.i if span.start <= word.head.i < span.end else word.i) - span.start for word in span
        ]
        return self.shaped(Parse(span.start_char, tokens, heads), [bool(word.whitespace_) for word in span])


def _unsplit(doc: Doc) -> Doc:
    for word in doc[1:]:
        word.is_sent_start = False
    return doc
