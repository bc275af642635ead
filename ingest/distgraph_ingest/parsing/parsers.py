"""Choose a parser, load it once, and parse text in this process. Importing this does not import spaCy."""

import threading
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple, Self

from distgraph_ingest.errors import InputError
from distgraph_ingest.grammar.dependencies import RULES_VERSION
from distgraph_ingest.grammar.english import english
from distgraph_ingest.grammar.lemmatiser import Lemmatiser
from distgraph_ingest.grammar.sentences import Voice, encoded_trees
from distgraph_ingest.models import DEFAULT_MODEL, fetch_model, is_at_hand, is_stock, model_name, weights_name
from distgraph_ingest.tree import decode, words

if TYPE_CHECKING:
    from distgraph_ingest.parsing.spacy_parser import SpacyParser

Parsed = list[tuple[int, str]]  # where each sentence of a text starts, and its encoded tree

PARSERS = ("spacy", "benepar")

_BENEPAR_MODEL = "benepar_en3"
_FAST_PIPELINE = "en_core_web_sm-3.8.0"
_MAX_STRINGS = 600_000  # a pipeline that has met more is loaded afresh, which bounds its memory

_lock = threading.Lock()
_loaded: dict[str, "SpacyParser"] = {}  # by `parser_name`, so that a model which is edited is loaded again


class _Choice(NamedTuple):
    parser: str = "spacy"
    model: str | None = None


class ParserChoice(_Choice):
    """`model` is a spaCy pipeline's name or folder or, for benepar, the name or folder of its weights."""

    __slots__ = ()

    def __new__(cls, parser: str = "spacy", model: str | None = None) -> Self:
        if parser not in PARSERS:
            raise InputError(f'the parser "{parser}" is not known; choose {" or ".join(PARSERS)}')
        if model is not None and not str(model).strip():
            raise InputError("the model's name is empty; give a name or a folder, or leave it out")
        return super().__new__(cls, parser, None if model is None else str(model))

    @property
    def pipeline(self) -> str:
        """The spaCy pipeline. Under benepar it gives the sentences, the tags and the lemmas."""
        return self.model if self.model and self.parser == "spacy" else DEFAULT_MODEL


def parser_name(choice: ParserChoice) -> str:
    """What a stored document records of its parser. It changes whenever the trees might."""
    name = f"spacy {model_name(choice.pipeline)} rules-{RULES_VERSION}"
    if choice.parser == "benepar":
        return f"benepar {weights_name(choice.model or _BENEPAR_MODEL)} {name}"
    return name


def without_rules(name: str) -> str:
    """A `parser_name` less the version of our own rules."""
    return name.rpartition(" rules-")[0]


def parse_texts(
    texts: Sequence[str], choice: ParserChoice, *, split: bool = True, voices: Sequence[Voice] = ()
) -> list[Parsed]:
    """The sentences of each clean text. Unless `split`, a text is one. With no language, a voice has the model's."""
    if not texts:
        return []
    name = parser_name(choice)
    with _lock:
        if name not in _loaded:
            _loaded[name] = _load(choice)
        parsed, language = _loaded[name].parse(texts, split), _loaded[name].nlp.lang or ""
        if _loaded[name].strings() > _MAX_STRINGS:
            del _loaded[name]
    found = []
    for parses, voice in zip(parsed, voices or repeat(Voice()), strict=False):
        trees = encoded_trees(parses, Voice(voice.speaker, voice.language or language))
        found.append([(parse.start, tree) for parse, tree in zip(parses, trees, strict=True)])
    return found


def lemmas(word: str, choice: ParserChoice) -> list[str]:
    """What one bare word may be a form of, best first, ending with the word itself in lower case."""
    form = unicodedata.normalize("NFC", word.lower())
    if not is_at_hand(choice.pipeline):  # a mistyped word is no reason for a download
        return [form]
    if is_stock(choice.pipeline):
        found = english(choice.pipeline).lemmatiser.bare_lemmas(form)
    else:
        (sentences,) = parse_texts([form], ParserChoice(model=choice.model))
        trees = [words(decode(tree)) for _, tree in sentences]
        found = [leaves[0] for leaves in trees if len(trees) == len(leaves) == 1]
    return list(dict.fromkeys([*found, form]))


def dictionary(choice: ParserChoice) -> Callable[[str], bool]:
    """Tells whether something is a word. Only the stock English pipelines come with a list."""

    @cache
    def lemmatiser() -> Lemmatiser | None:
        return english(choice.pipeline).lemmatiser if is_stock(choice.pipeline) else None

    return lambda word: bool((found := lemmatiser()) and found.knows(word))


def _load(choice: ParserChoice) -> "SpacyParser":
    from distgraph_ingest.parsing.benepar_parser import BeneparParser
    from distgraph_ingest.parsing.fast.parser import FastParser
    from distgraph_ingest.parsing.spacy_parser import SpacyParser, load_pipeline

    nlp = load_pipeline(fetch_model(choice.pipeline))
    if choice.parser == "benepar":
        return BeneparParser(nlp, choice.model or _BENEPAR_MODEL)
    if model_name(choice.pipeline) == _FAST_PIPELINE:
        return FastParser(nlp, english(choice.pipeline))
    # A customised English pipeline still has the tables, unless it was given another lemmatiser.
    with suppress(OSError, KeyError):
        if nlp.lang == "en":
            return SpacyParser(nlp, Lemmatiser(fetch_model(choice.pipeline)))
    return SpacyParser(nlp, None)
