from pathlib import Path

import click

from distgraph import Memory, NotFoundError
from distgraph_service.cli.options import with_memory
from distgraph_service.cli.output import printing


@click.command("forget")
@click.argument("ids", nargs=-1, required=True)
@printing(lambda result: [f"Forgot {id}" for id in result["forgotten"]])
@with_memory
def command(memory: Memory, ids: tuple[str, ...]) -> dict[str, list[str]]:
    """Forget documents, exactly. A file goes by any path to it.

    \b
    distgraph forget examples/corpus/garden.txt
    """
    stored = [_stored_id(memory, id) for id in ids]
    memory.forget(*stored)
    return {"forgotten": stored}


def _stored_id(memory: Memory, id: str) -> str:
    try:
        return memory.document(id).id
    except NotFoundError as error:
        try:
            return memory.document(str(Path(id).resolve())).id
        except NotFoundError:
            raise error from None
