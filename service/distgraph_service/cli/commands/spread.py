from collections.abc import Sequence
from typing import Any

import click

from distgraph import Activated, Memory
from distgraph_service.cli.options import parser_options, query_options, with_subset
from distgraph_service.cli.output import printing, table


def show(rows: Sequence[Activated]) -> list[str]:
    return table(("step", "activation", "node"), [(row.step, row.activation, row.node) for row in rows])


@click.command("spread")
@click.argument("cues", nargs=-1, required=True)
@click.option("--steps", default=3, show_default=True, help="How many steps.")
@click.option("--limit", default=10, show_default=True, help="How many nodes at each step.")
@click.option("--decay", type=float, help="The share of activation that survives each step.  [default: 1]")
@query_options("weights")
@parser_options
@printing(show)
@with_subset
def command(memory: Memory, cues: Sequence[str], **options: Any) -> Sequence[Activated]:
    """Show activation spreading from words or phrases, step by step.

    \b
    distgraph spread bread knife --steps 2 --limit 5
    """
    return memory.spread(cues, **options)
