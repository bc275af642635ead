"""Read a question against one state of the index. It is never parsed, so it may be anything typed or pasted."""

import re
from collections import Counter
from collections.abc import Callable, Container
from functools import partial
from itertools import accumulate, pairwise
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from distgraph.errors import InputError, LimitError
from distgraph.recall.dates import Date, named_date
from distgraph.recall.index import Index
from distgraph.recall.terms import CAPITAL, NOT, Token, capitalised, cut, parts, stems, token
from distgraph_ingest.models import is_at_hand
from distgraph_ingest.parsing.parsers import ParserChoice, dictionary, lemmas

MAX_CHARACTERS = 20_000
MAX_WORDS = 100  # distinct ones that count; of more, the rarest do

_BE = frozenset({"am", "is", "are", "was", "were", "be", "been", "being", "get", "gets", "got"})
_DENIALS = ("not", "never", "no", "cannot")
_HYPHENATED = re.compile(r"\b([^\W\d_]{1,30})-([^\W_]{1,30})\b")
# British and American spellings.
_VARIANTS = [("our", "or"), ("ence", "ense"), ("is", "iz"), ("ys", "yz"), ("tre", "ter"), ("ogue", "og")]
_SHORTEST, _LONGEST = 4, 30  # letters of a word that may be corrected
_UNSPACED = "\u0e00"  # from here on, scripts may join words with no space between them

_dictionaries: dict[ParserChoice, Callable[[str], bool]] = {}


class Word(NamedTuple):
    """A word of the question, as the memory has it."""

    typed: str
    term: str
    lemma: str  # the term that it has most often stood for; or the same again
    holders: int
    times: int
    is_guess: bool  # whether its spelling was changed

    @property
    def shown(self) -> str:
        return f"{self.typed} (read as {self.term})" if self.is_guess else self.typed


class Question(NamedTuple):
    """`pairs` and `links` are places in `words`: those that follow each other, and the same in active order."""

    words: list[Word]
    unknown: list[Token]
    terms: list[str]  # all of them, in order
    names: list[tuple[int, int]]  # the capitalised runs among those
    pairs: list[tuple[int, int]]
    links: list[tuple[int, int]]
    date: Date | None


def read_question(text: str, index: Index, parser: ParserChoice) -> Question:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"the question must be some text, not {text!r:.60}")
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"the question has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
    found, guessed, unknown = list[Token](), set[str](), list[Token]()
    for each in map(token, cut(_HYPHENATED.sub(partial(_closed_up, index), text))):
        if not each.term or index.holding(each.term):
            found.append(each)
            continue
        others = _others(each, index, parser) if len(unknown) + len(guessed) < MAX_WORDS else []
        found += others or [each]
        guessed.update(other.term for other in others if other.text == each.text)
        unknown += [each] * (not others)
    kept = [each for each in found if each.term]
    times, typed = Counter(each.term for each in kept), {each.term: each.text for each in reversed(kept)}
    words = [Word(typed[term], term, *_lemma(term, index), times[term], term in guessed) for term in times]
    words = [word for word in words if word.holders]
    if len(words) > MAX_WORDS:
        words = sorted(words, key=lambda word: word.holders)[:MAX_WORDS]
    place, passives = {word.term: at for at, word in enumerate(words)}, _passives(found, words)
    following = dict.fromkeys(pairwise(each.term for each in kept))
    pairs = [(a, b) for a, b in following if a in place and b in place][:MAX_WORDS]
    for denied in _denied(found, place) if index.number(NOT) >= 0 else ():
        words += [Word(NOT, NOT, NOT, 0, 0, False)] * (NOT not in place)  # which weighs nothing by itself
        place[NOT], passives = len(words) - 1, passives - {denied}
        pairs.append((NOT, denied))
    return Question(
        words,
        unknown,
        [each.term for each in kept],
        _names(found),
        [(place[a], place[b]) for a, b in pairs],
        [(place[b], place[a]) if passives & {a, b} else (place[a], place[b]) for a, b in pairs],
        named_date(text) if index.days else None,
    )


def english_words(parser: ParserChoice) -> Callable[[str], bool]:
    """A question never starts the download of the dictionary. Until it is there, nothing is known to be a word."""
    if parser not in _dictionaries and is_at_hand(parser.pipeline):
        _dictionaries[parser] = dictionary(parser)
    return _dictionaries.get(parser, lambda _: False)


def _closed_up(index: Index, found: re.Match[str]) -> str:
    """`wi-fi` is also `wifi`, if the memory has that."""
    return (
        f"{found[1]}{found[2]} ; {found[0]}" if index.holding(token(found[1] + found[2]).term) else found[0]
    )


