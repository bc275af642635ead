"""Read and apply `where`: conditions on a document's metadata. They are never pasted into SQL or Cypher."""

import json
import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from distgraph.errors import InputError
from distgraph_ingest.document import Header
from distgraph_ingest.errors import excerpt

Where = str | Iterable[str] | Mapping[str, Any]

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_CONDITION = re.compile(r"([^=!<>]+)(<=|>=|!=|=|<|>)(.*)", re.DOTALL)
_ANOTHER = re.compile(r"^[=<>]|(?:[,;&]|\s(?:and|or)\s)[\s\w-]*(?:[=<>]|!=)", re.IGNORECASE)
_DATE_START = re.compile(r"\d{4}($|-\d\d($|-\d\d))")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?")


class _Value(NamedTuple):
    """One side of a comparison, in each way that it can be read."""

    text: str
    number: Decimal | None
    moment: datetime | None

    @classmethod
    def of(cls, value: Any) -> "_Value":
        text = value.isoformat() if isinstance(value, date) else str(value)
        text = text.lower() if isinstance(value, bool) else text
        moment = None
        with suppress(ValueError):
            moment = datetime.fromisoformat(text)
            moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        return cls(text, Decimal(text) if _NUMBER.fullmatch(text) else None, moment)


class Condition(NamedTuple):
    key: str
    operator: str
    value: _Value

    def __str__(self) -> str:
        return f"{self.key}{self.operator}{self.value.text}"

    def holds(self, fields: Mapping[str, Any]) -> bool:
        """A missing key meets no condition. A list meets one if any item does, and `!=` if it lacks the value."""
        if (stored := fields.get(self.key)) is None:
            return False
        met = map(self._is_met, stored if isinstance(stored, list) else [stored])
        return all(met) if self.operator == "!=" else any(met)

    def check_kind(self, stored: Any) -> None:
        """A year or a month is ordered rightly against a date, even as text."""
        own, other = _Value.of(stored), self.value
        is_comparable = (
            (own.number is None and not own.moment)
            or (own.number is not None and other.number is not None)
            or (own.moment and other.moment)
            or (_DATE_START.match(own.text) and _DATE_START.match(other.text))
        )
        if self.operator not in ("=", "!=") and not is_comparable:
            raise InputError(
                f'{self.key} is "{own.text}" in a document, which cannot be ordered against "{excerpt(other.text)}"; '
                "write a number, or a date as 2020-12-31"
            )

    def _is_met(self, stored: Any) -> bool:
        own, other, compare = _Value.of(stored), self.value, _OPERATORS[self.operator]
        if own.number is not None and other.number is not None:
            return compare(own.number, other.number)
        if own.moment and other.moment:
            return compare(own.moment, other.moment)
        return compare(own.text, other.text.lower() if isinstance(stored, bool) else other.text)


def read_filter(where: Where | None) -> list[Condition]:
    """One condition such as `year>=1990`, several that must all hold, or a mapping of keys to equal values."""
    if isinstance(where, Mapping):
        for key, value in where.items():
            if value is None or isinstance(value, list | tuple | set | dict):
                raise InputError(f'the filter\'s "{key}" must be one value, not {value!r:.60}')
        return [Condition(str(key), "=", _Value.of(value)) for key, value in where.items()]
    if where is None:
        return []
    return list(
        map(_condition, where if isinstance(where, Iterable) and not isinstance(where, str) else [where])
    )


def matches(header: Header, conditions: list[Condition], strictly: bool = False) -> bool:
    """`id`, `title`, `added`, `file` and `filename` can be asked for as if they were metadata.

    `strictly` refuses to order a number or a date against text, which is likely a slip, as in time<yesterday.
    """
    if not conditions:
        return True
    fields = {
        "id": header.id,
        "title": header.title,
        "added": header.added,
        "file": (file := header.path or header.id.partition("#")[0]),
        "filename": file.rpartition(os.sep)[2],
    }
    fields |= json.loads(header.metadata)
    for condition in conditions if strictly else ():
        condition.check_kind(fields.get(condition.key))
    return all(condition.holds(fields) for condition in conditions)


def _condition(text: object) -> Condition:
    if isinstance(text, Condition):  # filters that have been read may be joined
        return text
    found = _CONDITION.fullmatch(text) if isinstance(text, str) else None
    if not found or not found[1].strip() or not (value := found[3].strip()):
        raise InputError(
            f"{excerpt(repr(text))} is no condition; write a key, one of {' '.join(_OPERATORS)} and a value, "
            "as in year>=1990"
        )
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        value = value[1:-1]
    elif _ANOTHER.search(value):
        raise InputError(
            f"{excerpt(repr(text))} is not one condition with one of {' '.join(_OPERATORS)}; "
            "give each condition by itself, or put the value in quotes"
        )
    return Condition(found[1].strip(), found[2], _Value.of(value))
