"""The errors that callers are meant to catch."""

import sys
from importlib.util import find_spec

from distgraph_ingest.errors import DistgraphError, InputError, LimitError, ParserError

__all__ = [
    "CutShortError",
    "DamagedError",
    "DistgraphError",
    "InputError",
    "LimitError",
    "NotFoundError",
    "ParserError",
    "ReadOnlyError",
    "StoreError",
    "UnknownWordError",
]

_CHECK = "`distgraph check` says how far; if need be, restore a backup."


class CutShortError(LimitError):
    """A query ran out of time, or was stopped. See `Budget`."""


class NotFoundError(DistgraphError, LookupError):
    """There is no such document, or no memory at that address."""


class ReadOnlyError(DistgraphError):
    """A write to a memory that was opened read-only."""


class StoreError(DistgraphError):
    """The store cannot be used: it is not ours, damaged, too new, full, busy or out of reach."""


class DamagedError(StoreError):
    """The store is not as it was written."""

    def __init__(self, address: str, fault: str, advice: str = _CHECK) -> None:
        super().__init__(address, fault, advice)
        self.fault = fault

    def __str__(self) -> str:
        return "{} is damaged: {}. {}".format(*self.args)


class UnknownWordError(NotFoundError):
    """A question that has no answer at all without a word that was never seen, or that is never learned."""

    def __init__(self, suggestions: dict[str, list[str]], reason: str = "") -> None:
        super().__init__(suggestions, reason)
        self.unknown = list(suggestions)
        self.suggestions = suggestions

    def __str__(self) -> str:
        if not self.suggestions:
            return str(self.args[1])
        return "never seen: " + ", ".join(
            f'"{word}"' + (f" (did you mean {' or '.join(near)}?)" if near else "")
            for word, near in self.suggestions.items()
        )


def require_scipy(job: str) -> None:
    """Few jobs need SciPy, which takes over 100 MB."""
    if "scipy" not in sys.modules and not find_spec("scipy"):
        raise InputError(f'{job} needs SciPy: install distgraph with its "scipy" extra')
