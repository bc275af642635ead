import sys
from typing import Any

import click

from distgraph import Memory
from distgraph_service.cli.options import ingest_options, pull_option, read_only_option, with_memory
from distgraph_service.cli.output import outcome_lines, say


@click.command("serve")
@click.argument("paths", nargs=-1)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Beyond loopback, set DISTGRAPH_API_KEY."
)
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one."
)
@read_only_option
@pull_option
@ingest_options
@with_memory
def command(memory: Memory, paths: tuple[str, ...], host: str, port: int, **reading: Any) -> None:
    """Serve the HTTP API, the explorer and MCP, after learning any PATHS.

    \b
    distgraph serve examples/corpus --port 8000
    """
    from distgraph_service.api.guards import Access
    from distgraph_service.api.server import listen, serve

    if paths and memory.read_only:
        raise click.UsageError(
            "--read-only learns nothing; run `distgraph ingest` on the paths, then serve without them"
        )
    access = Access.from_environment(host)
    with listen(host, port) as socket:  # before a long ingest, so that a port in use is found at once
        if paths:
            for line in outcome_lines(memory.ingest(*paths, progress=sys.stderr.isatty(), **reading)):
                say(line)
        serve(memory, access, socket, say)
