import click

from distgraph import Checked, Memory
from distgraph_service.cli.options import with_memory
from distgraph_service.cli.output import counted, printing

_ARRAYS = {
    "sound": "The saved arrays were sound, and have been built anew.",
    "damaged": "The saved arrays were damaged or out of date, and have been built anew.",
    "absent": "There were no saved arrays to check.",
}


def show(checked: Checked) -> list[str]:
    sizes = f"{counted(checked.documents, 'document')}, {counted(checked.sentences, 'sentence')}"
    return [f"The store is whole: {sizes}.", _ARRAYS[checked.arrays]]


@click.command("check")
@printing(show)
@with_memory
def command(memory: Memory) -> Checked:
    """Verify the store and the saved arrays, and build the arrays anew. Damage to the store is an error.

    \b
    distgraph check
    """
    return memory.check()
