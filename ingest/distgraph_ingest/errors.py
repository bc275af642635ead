"""The errors that callers are meant to catch. Each message names the cause and any fix."""

from collections.abc import Sequence
from typing import Any


class DistgraphError(Exception):
    """The base of every error that distgraph raises on purpose."""

    stored: Sequence[Any] = ()  # from a write of many documents: the `Outcome` of each that it did finish


class InputError(DistgraphError, ValueError):
    """A text, file, query or option cannot be used. Nothing of it was stored."""

    lines_in = 0  # how far into its passage the fault lies, for a reader that sees only the passage


class LimitError(InputError):
    """The input is past a stated limit of size, nesting or work."""


class NotProseError(InputError):
    """A file is of a kind that holds no text for us. In a folder it is skipped, with this message."""


class ParserError(DistgraphError):
    """The parser or its model could not be fetched, loaded or kept running."""


def place(origin: str, line: int) -> str:
    """How a message names a line."""
    return f"{origin}, line {line}" if origin else f"line {line}"


def excerpt(text: str, length: int = 60) -> str:
    """The start of a text, short enough to quote in a message."""
    return text if len(text) <= length else text[: length - 1] + "…"
