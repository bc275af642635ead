"""Read a file of questions and their evidence."""

from collections.abc import Callable
from typing import Any

from distgraph_ingest.errors import InputError, place
from distgraph_ingest.reading.files import File, check_encoding, decoded, origin_of
from distgraph_ingest.reading.json_rows import json_rows
from distgraph_ingest.reading.pairs import held
from distgraph_ingest.reading.tables import read_rows


def is_of_questions(has: Callable[[str], bool]) -> bool:
    """Whether a table holds questions, and not ratings, by which columns it `has`."""
    return has("evidence") or (has("question") and not has("source"))


def read_questions(file: File, encoding: str = "utf-8") -> list[tuple[str, dict[str, Any]]] | None:
    """Each row and where it is; or None, if the file is neither JSON nor a table with `evidence` or `question`."""
    check_encoding(encoding)
    origin = origin_of(file)
    text = "".join(decoded(filter(None, [held(file)[1]]), encoding, origin))
    if text.lstrip().startswith(("{", "[")):
        return [(place(origin, line), row) for line, row in json_rows([text], origin, "question")]
    if not text.strip():
        return None
    heads, rows = read_rows([text], origin, ["question", "evidence"])
    if not is_of_questions(lambda name: heads.column(name) is not None):
        return None
    found = []
    for row in rows:
        if row.fault:
            raise InputError(f"{place(origin, row.line)}: {row.fault}")
        if not row.is_blank:
            found.append((place(origin, row.line), dict(zip(heads.columns, row.cells, strict=True))))
    return found
