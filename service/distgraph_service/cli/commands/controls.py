from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from distgraph import Control, Memory
from distgraph_service.cli.options import parser_options, query_options, with_subset
from distgraph_service.cli.output import fields_of, tabulating


@click.command("controls")
@click.argument("source")
@click.argument("target")
@click.option("--limit", default=10, show_default=True, help="How many words.")
@click.option("--percentile", default=0.0, help="How related to the source they should be, from 0 to 100.")
@query_options("role")
@parser_options
@tabulating(partial(fields_of, otherwise="No word is like the target in frequency."))
@with_subset
def command(memory: Memory, source: str, target: str, **options: Any) -> Sequence[Control]:
    """List words like TARGET in frequency and part of speech, but unrelated to SOURCE.

    \b
    distgraph controls bread knife --limit 3
    distgraph controls bread knife --percentile 50
    """
    return memory.controls(source, target, **options)
