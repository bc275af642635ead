import click

from distgraph import Memory
from distgraph_service.cli.options import db_option
from distgraph_service.cli.output import printing


@click.command("drop")
@click.argument("names", nargs=-1, metavar="NAME")
@click.option("--name", help="The same as NAME.")
@db_option
@printing(lambda result: [f'Dropped the memory "{result["dropped"]}".'])
def command(names: tuple[str, ...], name: str | None, db: str | None) -> dict[str, str]:
    """Erase a whole memory, its name included. The name must be given here, even if it is "default".

    \b
    distgraph ingest examples/corpus --name trial
    distgraph drop trial
    """
    if len(given := {*names, name} - {None}) != 1:
        raise click.UsageError("name one memory to drop")
    with Memory(db, name=given.pop()) as memory:
        memory.drop()
        return {"dropped": memory.name}
