from typing import Any

import click

from distgraph import Memory, Page, StoredDocument
from distgraph_ingest.errors import excerpt
from distgraph_service.cli.options import where_option, with_memory
from distgraph_service.cli.output import printing, table


def show(documents: Page[StoredDocument]) -> list[str]:
    has_titles = any(document.title for document in documents)
    rows = [
        (document.sentences, document.parser, *[excerpt(document.title or "", 40)] * has_titles, document.id)
        for document in documents
    ]
    lines = table(("sentences", "parser", *["title"] * has_titles, "id"), rows) if rows else ["No documents."]
    return lines + [f"{len(rows):,} of {documents.total:,}"] * (len(rows) < documents.total)


@click.command("documents")
@where_option
@click.option(
    "--search", metavar="WORDS", help="Only those with these words in their id, title, metadata or text."
)
@click.option("--offset", default=0, help="How many to pass over.")
@click.option("--limit", type=int, help="How many to list.  [default: all]")
@printing(show)
@with_memory
def command(memory: Memory, **options: Any) -> Page[StoredDocument]:
    """List what has been learned.

    \b
    distgraph documents
    distgraph documents --search "bread knife" --where 'year>=1990'
    """
    return memory.documents(**options)
