"""Check what a caller says about a document: its id, title and metadata."""

import json
import math
import uuid
from collections.abc import Mapping
from datetime import date
from typing import Any

from distgraph_ingest.errors import InputError, LimitError, excerpt
from distgraph_ingest.reading.files import is_text

Metadata = Mapping[str, str | int | float | bool | list[str]]

MAX_ID = 1024  # characters
MAX_TITLE = 2000
MAX_METADATA = 65_536  # characters of JSON


def checked_id(id: str | None) -> str:
    """The id, or a new one."""
    if id is None:
        return uuid.uuid4().hex
    if not isinstance(id, str) or not id.strip() or not is_text(id):
        raise InputError(f"an id must be text that is not blank, and {excerpt(ascii(id))} is not")
    if len(id) > MAX_ID:
        raise LimitError(f"the id has {len(id):,} characters, and the limit is {MAX_ID:,}")
    return id


def checked_title(title: str | None) -> str | None:
    """The title on one line; or None, if it is blank."""
    if title is not None and not (isinstance(title, str) and is_text(title)):
        raise InputError(f"a title must be text, and {excerpt(ascii(title))} is not")
    if title and len(title) > MAX_TITLE:
        raise LimitError(f"the title has {len(title):,} characters, and the limit is {MAX_TITLE:,}")
    return " ".join((title or "").split()) or None


def encoded_metadata(metadata: Mapping[str, Any] | None) -> str:
    """The JSON that stores keep. A value of None is left out, and a date is written in ISO 8601."""
    if metadata is not None and not isinstance(metadata, Mapping):
        raise InputError(
            f'metadata must be a mapping, such as {{"year": 1990}}, not {excerpt(ascii(metadata))}'
        )
    if not metadata:
        return "{}"
    for key in metadata:
        if not (isinstance(key, str) and key.strip() and is_text(key)):
            raise InputError(
                f"a key of metadata must be text that is not blank, and {excerpt(ascii(key))} is not"
            )
    values = {key: _value(key, value) for key, value in metadata.items() if value is not None}
    encoded = json.dumps(values, ensure_ascii=False, sort_keys=True)
    if len(encoded) > MAX_METADATA:
        raise LimitError(f"the metadata has {len(encoded):,} characters, and the limit is {MAX_METADATA:,}")
    return encoded


def _value(key: str, value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if hasattr(value, "tolist"):  # NumPy's
        value = value.tolist()
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value)  # no store has a number for it
    texts = value if isinstance(value, list | tuple) else [value]
    is_number = isinstance(value, int | float) and math.isfinite(value)
    if is_number or all(isinstance(text, str) and is_text(text) for text in texts):
        return value
    raise InputError(
        f'the metadata "{excerpt(key)}" must be a string, a finite number, a boolean or a list of strings, '
        f"not {excerpt(ascii(value))}"
    )
