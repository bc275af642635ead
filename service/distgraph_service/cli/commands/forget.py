import click

from distgraph import Memory
from distgraph_service.cli.naming import stored_name
from distgraph_service.cli.options import dry_run_option, where_option, with_memory
from distgraph_service.cli.output import json_option, print_result


@click.command("forget")
@click.argument("ids", nargs=-1, metavar="[ID|PATH]...")
@where_option
@dry_run_option
@json_option
@with_memory
def command(
    memory: Memory, ids: tuple[str, ...], where: tuple[str, ...] | None, dry_run: bool, as_json: bool
) -> None:
    """Forget documents, exactly. A path stands for a file, a table's rows, or all that came from a folder.

    \b
    distgraph forget examples/corpus --dry-run
    distgraph forget examples/corpus/garden.txt
    distgraph forget --where 'year<1990'
    """
    forgotten = memory.forget(*(stored_name(memory, id) for id in ids), where=where, dry_run=dry_run)
    lines = [f"{'Would forget' if dry_run else 'Forgot'} {id}" for id in forgotten] or [
        "No document meets the filter."
    ]
    result = {"forgotten": forgotten} | ({"warning": forgotten.warning} if forgotten.warning else {})
    print_result(result, as_json, lambda _: lines)
