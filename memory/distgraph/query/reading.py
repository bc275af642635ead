"""Read a source or a target as a tree. The memory is asked first, and the parser only for ordinary English."""

import re
from typing import NamedTuple, TypeVar

from distgraph import budget
from distgraph.errors import InputError, LimitError, UnknownWordError
from distgraph.options import Role
from distgraph.query.bracketing import Choice, bracket
from distgraph.query.signs import has_signs
from distgraph.query.spellings import Lexicon, Spellings
from distgraph_ingest.cleaning.plain import Plain
from distgraph_ingest.grammar.languages import AUXILIARIES, CLOSED_CLASSES, ENGLISH
from distgraph_ingest.parsing.parsers import ParserChoice, dictionary
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.tree import Join, Symbol, Tree, Word, bracketed, decode, words
from distgraph_ingest.treebanks.brackets import read_brackets

MAX_CHARACTERS = 2000
MAX_WORDS = 100

K = TypeVar("K")
T = TypeVar("T")

_REMEMBERED = 20_000
_OTHER_READING = (
    0.2  # what a spelling's second word counts against its first, before their neighbours have a say
)
_PLAIN_WORD = re.compile(r"(?<![\w'’./@-])[^\W\d_]+(?![\w'’/@-]|\.\w)")
_FIGURE = re.compile(r"[$£€¥#]?(\d[\d.,]*)[%€]?")
_UNPRINTABLE = re.compile(r"[\x00\ud800-\udfff]")
_OPEN_END = re.compile(r"(?i)\s(?:the|an?)[\s._…]*$")  # as in the stimulus "The dog bit the ___"


class Reading(NamedTuple):
    """How some text was understood: as `tree`, which is written `text` and occurs `occurrences` times.

    `unknown` has words as they were typed. The tree is empty if every word was dropped on purpose.
    """

    tree: Tree
    text: str
    unknown: list[str]
    occurrences: int
    notes: list[str]


class _Draft(NamedTuple):
    tree: Tree
    lost: tuple[str, ...] = ()  # words never seen that the parser left out of the tree
    notes: tuple[str | None, ...] = ()


