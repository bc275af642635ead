"""The errors that callers are meant to catch. Each message names the cause and, where there is one, the fix."""


class DistgraphError(Exception):
    """The base of every error that distgraph raises on purpose."""


class InputError(DistgraphError, ValueError):
    """A text, file, query or option cannot be used. Nothing of it was stored."""


class LimitError(InputError):
    """The input is past a stated limit of size, nesting or work."""


class ParserError(DistgraphError):
    """The parser or its model could not be fetched, loaded or kept running."""
