import sys
from collections.abc import Sequence

import click

from distgraph import Memory, Outcome
from distgraph_service.cli.options import parser_options, where_option, with_memory, worker_options
from distgraph_service.cli.output import outcome_lines, printing


@click.command("reparse")
@where_option
@parser_options
@worker_options
@printing(lambda outcomes: outcome_lines(outcomes) if outcomes else ["Nothing needed parsing again."])
@with_memory
def command(memory: Memory, where: tuple[str, ...] | None) -> Sequence[Outcome]:
    """Parse the stored text again, with today's rules or another --model.

    Given trees are left alone. If it is stopped, running it again goes on from there.

    \b
    distgraph reparse
    """
    return memory.reparse(where=where, progress=sys.stderr.isatty())
