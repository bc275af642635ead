"""Cut text into terms: stems with no case or accent. Passages and questions are cut alike."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
import Stemmer

from distgraph.arrays.types import Integers, Mask
from distgraph_ingest.grammar.languages import AUXILIARIES, ENGLISH, NUMBER_WORDS
from distgraph_ingest.grammar.lemmatiser import ACRONYMS

NOT = "not"  # a term that no text gives, and that stands before a verb in the links that are denied
BREAK = "\0"  # a token that sets texts apart
# What a token can be to a name.
OTHER, CAPITAL, INITIAL, FIGURE, FILLER, STOP = range(6)

_LONGEST = 64  # characters of a term

# A version or an amount; a word, with the end of a contraction or of C++; or a mark that ends a phrase.
_FIGURE = r"v?\d{1,9}(?:(?:,\d{3})+(?!\d)(?:\.\d+)?|(?:\.\d+)+)"
_WORD = (
    r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad]*+(?:['’](?i:s|t|d|m|ll|re|ve)\b|(?=[#+])(?<=\b\p{L})(?:#|\+\+))?"
)
_TOKEN = regex.compile(f"{_FIGURE}|{_WORD}|" + r"""[,;:.!?()"“”\t\0]""")
_IS_FIGURE = re.compile(rf"{_FIGURE}|\d+").fullmatch
_HUMP = re.compile(r"(?<=[a-z][a-z])(?=[A-Z])")
_MAY_HAVE_PARTS = re.compile(r"[A-Z](?<=[a-z][a-z][A-Z])|\.\d+\.\d|[\u3400-\u9fff]{3}").search
_HAN = re.compile(r"(?=([\u3400-\u9fff]{2}))")
_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)  # that do not decompose
_ACCENTS = regex.compile(r"[\u0300-\u036f\u00ad]")
_IDLE = ENGLISH.function_words.union(ENGLISH.prepositions, AUXILIARIES, ("so", "than", "also")) - NUMBER_WORDS
_NAMES = (*ACRONYMS, "May", "Will")  # that are spelled like a function word
_WITHIN_A_NAME = frozenset({"of", "the", "de", "von", "van", "del", "da", "la"})


class Token(NamedTuple):
    """`term` is empty for a function word or a mark."""

    text: str
    lower: str
    term: str
    shape: int


def cut(text: str) -> list[str]:
    """Every word, and the marks that end a phrase."""
    return _TOKEN.findall(text)


@lru_cache(maxsize=1 << 16)
def token(text: str) -> Token:
    word, _, ending = text.replace("’", "'").partition("'")
    lower = word.lower() + "'t" * (ending.lower() == "t")
    is_idle = (lower in _IDLE and word not in _NAMES) or lower.endswith("'t") or not word[0].isalnum()
    if word[0].isupper():
        shape = FILLER if is_idle else INITIAL if len(word) == 1 else CAPITAL
    else:
        shape = (
            FILLER
            if lower in _WITHIN_A_NAME
            else FIGURE
            if _IS_FIGURE(word)
            else STOP
            if word == "."
            else OTHER
        )
    plain = word.removeprefix("v").replace(",", "") if shape == FIGURE else word
    return Token(word, lower, "" if is_idle else stems([plain])[0], shape)


def parts(word: str) -> list[str]:
    """What a word is also found by: those of `camelCase`, the `3.11` of `3.11.7`, and pairs of Chinese characters."""
    if _IS_FIGURE(word):
        return [word.rpartition(".")[0]] if word.count(".") == 2 else []
    humps = _HUMP.sub(" ", word).lower().split()
    return humps if len(humps) > 1 else _HAN.findall(word) if len(word) > 2 else []


def with_parts(text: str) -> str:
    """A text, and then the `parts` of its words."""
    return (
        " ; ".join([text, *filter(None, (" ".join(parts(word)) for word in cut(text)))])
        if _MAY_HAVE_PARTS(text)
        else text
    )


def stems(words: list[str]) -> list[str]:
    """The English stemmer leaves most words of other languages as they are."""
    plain = [
        word.lower()
        if word.isascii()
        else _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(_LETTERS)
        for word in words
    ]
    return [stem.replace(" ", "")[:_LONGEST] for stem in Stemmer.Stemmer("english", 0).stemWords(plain)]


def spelling(terms: list[str], text: str) -> str | None:
    """The first stretch of a text that has these terms."""
    found = []
    for match in _TOKEN.finditer(text):
        if term := (own := token(match[0])).term:
            found.append((term, match.start()))
            if term == terms[-1] and [each for each, _ in found[-len(terms) :]] == terms:
                return " ".join(text[found[-len(terms)][1] : match.start() + len(own.text)].split())
    return None


def capitalised(shapes: Integers) -> tuple[Integers, Integers]:
    """The first and last token of each name, as in "Bank of England", "J. R. Hartley" and "Apollo 11"."""
    is_capital = (shapes == CAPITAL) | (shapes == INITIAL)
    before = np.concatenate(([OTHER], shapes))[:-1]
    is_member = is_capital | ((shapes == FIGURE) & ((before == CAPITAL) | (before == INITIAL)))
    return runs(is_member, (shapes == FILLER) | ((shapes == STOP) & (before == INITIAL)))


def runs(is_member: Mask, is_filler: Mask | bool = False) -> tuple[Integers, Integers]:
    """The first and last member of each run. Fillers may stand between them."""
    members = np.flatnonzero(is_member)
    breaks = np.cumsum(~(is_member | is_filler))[members]
    is_apart = np.ones(len(members) + 1, bool)
    is_apart[1:-1] = breaks[1:] != breaks[:-1]
    return members[is_apart[:-1]], members[is_apart[1:]]