class Reader:
    """Reads texts against one state of the memory. Threads may share one."""

    def __init__(self, lexicon: Lexicon, parser: ParserChoice) -> None:
        self.spellings = Spellings(lexicon, parser)
        self._lexicon, self._parser = lexicon, parser
        self._readings: dict[tuple[str, str], Reading] = {}
        self._suggestions: dict[str, list[str]] = {}

    def pair(self, source: str, target: str, role: Role | None, where: str = "") -> tuple[Reading, Reading]:
        """Both sides of a query. `where` goes into an error."""
        likely = likely_tags(role)
        return self.read(source, f"source{where}", likely[0]), self.read(target, f"target{where}", likely[1])

    def read(self, text: str, name: str = "source", likely: str = "") -> Reading:
        """`name` is what an error calls the text, and `likely` the part of speech that its head should have."""
        if isinstance(text, str) and (reading := self._readings.get((text, likely))):
            return reading
        check_text(text, name)
        budget.check()
        tree, lost, notes = self._draft(text.strip(), likely)
        _check_length(len(words(tree)), name)
        strange = [
            each.form or each.text
            for each in tree
            if isinstance(each, Word) and not self._lexicon.frequency(each.text)
        ]
        unknown = list(dict.fromkeys(_as_typed(form, text) for form in (*strange, *lost)))
        if not tree and not unknown:
            notes = (
                f'"{" ".join(text.split())}" is dropped on purpose, since function words are not learned',
            )
        if has_signs(text):
            notes = (*notes, "the signs were passed over; only `related` adds and subtracts cues")
        occurrences = self._lexicon.occurrences(tree) if tree and not unknown else 0
        reading = Reading(tree, bracketed(tree), unknown, occurrences, list(filter(None, notes)))
        if unknown and not self.spellings.has_model():  # which may yet arrive, and read it otherwise
            return reading
        return _remembered(self._readings, (text, likely), reading)

    def known(self, text: str, name: str = "source", likely: str = "") -> Reading:
        """Read a text that is of no use unless all its words are known."""
        reading = self.read(text, name, likely)
        if reading.unknown or not reading.tree:
            raise UnknownWordError(
                {word: self.suggestions(word) for word in reading.unknown}, *reading.notes[:1]
            )
        return reading

    def suggestions(self, word: str) -> list[str]:
        """Known words that are spelled almost the same."""
        if (found := self._suggestions.get(word)) is None:
            found = _remembered(self._suggestions, word, self.spellings.near(word))
        return list(found)

    def _draft(self, text: str, likely: str) -> _Draft:
        if text.startswith("("):
            return _Draft(read_brackets(text))
        tokens, spellings = text.split(), self.spellings
        if len(tokens) == 1 and (word := spellings.alone(text, likely)):
            return _Draft((Word(word, text),), (), (spellings.doubt(text, word, likely),))
        if not spellings.seen(
            tokens[-1]
        ):  # a full stop does not turn `dogs chase cats` into ordinary English
            tokens[-1] = tokens[-1].rstrip(".!?") or tokens[-1]
        tagged = [spellings.untagged(part) for token in tokens for part in self._parts(token)]
        if len(tagged) == 1 and spellings.is_dropped(tagged[0][0]) and not spellings.alone(tagged[0][0]):
            return _Draft(())
        if self._is_english([form for form, _ in tagged]):
            return self._parsed(text, tagged, likely)
        _check_length(len(tagged), "phrase")
        choices = [self._choices(form, tag, likely if len(tagged) == 1 else "") for form, tag in tagged]
        tree = (
            bracket(choices, wants_a_verb=likely == "VERB")
            if len(tagged) > 1
            else (Word(choices[0][0].word),)
        )
        forms = iter(tagged)
        notes, symbols = [], list(tree)
        for at, symbol in enumerate(tree):
            if isinstance(symbol, Word):
                form, tag = next(forms)
                symbols[at] = symbol._replace(form=form, pos=symbol.pos or tag)
                notes.append(None if tag else spellings.doubt(form, symbol.text))
        return _Draft(tuple(symbols), (), tuple(notes))

    def _parts(self, token: str) -> list[str]:
        """`ice_cream` and `ice-cream` are two words, if the memory knows only those. `$5` and `5%` are 5."""
        if (figure := _FIGURE.fullmatch(token)) and not self.spellings.seen(token):
            return [figure[1]]
        parts = re.split(r"(?<=\w)[-_](?=\w)", token)
        is_two = len(parts) > 1 and not self.spellings.word(token) and all(map(self.spellings.word, parts))
        return parts if is_two else [token]

    def _choices(self, form: str, tag: str, likely: str) -> list[Choice]:
        """The words that a token may be, best first."""
        if tag:
            return [Choice(self.spellings.tagged(form, tag) or form, {tag: 1000}, 1)]
        first = self.spellings.word(form, likely) or form
        return [
            Choice(word, self._lexicon.parts_of_speech(word), 1 if word == first else _OTHER_READING)
            for word in dict.fromkeys([first, *self.spellings.options(form)])
        ]

    def _is_english(self, tokens: list[str]) -> bool:
        """Whether there is anything for the parser to drop: a function word, or punctuation.

        Only a function word is worth a download of the parser. Anything else may be a slip of the keyboard.
        """
        for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
            word = self.spellings.seen(token)
            if (not word and not token.isalnum() and self.spellings.has_model()) or (
                token.lower().endswith("n't") and "" not in self._lexicon.parts_of_speech(token)
            ):
                return True
            is_auxiliary = token.lower() in AUXILIARIES and self._is_verbal(following)
            if is_auxiliary and not (word and "" in self._lexicon.parts_of_speech(word)):
                return True
            if len(tokens) > 1 and (self.spellings.is_dropped(token) or self._is_never(token)):
                return True
        return False

    def _is_never(self, token: str) -> bool:
        return token.lower() in ENGLISH.never and "" not in self._lexicon.parts_of_speech(token.lower())

    def _is_verbal(self, token: str) -> bool:
        word = self.spellings.seen(token) or token
        return self.spellings.share(word, "VERB") + self.spellings.share(word, "ADV") > 0.5

    def _parsed(self, text: str, tagged: list[tuple[str, str]], likely: str) -> _Draft:
        if tags := {form.lower().strip(",;:"): tag for form, tag in tagged if tag}:
            text = " ".join(form for form, _ in tagged)
        symbols = self._symbols(_OPEN_END.sub(" something.", text))
        if likely == "VERB" and not _has_a_verb(symbols):  # "the dog bit" lacks only what it is asked for
            completed = self._symbols(f"{text.rstrip('.!? ')} something.")
            symbols = completed if _has_a_verb(completed) else symbols
        forms = {symbol.form for symbol in symbols if isinstance(symbol, Word)}
        kept = forms | {part for form in forms for part in re.findall(r"\w+", form)}
        plain = _PLAIN_WORD.findall(Plain(text, dictionary(self._parser)).text.lower())
        lost = tuple(
            word
            for word in plain
            if word not in kept and word not in CLOSED_CLASSES and not self.spellings.word(word)
        )
        if not symbols and not lost and not (plain and CLOSED_CLASSES.issuperset(plain)):
            return _Draft((Word(" ".join(text.split())),))
        symbols = [self._as_known(symbol, tags) for symbol in symbols]
        if len(symbols) == 1 and isinstance(word := symbols[0], Word):  # only a tag that was typed narrows it
            symbols = [word._replace(pos=tags.get(word.form, ""))]
        return _Draft(tuple(symbols), lost)

    def _symbols(self, text: str) -> list[Symbol]:
        symbols: list[Symbol] = []
        for sentence in parse_text(text, self._parser):
            symbols += (*decode(sentence.tree), Join()) if symbols else decode(sentence.tree)
        return symbols

    def _as_known(self, symbol: Symbol, tags: dict[str, str]) -> Symbol:
        if isinstance(symbol, Join):
            return symbol
        if tag := tags.get(symbol.form):
            return symbol._replace(text=self.spellings.tagged(symbol.form, tag) or symbol.text, pos=tag)
        # A short query gives the tagger little to go on, so it may have left `sliced` as it stands.
        if symbol.text == symbol.form or not self._lexicon.frequency(symbol.text):
            return symbol._replace(text=self.spellings.word(symbol.form, symbol.pos) or symbol.text)
        return symbol


