"""The groups of options that commands share."""

from collections.abc import Callable
from dataclasses import Field, fields
from functools import reduce, wraps
from typing import Any, Literal, get_args, get_origin

import click

from distgraph import Memory, Settings
from distgraph.options import Options
from distgraph_ingest.reading.sources import FORMATS
from distgraph_service.cli.output import say

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

_MEMORY_KEYWORDS = {
    *("db", "name", "pull", "read_only", "parser", "model", "workers", "scheduler"),
    *(setting.name for setting in fields(Settings)),
}


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda done, decorate: decorate(done), reversed(decorators), command)


def with_memory(command: Command) -> Command:
    """Add `--db` and `--name`, and call the command with the open `Memory` in place of every option for it."""

    @wraps(command)
    def run(**options: Any) -> Any:
        chosen = {name: options.pop(name) for name in _MEMORY_KEYWORDS & options.keys()}
        with Memory(
            notify=say, **{name: value for name, value in chosen.items() if value is not None}
        ) as memory:
            return command(memory, **options)

    return together(
        click.option(
            "--db",
            metavar="PATH|URI",
            help="A file or a Neo4j address.  [default: $DISTGRAPH_DB or distgraph.db]",
        ),
        click.option("--name", envvar="DISTGRAPH_NAME", help="Which memory on a Neo4j server."),
    )(run)


def _from_field(field: Field[Any]) -> Decorator:
    """An option for a dataclass field. It stays None unless given, so that the library's default applies."""
    kind: Any = field.type
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    if get_origin(kind) is Literal:
        kind = click.Choice(get_args(kind))
    elif kind not in (int, float, bool):
        kind = str
    flag = "--" + field.name.replace("_", "-")
    help = field.metadata["help"] + ("" if field.default is None else f"  [default: {field.default}]")
    if kind is bool:
        return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=help)
    return click.option(flag, type=kind, help=help)


def query_options(*names: str) -> Decorator:
    """These fields of `Options`, or all of them."""
    return together(*(_from_field(field) for field in fields(Options) if field.name in names or not names))


pull_option = click.option("--pull", is_flag=True, help="Answer from Neo4j without holding the graph.")
encoding_option = click.option(
    "--encoding", default="utf-8", show_default=True, help="How the files are encoded."
)
parser_options = together(
    click.option(
        "--parser",
        metavar="spacy|benepar",
        envvar="DISTGRAPH_PARSER",
        help="What parses text.  [default: spacy]",
    ),
    click.option("--model", envvar="DISTGRAPH_MODEL", help="The parser's model, by name or folder."),
)
pairs_file_options = together(
    click.option("--source-column", metavar="NAME", help="The column of sources.  [default: source]"),
    click.option("--target-column", metavar="NAME", help="The column of targets.  [default: target]"),
    encoding_option,
)
ingest_options = together(
    click.option(
        "--format", type=click.Choice(FORMATS), help="What the files hold.  [default: by extension]"
    ),
    encoding_option,
    click.option("--text-column", metavar="NAME", help="Where a row has its text.  [default: text]"),
    click.option("--id-column", metavar="NAME", help="Where a row has its id.  [default: id]"),
    parser_options,
    click.option("--workers", type=click.IntRange(1), help="Parsing processes.  [default: one a core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Parse on this Dask cluster."),
    *map(_from_field, fields(Settings)),
)
