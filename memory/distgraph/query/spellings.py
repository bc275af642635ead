"""Which word a spelling stands for. That is judged by the memory's counts and never by a score."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Protocol

from distgraph.errors import InputError, ParserError
from distgraph.options import PARTS_OF_SPEECH
from distgraph_ingest.grammar.english import english
from distgraph_ingest.grammar.languages import ENGLISH
from distgraph_ingest.grammar.lemmatiser import ACRONYMS
from distgraph_ingest.models import is_at_hand, is_stock
from distgraph_ingest.parsing.parsers import ParserChoice, lemmas
from distgraph_ingest.tree import Tree

# A spelling that is also a form of a commoner word is a word of its own, and no slip of the tagger, if it is so at
# least this often beside that: where the dictionary lists it, and where there is no dictionary.
_ESTABLISHED, _ESTABLISHED_UNLISTED = 0.005, 0.05
_WORTH_A_NOTE = 0.1  # the share of a spelling's uses that another reading must have
_TAGGED = re.compile(rf"(.+)/({'|'.join(PARTS_OF_SPEECH)})", re.IGNORECASE)
_MISTAGGED = re.compile(r"[a-z]+/[A-Z]{1,4}")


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


class Spellings:
    """Reads single words against one state of the memory."""

    def __init__(self, lexicon: Lexicon, parser: ParserChoice) -> None:
        self._lexicon, self._parser = lexicon, parser
        self._found_model = False
        self._themselves: set[str] = set()

    def has_model(self) -> bool:
        self._found_model = self._found_model or is_at_hand(self._parser.pipeline)
        return self._found_model

    def untagged(self, token: str) -> tuple[str, str]:
        """A token less the part of speech that it ends with, as `saw/NOUN` does, and that."""
        found = "/" in token and not self._lexicon.frequency(token) and _TAGGED.fullmatch(token)
        if not found and _MISTAGGED.fullmatch(token) and not self._lexicon.frequency(token):
            raise InputError(f'"{token}" has no tag that is known; choose from {", ".join(PARTS_OF_SPEECH)}')
        return (found[1], found[2].upper()) if found else (token, "")

    def is_dropped(self, token: str) -> bool:
        """Whether it is a function word. A large corpus has stray nodes for those, but only given trees mean them."""
        if token.lower() not in ENGLISH.function_words or token in ACRONYMS:
            return False
        tags = self._lexicon.parts_of_speech(token) or self._lexicon.parts_of_speech(token.lower())
        return "" not in tags

    def is_itself(self, word: str) -> bool:
        """Whether a word of the memory, typed alone, is read as that word."""
        if word not in self._themselves and self.alone(word) == word:
            self._themselves.add(word)
        return word in self._themselves

    def alone(self, form: str, likely: str = "") -> str | None:
        """`seen`, for a word with no others around it. There `us` may be the country."""
        if self.is_dropped(form) and not self._is_content(form.lower()):
            return None
        return self.seen(form, likely)

    def seen(self, form: str, likely: str = "") -> str | None:
        """A spelling that is an established word is that. Any other is its commonest lemma of the `likely` tag."""
        options = self.options(form)
        first = next(iter(options), None)
        if likely and len(options) > 1 and first != _lower(form) and first != form:
            return max(options, key=lambda word: options[word] * self.share(word, likely))
        return first

    def tagged(self, form: str, tag: str) -> str | None:
        """The word of a part of speech that a spelling has most often stood for, or else could."""
        options = {**dict.fromkeys(self._lemmas(form), 1e-9), **self.options(form)}
        best = max(options, key=lambda word: options[word] * self.share(word, tag), default=None)
        return best if best and self.share(best, tag) else self.word(form)

    def word(self, form: str, likely: str = "") -> str | None:
        """`seen`, or for a spelling that the memory never had, a known word that it is a form of."""
        return self.seen(form, likely) or next(iter(self._lemmas(form)), None)

    def options(self, form: str) -> dict[str, float]:
        """The words that a spelling may be, best first, and how often it has been each. It is tried as typed first."""
        for spelling in dict.fromkeys((form, _lower(form))):
            readings = self._lexicon.readings(spelling)
            others = sorted((-count, word) for word, count in readings.items() if word != spelling)
            found: dict[str, float] = {word: -count for count, word in others}
            if self._is_established(spelling, max(found.values(), default=1)):
                return {spelling: readings.get(spelling, 0) or 0.5, **found}
            if found:
                return found
        return {}

    def share(self, word: str, tag: str) -> float:
        """Of a word's uses. A name counts as a noun."""
        tags = self._lexicon.parts_of_speech(word)
        return (tags.get(tag, 0) + tags.get("PROPN", 0) * (tag == "NOUN")) / (sum(tags.values()) or 1)

    def doubt(self, form: str, chosen: str, likely: str = "") -> str | None:
        """What to tell the user, if a spelling has often stood for another word, or for one of the `likely` tag."""
        if self.is_dropped(form):
            kind = f"the name {form.upper()}" if form.upper() in ACRONYMS else "a noun or a verb"
            return f'"{form}" was read as {kind}, since function words are not learned'
        options = self.options(form)
        for word, count in options.items():
            fits_better = likely and self.share(word, likely) > 0.5 > self.share(chosen, likely)
            if word != chosen and (fits_better or count >= _WORTH_A_NOTE * sum(options.values())):
                tags = self._lexicon.parts_of_speech(word)
                tagged = (
                    f"{form}/{tag}"
                    for tag in sorted(tags, key=lambda tag: -tags[tag])
                    if tag and self.tagged(form, tag) == word
                )
                return (
                    f'"{form}" was read as the word {chosen}; for {word}, write {next(tagged, f"({word})")}'
                )
        return None

    def near(self, typed: str) -> list[str]:
        """Up to three known words that are spelled almost the same: the nearest, then the commonest."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        for spelling in dict.fromkeys((typed.lower(), re.sub(r"(?<=...)(s|ed|ing)$", "", typed.lower()))):
            edits = 1 if len(spelling) < 6 else 2
            choices = self._lexicon.spelled_like(spelling, edits)
            near = process.extract(spelling, choices, scorer=OSA.distance, score_cutoff=edits, limit=None)
            ranked = sorted((distance, -self._lexicon.frequency(text), text) for text, distance, _ in near)
            if found := list(islice(filter(self.is_itself, (text for *_, text in ranked)), 3)):
                return found
        return []

    def _is_established(self, word: str, rival: float) -> bool:
        """`rival` is how often its spelling has stood for the commonest other word."""
        if (frequency := self._lexicon.frequency(word)) >= rival or not frequency:
            return bool(frequency)
        tags = self._lexicon.parts_of_speech(word)
        if "" in tags:
            return True
        if is_stock(self._parser.pipeline) and self.has_model():
            lists = english(self._parser.pipeline).lemmatiser.has
            return sum(count for tag, count in tags.items() if lists(word, tag)) >= _ESTABLISHED * rival
        return frequency - tags.get("PROPN", 0) >= _ESTABLISHED_UNLISTED * rival

    def _is_content(self, word: str) -> bool:
        """Whether the memory has a function word as an acronym, or as a noun or a verb, as French has `or`."""
        as_content = self.share(word, "VERB") + self._lexicon.parts_of_speech(word).get("NOUN", 0)
        return word.upper() in ACRONYMS or as_content > 0.5

    def _lemmas(self, form: str) -> list[str]:
        try:
            return list(filter(self._lexicon.frequency, lemmas(form, self._parser)))
        except ParserError:
            return []  # a memory of given trees needs no model, and an unknown word must not fail a batch


def _lower(form: str) -> str:
    return unicodedata.normalize("NFC", form.lower())
