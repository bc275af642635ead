"""Cut text into terms: stems with no case or accent. Passages and questions are cut alike."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex
import Stemmer

from distgraph_ingest.grammar.languages import AUXILIARIES, ENGLISH, NUMBER_WORDS
from distgraph_ingest.grammar.lemmatiser import ACRONYMS

_LONGEST = 64  # characters of a term

# A word, with the end of a contraction or of C++; or a mark that ends a phrase.
_TOKEN = regex.compile(
    r"""[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad]*(?:['’](?i:s|t|d|m|ll|re|ve)\b|(?<=\b\p{L})(?:\#|\+\+))?|[,;:.!?()"“”\t\n]"""
)
_ACCENTS = regex.compile(r"[\u0300-\u036f\u00ad]")
_IDLE = ENGLISH.function_words.union(ENGLISH.prepositions, AUXILIARIES, ("so", "than", "also")) - NUMBER_WORDS
_NAMES = (*ACRONYMS, "May", "Will")  # that are spelled like a function word
_WITHIN_A_NAME = frozenset({"of", "the", "de", "von", "van", "del", "da", "la"})


class Token(NamedTuple):
    """`term` is empty for a function word or a mark."""

    text: str
    lower: str
    term: str
    is_capital: bool


def tokens(text: str) -> list[Token]:
    """Every word, and the marks that end a phrase."""
    return list(map(token, _TOKEN.findall(text)))


@lru_cache(maxsize=1 << 17)
def token(text: str) -> Token:
    word, _, ending = text.replace("’", "'").partition("'")
    lower = word.lower()
    is_idle = (lower in _IDLE and word not in _NAMES) or ending.lower() == "t" or not word[0].isalnum()
    return Token(word, lower, "" if is_idle else stems([word])[0], word[0].isupper())


def stems(words: list[str]) -> list[str]:
    """The English stemmer leaves the words of most other languages as they are."""
    plain = [
        word.lower() if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())
        for word in words
    ]
    return [stem.replace(" ", "")[:_LONGEST] for stem in Stemmer.Stemmer("english", 0).stemWords(plain)]


def terms(text: str) -> list[str]:
    return [each.term for each in tokens(text) if each.term]


def term_set(text: str) -> set[str]:
    return {each.term for each in map(token, _TOKEN.findall(text))}


def spelling(name: str, text: str) -> str | None:
    """The first stretch of a text that has the terms of a name."""
    wanted, found = name.split(), []
    for match in _TOKEN.finditer(text):
        if term := token(match[0]).term:
            found.append((term, match.start()))
            if term == wanted[-1] and [own for own, _ in found[-len(wanted) :]] == wanted:
                return " ".join(
                    text[found[-len(wanted)][1] : match.start() + len(token(match[0]).text)].split()
                )
    return None


def capitalised(found: list[Token]) -> list[tuple[int, int]]:
    """Where each run of capitalised words starts and ends, counting only the tokens that have a term."""
    runs, start, end, place = [], -1, 0, 0
    for at, (_, lower, term, is_capital) in enumerate(found):
        if term and (is_capital or (start >= 0 and end == place and term.isdigit() and found[at - 1].term)):
            start, end = place if start < 0 else start, place + 1
        elif start >= 0 and not (is_capital or lower in _WITHIN_A_NAME or _is_an_initial(found, at)):
            runs.append((start, end))
            start = -1
        place += bool(term)
    return [*runs, (start, end)] if start >= 0 else runs


def _is_an_initial(found: list[Token], at: int) -> bool:
    return found[at].text == "." and len(found[at - 1].text) == 1
