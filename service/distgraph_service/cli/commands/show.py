import json
from collections.abc import Iterator
from typing import Any

import click

from distgraph import Memory
from distgraph_service.cli.naming import stored_name
from distgraph_service.cli.options import with_memory
from distgraph_service.cli.output import printing, table


def show(document: dict[str, Any]) -> Iterator[str]:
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
@click.option("--offset", default=0, help="How many passages to pass over.")
@click.option("--limit", type=int, help="How many to show.  [default: all]")
@printing(show)
@with_memory
def command(memory: Memory, id: str, offset: int, limit: int | None) -> dict[str, Any]:
    """Print a document as it is stored: its title, metadata and text.

    \b
    distgraph show examples/corpus/kitchen.txt --limit 2
    """
    id = str(stored_name(memory, id))
    return {**vars(memory.document(id)), "passages": memory.passages(id, offset, limit)}
