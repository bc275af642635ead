"""Mend words that were broken at a line's end: `cup-board` is one word, and `well-known` keeps its hyphen."""

import re
from collections.abc import Callable

IsWord = Callable[[str], bool]  # given lower case; it may know no word at all

BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-‐][ \t]*\n\s*([^\W\d_]+)(-?)")

_LINKS = {"to", "of", "in", "on", "by", "the", "and"}  # as in day-to-day
# A dictionary of nouns, verbs, adjectives and adverbs lacks these, though it has both their halves.
_CLOSED = re.compile(r"(some|any|every|no)(thing|one|body)|(it|one)self|there\w+|can+ot|(in|on|up)(to|on)")


def rejoined(found: re.Match[str], is_word: IsWord) -> str:
    """What a match of `BROKEN_WORD` stands for."""
    first, second, more = found.groups()
    whole = (first + second).lower()
    if second in ("and", "or", "to") and not more and not is_word(whole) and not _CLOSED.fullmatch(whole):
        return f"{first}- {second}"  # pre- and post-war
    is_in_a_chain = more or found.string[found.start() - 1 : found.start()] == "-"
    if (second[0].isupper() and not first.isupper()) or (is_in_a_chain and {first, second} & _LINKS):
        is_one = False
    elif is_word(whole) or _CLOSED.fullmatch(whole):
        is_one = True
    else:
        is_compound = min(len(first), len(second)) > 2 and is_word(first.lower()) and is_word(second.lower())
        is_one = not (is_in_a_chain or is_compound or len(first) == 1 or is_word(f"{first}-{second}".lower()))
    return f"{first}{'' if is_one else '-'}{second}{more}"
