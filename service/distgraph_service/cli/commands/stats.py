import click

from distgraph import Memory, Stats
from distgraph_service.cli.options import with_subset
from distgraph_service.cli.output import printing, table


def show(stats: Stats) -> list[str]:
    settings = ", ".join(f"{name}={value}" for name, value in stats.settings.items())
    return table((), list({**vars(stats), "settings": settings, "parsers": ", ".join(stats.parsers)}.items()))


@click.command("stats")
@printing(show)
@with_subset
def command(memory: Memory) -> Stats:
    """Show the memory's size, and a fingerprint to cite.

    \b
    distgraph stats
    """
    return memory.stats()
