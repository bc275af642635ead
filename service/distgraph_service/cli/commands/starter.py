import sys
from collections.abc import Sequence

import click

from distgraph import Memory, Outcome
from distgraph_service.cli.options import parser_options, with_memory, worker_options
from distgraph_service.cli.output import outcome_lines, printing


@click.command("starter")
@parser_options
@worker_options
@printing(outcome_lines)
@with_memory
def command(memory: Memory) -> Sequence[Outcome]:
    """Learn five million words of openly licensed English. The first use downloads 496 MB.

    \b
    distgraph starter --db english.db
    """
    return memory.add_starter(progress=sys.stderr.isatty())
