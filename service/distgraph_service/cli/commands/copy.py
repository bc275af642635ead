from collections.abc import Sequence

import click

from distgraph import Memory, Outcome
from distgraph_service.cli.output import counted, printing, say


@click.command("copy")
@click.argument("addresses", nargs=-1, required=True, metavar="[SOURCE] DESTINATION")
@click.option("--to-name", help="Which memory at the destination.")
@click.option(
    "--for-import", is_flag=True, help="The destination is a new folder, for `neo4j-admin database import`."
)
@click.option("--db", metavar="PATH|URI", help="The source, if only a destination is given.")
@click.option("--name", envvar="DISTGRAPH_NAME", help="Which memory at the source.")
@printing(lambda outcomes: [f"Copied {counted(len(outcomes), 'document')}."])
def command(
    addresses: tuple[str, ...], to_name: str | None, for_import: bool, db: str | None, name: str | None
) -> Sequence[Outcome]:
    """Copy one state of a memory into an empty one, with no parsing. Either may be a file or Neo4j.

    \b
    distgraph copy distgraph.db backup.db
    """
    if len(addresses) > 2:
        raise click.UsageError("give one source and one destination")
    if addresses[-1] == ":memory:":
        raise click.UsageError("a copy at :memory: would be gone when this command ends")
    source = addresses[0] if len(addresses) == 2 else db
    if for_import:
        with Memory(source, name=name) as memory:
            outcomes = memory.copy_for_import(addresses[-1], to_name)
        say("With Neo4j stopped, run this in that folder: neo4j-admin database import full @arguments")
        return outcomes
    with Memory(source, name=name) as memory, Memory(addresses[-1], name=to_name, notify=say) as destination:
        return memory.copy(destination)
