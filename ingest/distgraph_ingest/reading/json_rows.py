"""Read the objects of a JSON array or of JSON Lines, whichever a file turns out to be."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from distgraph_ingest.errors import InputError, NotProseError, place
from distgraph_ingest.formats.lines import whole_lines
from distgraph_ingest.reading.files import MAX_RECORD, whole
from distgraph_ingest.reading.tables import name_key

MAX_ARRAY = 1 << 28  # characters

_BETWEEN = re.compile(r"\s*,?\s*")


class Number(str):
    """A JSON number as it was written, so that an id keeps its digits."""


_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=lambda _: None)


def json_rows(fragments: Iterable[str], origin: str, text_key: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with the line that it starts on. In an array, a string stands for its text."""
    fragments = iter(fragments)
    start = next(fragments, "")
    fragments = chain([start], fragments)
    if re.match(r"\s*(\[|\{[ \t]*\n)", start):  # an array, or one object over several lines
        yield from _of_whole(
            "".join(whole(fragments, origin, MAX_ARRAY, "write it as JSON Lines")), origin, text_key
        )
        return
    for number, line in enumerate(whole_lines(fragments, origin, MAX_RECORD), 1):
        if line.strip():
            yield from _rows(_decoded(line, origin, number), origin, number, text_key)


def _of_whole(text: str, origin: str, text_key: str) -> Iterator[tuple[int, dict[str, Any]]]:
    value = _decoded(text, origin, 1)
    if not isinstance(value, list):
        yield from _rows(value, origin, 1, text_key)
        return
    line, counted, offset = 1, 0, text.index("[") + 1
    for item in value:
        start = _BETWEEN.match(text, offset).end()  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        offset = _DECODER.raw_decode(text, start)[1]
        yield from _rows({"text": item} if type(item) is str else item, origin, line, text_key)


def _rows(value: Any, origin: str, line: int, text_key: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """An object; or those in it, if it has no text and wraps one list, as in `{"notes": […]}`."""
    if not isinstance(value, dict):
        kind = NotProseError if line <= 2 and not isinstance(value, list) else InputError
        raise kind(f'{place(origin, line)}: this is not a JSON object, such as {{"text": "…"}}')
    lists = [
        own
        for own in value.values()
        if own and isinstance(own, list) and all(isinstance(item, dict) for item in own)
    ]
    is_wrapper = len(lists) == 1 and name_key(text_key) not in map(name_key, value)
    yield from ((line, row) for row in (lists[0] if is_wrapper else [value]))


def _decoded(text: str, origin: str, first_line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        line, reason = (
            first_line + getattr(error, "lineno", 1) - 1,
            getattr(error, "msg", "nested too deeply"),
        )
        raise InputError(
            f"{place(origin, line)}: this is not JSON ({reason}); write an array of objects, or one object a line"
        ) from error
