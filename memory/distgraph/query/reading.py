"""Read a source or a target as a tree. The memory is asked first, and the parser only for ordinary English."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from distgraph import budget
from distgraph.errors import InputError, LimitError, ParserError, UnknownWordError
from distgraph.query.bracketing import bracket
from distgraph.query.english import AUXILIARIES, DROPPABLE, FUNCTION_WORDS
from distgraph_ingest.cleaning.plain import Plain
from distgraph_ingest.models import is_at_hand
from distgraph_ingest.parsing.parsers import ParserChoice, dictionary, lemmas
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.tree import Join, Symbol, Tree, Word, bracketed, decode, words
from distgraph_ingest.treebanks.brackets import read_brackets

MAX_CHARACTERS = 2000
MAX_WORDS = 100

T = TypeVar("T")

_REMEMBERED = 20_000
_PLAIN_WORD = re.compile(r"(?<![\w'’./@-])[^\W\d_]+(?![\w'’/@-]|\.\w)")
_UNPRINTABLE = re.compile(r"[\x00\ud800-\udfff]")


class Lexicon(Protocol):
    """What a memory knows of its words."""

    def frequency(self, word: str) -> int:
        """How often a word occurs."""

    def readings(self, form: str) -> Mapping[str, int]:
        """How often a spelling stood for each word."""

    def parts_of_speech(self, word: str) -> Mapping[str, int]:
        """How often a word had each tag."""

    def occurrences(self, tree: Tree) -> int:
        """How often a word or phrase occurs as a constituent."""

    def spelled_like(self, spelling: str, edits: int) -> Sequence[str]:
        """Every word within so many edits of a spelling, and perhaps others."""


class Reading(NamedTuple):
    """How some text was understood: as `tree`, which is written `text` and occurs `occurrences` times."""

    tree: Tree
    text: str
    unknown: list[str]
    occurrences: int


class Reader:
    """Reads texts against one state of the memory. Threads may share one."""

    def __init__(self, lexicon: Lexicon, parser: ParserChoice) -> None:
        self._lexicon = lexicon
        self._parser = parser
        self._found_model = False
        self._readings: dict[str, Reading] = {}
        self._suggestions: dict[str, list[str]] = {}

    def read(self, text: str, name: str = "source") -> Reading:
        """`name` is what an error calls the text."""
        if not isinstance(text, str):
            raise InputError(f"the {name} must be text, not {text!r}")
        if reading := self._readings.get(text):
            return reading
        _check(text, name)
        budget.check()
        tree, lost = self._tree(text.strip())
        leaves = words(tree)
        _check_length(len(leaves), name)
        unknown = list(dict.fromkeys([word for word in leaves if not self._lexicon.frequency(word)] + lost))
        occurrences = 0 if unknown else self._lexicon.occurrences(tree)
        reading = Reading(tree, bracketed(tree), unknown, occurrences)
        if (
            unknown and not self._has_model()
        ):  # with the model, which may yet arrive, it could be read otherwise
            return reading
        return _remembered(self._readings, text, reading)

    def known(self, text: str, name: str = "source") -> Reading:
        """Read a text that is of no use unless all its words are known."""
        reading = self.read(text, name)
        if reading.unknown:
            raise UnknownWordError({word: self.suggestions(word) for word in reading.unknown})
        return reading

    def suggestions(self, word: str) -> list[str]:
        """Up to three known words that are spelled almost the same: the nearest, then the commonest."""
        if (found := self._suggestions.get(word)) is None:
            from rapidfuzz import process
            from rapidfuzz.distance import OSA

            spelling, edits = word.lower(), 1 if len(word) < 6 else 2
            choices = self._lexicon.spelled_like(spelling, edits)
            near = process.extract(spelling, choices, scorer=OSA.distance, score_cutoff=edits, limit=None)
            ranked = sorted((distance, -self._lexicon.frequency(text), text) for text, distance, _ in near)
            found = _remembered(self._suggestions, word, [text for *_, text in ranked[:3]])
        return list(found)

    def _tree(self, text: str) -> tuple[Tree, list[str]]:
        """The tree, and any words never seen that the parser left out of it."""
        if text.startswith("("):
            return read_brackets(text), []
        tokens = text.split()
        if len(tokens) == 1 and (word := self._seen(text)):
            return (Word(word, text),), []
        if not self._seen(tokens[-1]):  # a full stop does not turn `dogs chase cats` into ordinary English
            tokens[-1] = tokens[-1].rstrip(".!?") or tokens[-1]
        if not self._is_english(tokens):
            leaves = [self._word(token) or token for token in tokens]
            if len(leaves) == 1:
                return (Word(leaves[0], text),), []
            _check_length(len(leaves), "phrase")
            return bracket(leaves, [self._lexicon.parts_of_speech(word) for word in leaves]), []
        return self._parsed(text)

    def _is_english(self, tokens: list[str]) -> bool:
        """Whether there is anything for the parser to drop: a function word, a number, punctuation.

        Only a function word is worth a download of the parser. Anything else may be a slip of the keyboard.
        """
        if len(tokens) == 1:
            return not tokens[0].isalnum() and self._has_model()
        for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
            word = self._seen(token)
            if not word and (token.isdigit() or not token.isalnum()) and self._has_model():
                return True
            lower = token.lower()
            is_closed = lower in FUNCTION_WORDS or (lower in AUXILIARIES and self._is_verbal(following))
            # A large corpus has stray nodes even for `the`; only given trees and tokens mean them.
            if is_closed and not (word and "" in self._lexicon.parts_of_speech(word)):
                return True
        return False

    def _has_model(self) -> bool:
        self._found_model = self._found_model or is_at_hand(self._parser.pipeline)
        return self._found_model

    def _is_verbal(self, token: str) -> bool:
        tags = self._lexicon.parts_of_speech(self._seen(token) or token)
        return 2 * (tags.get("VERB", 0) + tags.get("ADV", 0)) > sum(tags.values())

    def _parsed(self, text: str) -> tuple[Tree, list[str]]:
        symbols: list[Symbol] = []
        for sentence in parse_text(text, self._parser):
            symbols += (*decode(sentence.tree), Join()) if symbols else decode(sentence.tree)
        if not symbols:
            return (Word(" ".join(text.split())),), []
        forms = {symbol.form for symbol in symbols if isinstance(symbol, Word)}
        kept = forms | {part for form in forms for part in re.findall(r"\w+", form)}
        plain = _PLAIN_WORD.findall(Plain(text, dictionary(self._parser)).text.lower())
        lost = [word for word in plain if word not in kept and word not in DROPPABLE and not self._word(word)]
        return tuple(map(self._as_known, symbols)), lost

    def _as_known(self, symbol: Symbol) -> Symbol:
        if isinstance(symbol, Join):
            return symbol
        # A short query gives the tagger little to go on, so it may have left `sliced` as it stands.
        if symbol.text == symbol.form or not self._lexicon.frequency(symbol.text):
            return symbol._replace(text=self._word(symbol.form) or symbol.text)
        return symbol

    def _word(self, form: str) -> str | None:
        """The known word that a spelling stands for."""
        if word := self._seen(form):
            return word
        try:
            return next(filter(self._lexicon.frequency, lemmas(form, self._parser)), None)
        except ParserError:
            return None  # a memory of given trees needs no model, and an unknown word must not fail a batch

    def _seen(self, form: str) -> str | None:
        """A spelling goes to its commonest lemma, unless it is itself a word that is at least as common."""
        for spelling in dict.fromkeys((form, unicodedata.normalize("NFC", form.lower()))):
            readings = self._lexicon.readings(spelling)
            lemma = min(readings, key=lambda word: (-readings[word], word), default=spelling)
            if self._lexicon.frequency(spelling) >= readings.get(lemma, 1):
                return spelling
            if readings:
                return lemma
        return None


def _remembered(known: dict[str, T], text: str, value: T) -> T:
    if len(known) >= _REMEMBERED:
        known.clear()
    known[text] = value
    return value


def _check(text: str, name: str) -> None:
    if not text.strip():
        raise InputError(f"the {name} is empty; give a word or a phrase")
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"the {name} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
    if found := _UNPRINTABLE.search(text):
        raise InputError(f"the {name} holds {found[0]!a}, which is not text")


def _check_length(count: int, name: str) -> None:
    if count > MAX_WORDS:
        raise LimitError(f"the {name} has {count:,} words, and the limit is {MAX_WORDS}")
