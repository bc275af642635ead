"""Log what went wrong, and never what users wrote. An error's message may quote that, so only its kind is logged."""

import logging
import traceback

from distgraph import Memory

_log = logging.getLogger("distgraph.service")


def log_fault(what: str, error: BaseException) -> None:
    """For a fault of ours."""
    frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    _log.error("%s failed: %s\n%s", what, type(error).__name__, frames)


def start_logging(memory: Memory) -> None:
    """For a command, which owns its process. The notes of a write, and the MCP library's own log, quote users' text."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    memory.notify = lambda _: _log.warning(
        "a write gave a note; `distgraph ingest --dry-run` shows such notes"
    )
