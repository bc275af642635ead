import asyncio
import signal
from importlib.util import find_spec

import click

from distgraph import InputError, Memory
from distgraph_service.cli.options import parser_options, read_only_option, with_memory


@click.command("mcp")
@read_only_option
@parser_options
@with_memory
def command(memory: Memory) -> None:
    """Be an assistant's memory, by the Model Context Protocol on standard input and output.

    A client starts this itself, in a folder of its own choosing, so give it the whole path of the memory.

    \b
    distgraph mcp --db ~/memory.db --name ann
    """
    if not find_spec("mcp"):
        raise InputError('this needs distgraph\'s "mcp" extra to be installed')
    from distgraph_service.mcp.server import create_server, over_stdio
    from distgraph_service.running.log import start_logging
    from distgraph_service.running.scheduler import Scheduler
    from distgraph_service.running.warming import Warming

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or a thread that reads the input would keep us waiting
    start_logging(memory)
    Warming(memory, lambda own: own.recall("the")).start()
    asyncio.run(over_stdio(create_server(Scheduler(memory))))
