"""Find the date that a question names, and how near each passage's `time` is to it."""

import calendar
import re
from datetime import date
from typing import NamedTuple

import numpy as np

from distgraph.arrays.types import Floats, Ids
from distgraph.recall.index import NO_DAY

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS)
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
_WRITTEN = re.compile(
    rf"\b(?:{_DAY},? (?:of )?)?({_MONTH})\b\.?,?(?: {_DAY},?)?(?: ?(?:of )?(\d{{4}})\b)?", re.IGNORECASE
)
_ISO = re.compile(r"\b(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?!\d)")
_BEFORE_A_MONTH = re.compile(r"(?i)\b(?:in|of|during|last|this|early|late|mid|since)[ -]$")
_MOST_YEARS = 200


class Date(NamedTuple):
    """A part that was not named is 0."""

    text: str
    year: int
    month: int
    day: int


def named_date(question: str) -> Date | None:
    """The first with a month, or else a year. A month alone needs a word such as `in`, as it may be a name."""
    for found in _WRITTEN.finditer(question):
        day, year = int(found[1] or found[3] or 0), int(found[4] or 0)
        if day or year or _BEFORE_A_MONTH.search(question[: found.start()]):
            month = [name[:3] for name in _MONTHS].index(found[2].casefold()[:3].replace("ı", "i")) + 1
            return Date(found[0].rstrip(",."), year, month, day)
    if written := _ISO.search(question):
        return Date(written[0], *(int(part or 0) for part in written.groups()))
    return None


def gaps(named: Date, days: Ids, known: tuple[int, int]) -> Floats:
    """How many days after the date each is; before it, that is negative. With no year it is the nearest such date."""
    first, last = (date.fromordinal(day).year for day in known)
    years = [named.year] if named.year else range(max(first, last - _MOST_YEARS), last + 1)
    found = np.full(len(days), np.inf)
    for year in years:
        try:
            start = date(year, named.month or 1, named.day or 1)
        except ValueError:
            continue
        end = date(year, named.month or 12, named.day or calendar.monthrange(year, named.month or 12)[1])
        own = days - np.clip(days, start.toordinal(), end.toordinal())
        found = np.where((np.abs(own) < np.abs(found)) & (days != NO_DAY), own, found)
    return found
