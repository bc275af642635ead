"""On the command line, a document goes by its id, or by any path to its file."""

from pathlib import Path

from distgraph import DamagedError, InputError, Memory, NotFoundError


def stored_name(memory: Memory, name: str) -> str | Path:
    """The id, if there is a document of that name or from that file; and otherwise a path to a table or a folder."""
    if not name.strip():
        raise InputError("an id or a path is empty")
    for id in (name, str(Path(name).resolve())):
        try:
            return memory.document(id).id
        except NotFoundError:
            continue
        except DamagedError:  # it can still be forgotten
            return id
    return Path(name)
