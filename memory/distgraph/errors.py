"""The errors that callers are meant to catch."""

from distgraph_ingest.errors import DistgraphError, InputError, LimitError, ParserError

__all__ = ["DistgraphError", "InputError", "LimitError", "NotFoundError", "ParserError", "StoreError"]


class NotFoundError(DistgraphError, LookupError):
    """There is no such document, or no memory at that address."""


class StoreError(DistgraphError):
    """The store cannot be used: it is not ours, damaged, too new, full, busy or out of reach."""