def likely_tags(role: Role | None) -> tuple[str, str]:
    """The parts of speech that a role suggests for the source and the target."""
    return ("", "") if not role else ("NOUN", "ADJ") if role == "modifier" else ("VERB", "NOUN")


def _has_a_verb(symbols: list[Symbol]) -> bool:
    return any(isinstance(symbol, Word) and symbol.pos == "VERB" for symbol in symbols)


def _as_typed(form: str, text: str) -> str:
    """The parser gives its forms in lower case."""
    found = form not in text and re.search(rf"(?<!\w){re.escape(form)}(?!\w)", text, re.IGNORECASE)
    return found[0] if found else form


def _remembered(known: dict[K, T], key: K, value: T) -> T:
    if len(known) >= _REMEMBERED:
        known.clear()
    known[key] = value
    return value


def check_text(text: str, name: str) -> None:
    """Refuse what could be no query."""
    if not isinstance(text, str):
        raise InputError(f"the {name} must be text, not {text!r}")
    if not text.strip():
        raise InputError(f"the {name} is empty; give a word or a phrase")
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"the {name} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
    if found := _UNPRINTABLE.search(text):
        raise InputError(f"the {name} holds {found[0]!a}, which is not text")


def _check_length(count: int, name: str) -> None:
    if count > MAX_WORDS:
        raise LimitError(f"the {name} has {count:,} words, and the limit is {MAX_WORDS}")
