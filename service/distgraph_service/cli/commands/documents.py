from collections.abc import Sequence

import click

from distgraph import Memory, StoredDocument
from distgraph_service.cli.options import with_memory
from distgraph_service.cli.output import printing, table


def show(documents: Sequence[StoredDocument]) -> list[str]:
    rows = [(document.sentences, document.parser, document.id) for document in documents]
    return table(("sentences", "parser", "id"), rows) if rows else ["No documents."]


@click.command("documents")
@printing(show)
@with_memory
def command(memory: Memory) -> Sequence[StoredDocument]:
    """List what has been learned.

    \b
    distgraph documents
    """
    return memory.documents()
