from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from distgraph import InputError, Memory
from distgraph.options import WEIGHTS
from distgraph_service.cli.options import parser_options, with_subset


@click.command("export")
@click.argument("file", default="-", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--format", type=click.Choice(("csv", "graphml")), help="[default: by extension, or csv]")
@click.option(
    "--around", metavar="WORD", multiple=True, help="Only what is near this word. Repeat it for more."
)
@click.option("--radius", default=2, show_default=True, help="How many steps from those words.")
@click.option(
    "--weights",
    type=click.Choice(WEIGHTS),
    default="log",
    show_default=True,
    help="What an edge weighs.",
)
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@parser_options
@with_subset
def command(memory: Memory, file: Path, format: str | None, force: bool, **options: Any) -> None:
    """Write the graph as a CSV list of edges or as GraphML, to FILE or to standard output.

    \b
    distgraph export --around knife --radius 1
    distgraph export --format graphml --around bread --around knife
    """
    format = format or ("graphml" if file.suffix.lower() == ".graphml" else "csv")
    if str(file) == "-" or (file.exists() and not file.is_file()):
        with click.open_file(file, "w", encoding="utf-8") as stream:
            return memory.export(stream, format, **options)  # type: ignore[arg-type]
    if file.exists() and not force:
        raise InputError(f"{file} exists; pass --force to replace it")
    if not file.parent.is_dir():
        raise InputError(f"there is no folder {file.parent}")
    with TemporaryDirectory(
        prefix=".export-", dir=file.parent
    ) as folder:  # so that a failure leaves no half file
        draft = Path(folder, file.name)
        with draft.open("w", encoding="utf-8", newline="") as stream:
            memory.export(stream, format, **options)
        draft.replace(file)
    return None
