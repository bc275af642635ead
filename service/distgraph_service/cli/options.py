"""The groups of options that commands share."""

from collections.abc import Callable, Sequence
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


db_option = click.option(
    "--db", metavar="PATH|URI", help="A file or a Neo4j address.  [default: $DISTGRAPH_DB or distgraph.db]"
)
read_only_option = click.option("--read-only", is_flag=True, help="Refuse to learn or forget.")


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

    name = click.option(
        "--name", envvar="DISTGRAPH_NAME", help="Which of the memories there.  [default: default]"
    )
    return together(db_option, name)(run)


def with_subset(command: Command) -> Command:
    """The same, with `--where` to narrow the memory."""

    @wraps(command)
    def run(memory: Memory, where: Sequence[str] | None, **options: Any) -> Any:
        return command(subset(memory, where) if where else memory, **options)

    return where_option(with_memory(run))


def subset(memory: Memory, where: Sequence[str]) -> Memory:
    """A filter that nothing meets is likely a slip, and would only show as unknown words."""
    part = memory.subset(where)
    if not part.documents(limit=1):
        say(f"note: no document meets {' and '.join(where)}")
    return part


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


def _key_values(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any] | None:
    """A key that is given several times has a list."""
    values: dict[str, list[str]] = {}
    for key, equals, value in (pair.partition("=") for pair in pairs):
        if not (equals and key.strip()):
            raise click.BadParameter(f'"{key}" is not KEY=VALUE')
        values.setdefault(key.strip(), []).append(value)
    return {key: own if len(own) > 1 else own[0] for key, own in values.items()} or None


def _noted(context: click.Context, parameter: click.Parameter, value: bool) -> bool:
    context.meta[str(parameter.name)] = value  # for the report of an error
    return value


dry_run_option = click.option("--dry-run", is_flag=True, callback=_noted, help="Only say what would happen.")
where_option = click.option(
    "--where",
    metavar="CONDITION",
    multiple=True,
    callback=lambda _, __, conditions: conditions or None,
    help="Only documents whose metadata meets this, as in 'year>=1990'. Repeat it for more.",
)
versus_option = click.option(
    "--versus-where",
    metavar="CONDITION",
    multiple=True,
    help="Compare with the documents that meet this. Repeat it for more.",
)
pos_option = click.option("--pos", metavar="TAG", help="Only nouns, or propn, verb, adj, adv or adp.")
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
worker_options = together(
    click.option("--workers", type=click.IntRange(1), help="Parsing processes.  [default: one a core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Parse on this Dask cluster."),
)
ingest_options = together(
    click.option(
        "--format",
        type=click.Choice(FORMATS),
        metavar="NAME",
        help=f"What the files hold: {', '.join(FORMATS)}.  [default: by their names and first lines]",
    ),
    encoding_option,
    click.option("--text-column", metavar="NAME", help="Where a row has its text.  [default: text]"),
    click.option("--id-column", metavar="NAME", help="Where a row has its id.  [default: id]"),
    click.option("--metadata-columns", metavar="A,B", multiple=True, help="A row's other columns to keep."),
    click.option(
        "--metadata", metavar="KEY=VALUE", multiple=True, callback=_key_values, help="For every document."
    ),
    click.option(
        "--language",
        metavar="en|fr|de|es",
        help="That of the text.  [default: the model's, or a treebank's own]",
    ),
    click.option("--sync", is_flag=True, help="Forget the documents whose file or row is gone."),
    parser_options,
    worker_options,
    *map(_from_field, fields(Settings)),
)
