import click

from distgraph import memories
from distgraph_service.cli.options import db_option
from distgraph_service.cli.output import printing


@click.command("memories")
@db_option
@printing(lambda names: names or ["No memories."])
def command(db: str | None) -> list[str]:
    """List the memories at a file or a Neo4j address. The one that has no --name is "default".

    \b
    distgraph memories
    """
    return memories(db)