def _denied(found: list[Token], known: Container[str]) -> list[str]:
    """The first known words after each "not": its verb, or in "Why doesn't Ann eat?", the subject and the verb."""
    ends = [at for at, each in enumerate(found) if each.lower in _DENIALS or each.lower.endswith("n't")][:10]
    return list(
        dict.fromkeys(each.term for at in ends for each in found[at + 1 : at + 3] if each.term in known)
    )


def _names(found: list[Token]) -> list[tuple[int, int]]:
    """Where each starts and ends, among the tokens that have a term."""
    before = list(accumulate((bool(each.term) for each in found), initial=0))
    firsts, lasts = capitalised(np.array([each.shape for each in found], np.int32))
    return [
        (before[first], before[last + 1]) for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True)
    ]


def _lemma(term: str, index: Index) -> tuple[str, int]:
    """The commonest that a term has stood for, if it mostly does; and how many passages have either."""
    if not (holders := index.holding(term)):
        return term, 0
    others, counts = index.tables.lemmas.row(index.number(term))
    if 2 * counts.sum() < holders:
        return term, holders
    _, lemma = min(zip((-counts).tolist(), map(index.word, others.tolist()), strict=True))
    return lemma, max(holders, index.holding(lemma))


def _others(unknown: Token, index: Index, parser: ParserChoice) -> list[Token]:
    """What the memory has in place of a word: its lemma, the word less a slip of the keyboard, or its parts."""
    word = unknown.lower
    if max(word) >= _UNSPACED:
        return _parts(word, index)
    if len(word) > _LONGEST or not word.isalnum():
        return []
    if own := parts(unknown.text):
        return list(map(token, own))
    if english_words(parser)(word):
        swaps = (
            [word.replace(old, new) for one, two in _VARIANTS for old, new in ((one, two), (two, one))]
            if len(word) > 4
            else []
        )
        return _commonest(unknown, lemmas(word, parser) + swaps, index)
    if len(word) < _SHORTEST + (is_name := unknown.shape == CAPITAL):
        return []
    # `oncall` may be `on call`, and `ops4821` may be `ops 4821`.
    halves = ([token(word[:at]), token(word[at:])] for at in range(len(word) - 2, 0, -1))
    split = next((own for own in halves if _is_a_compound(own[0], own[1], index)), [])
    return (_commonest(unknown, _slips(word, is_name), index) if word.isalpha() else []) or split


def _is_a_compound(first: Token, second: Token, index: Index) -> bool:
    is_known = index.holding(first.term) if first.term else len(first.text) == 2
    return bool(is_known and index.holding(second.term) and (len(second.text) > 3 or second.text.isdigit()))


def _commonest(unknown: Token, spellings: list[str], index: Index) -> list[Token]:
    holders, term = max(((index.holding(term), term) for term in set(stems(spellings))), default=(0, ""))
    return [unknown._replace(term=term)] if holders else []


def _slips(word: str, is_name: bool) -> list[str]:
    """Every spelling that is one edit away, after the first letter. One other letter makes a short name another's."""
    letters = {*ascii_lowercase, *word}
    found = []
    for at in range(1, len(word) + 1):
        left, right = word[:at], word[at:]
        rests = (right,) if is_name and len(word) < 7 else (right, right[1:])
        found += [left + right[1:], left + right[1:2] + right[:1] + right[2:]]
        found += [left + letter + rest for letter in letters for rest in rests]
    return found


def _parts(text: str, index: Index) -> list[Token]:
    """The longest known words that text with no spaces holds, from its start on."""
    parts, start = [], 0
    while start < len(text):
        candidates = (token(text[start:end]) for end in range(min(len(text), start + 12), start, -1))
        part = next((each for each in candidates if each.term and index.holding(each.term)), None)
        parts += [part] if part else []
        start += len(part.text) if part else 1
    return parts


def _passives(found: list[Token], words: list[Word]) -> set[str]:
    """The verbs that look passive: "Who was Bob hired by?" asks what "Who hired Bob?" does."""
    irregular = {word.term for word in words if word.lemma != word.term or word.is_guess}
    passives, follows_be = set(), False
    for each in found:
        if follows_be and each.text.islower() and (each.lower.endswith("ed") or each.term in irregular):
            passives.add(each.term)
        follows_be = each.lower in _BE or (
            follows_be and each.lower not in ("who", "that", "which", ",", ".", "?")
        )
    return passives
