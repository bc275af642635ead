import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from distgraph import Memory, StoredDocument
from distgraph_service.cli.naming import stored_name
from distgraph_service.cli.options import with_memory
from distgraph_service.cli.output import printing, table


def show(found: dict[str, Any] | list[dict[str, Any]]) -> Iterator[str]:
    for number, document in enumerate(found if isinstance(found, list) else [found]):
        yield from ["", "---"] if number else []
        yield from _lines(document)


def _lines(document: dict[str, Any]) -> Iterator[str]:
    about = [(name, document[name]) for name in ("id", "title", "added") if document[name]]
    values = document["metadata"].items()
    yield from table((), about + [(key, json.dumps(value, ensure_ascii=False)) for key, value in values])
    shown: list[str] = []
    for passage in document["passages"]:
        for depth, heading in enumerate(passage.headings, 1):
            if passage.headings[:depth] != shown[:depth]:
                yield from ("", f"{'#' * depth} {heading}")
        shown = passage.headings
        if passage.kind == "code":
            yield from ("", "```", passage.text, "```")
        elif passage.kind not in ("heading", "title"):
            yield from ("", passage.text)


@click.command("show")
@click.argument("id", metavar="ID|PATH")
@click.option("--offset", type=click.IntRange(0), default=0, help="How many passages, or rows, to pass over.")
@click.option("--limit", type=click.IntRange(0), help="How many to show.  [default: all]")
@printing(show)
@with_memory
def command(memory: Memory, id: str, offset: int, limit: int | None) -> Any:
    """Print a document as it is stored: its title, metadata and text. A table or a transcript gives each row.

    \b
    distgraph show examples/corpus/kitchen.txt --limit 2
    """
    name = stored_name(memory, id)
    if isinstance(name, Path) and (rows := _rows(memory, name)):
        return [{**vars(row), "passages": memory.passages(row.id)} for row in rows[offset:][:limit]]
    return {**vars(memory.document(str(name))), "passages": memory.passages(str(name), offset, limit)}


def _rows(memory: Memory, table: Path) -> list[StoredDocument]:
    """Those of a file or an upload, with row 2 before row 10."""
    rows = memory.documents(where={"file": table.resolve()}) or memory.documents(where={"file": table})
    return sorted(rows, key=lambda row: (len(row.id), row.id))
