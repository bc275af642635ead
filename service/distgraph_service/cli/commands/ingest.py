import sys
from functools import partial
from typing import Any

import click

from distgraph import Memory
from distgraph_service.cli.options import dry_run_option, ingest_options, with_memory
from distgraph_service.cli.output import json_option, outcome_lines, print_result


@click.command("ingest")
@click.argument("paths", nargs=-1, required=True)
@click.option("--id", help="The document's id, for one file or standard input.  [default: the file's path]")
@click.option("--title", help="The document's title, likewise.  [default: its own]")
@dry_run_option
@ingest_options
@json_option
@with_memory
def command(memory: Memory, paths: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Learn files, folders, or - for standard input.

    A file that is already learned is skipped, one that has changed replaces its old self, and one that has moved
    keeps what was learned from it.

    \b
    distgraph ingest examples/corpus --metadata source=examples
    distgraph ingest examples/corpus --sync --dry-run
    """
    outcomes = memory.ingest(*paths, progress=sys.stderr.isatty(), **reading)
    print_result(outcomes, as_json, partial(outcome_lines, dry_run=reading["dry_run"]))
