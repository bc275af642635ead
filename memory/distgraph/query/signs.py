"""Read several cues, of which some may be negative, as in `king - man + woman`."""

import re
from collections.abc import Iterable

from distgraph.errors import InputError, LimitError

MAX_CUES = 20
_LONGEST = 2000  # characters; the reader refuses more

_SIGN = re.compile(r"(?:^|\s)([+−-])\s")  # one that stands alone, and so is no hyphen


def has_signs(text: str) -> bool:
    """A sign inside brackets is a word."""
    return any(text.count("(", 0, at) == text.count(")", 0, at) for at in _places(text))


def _places(text: str) -> list[int]:
    return [found.start(1) for found in _SIGN.finditer(text[:_LONGEST])]


def signed(positive: str | Iterable[str], negative: str | Iterable[str] = ()) -> list[tuple[str, int]]:
    """Each cue, with +1 or -1."""
    cues = []
    for texts, sign in ((positive, 1), (negative, -1)):
        for text in texts if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]:
            if not (isinstance(text, str) and has_signs(text)):
                cues.append((text, sign))
                continue
            parts = ["+", *_SIGN.split(text)]
            own = zip(parts[::2], parts[1::2], strict=True)
            cues += [(cue.strip(), sign if mark == "+" else -sign) for mark, cue in own if cue.strip()]
    if not any(sign > 0 for _, sign in cues):
        raise InputError("the source needs a word or a phrase that is not negative")
    if len(cues) > MAX_CUES:
        raise LimitError(f"the source has {len(cues):,} cues, and the limit is {MAX_CUES}")
    return cues
