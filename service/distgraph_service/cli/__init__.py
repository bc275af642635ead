"""The `distgraph` command. Each module of `commands` holds one, as `command`."""

import gc
import io
import os
import pkgutil
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from distgraph import DistgraphError
from distgraph_service.cli import commands
from distgraph_service.cli.output import outcome_lines, say


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            say("interrupted; finished documents are kept")
            sys.exit(130)
        except BrokenPipeError:
            raise  # click ends quietly
        except (DistgraphError, OSError) as error:
            if stored := getattr(error, "stored", None):
                say("\n".join(outcome_lines(stored, dry_run=bool(ctx.meta.get("dry_run")))))
            say(f"error: {error}")
            sys.exit(1)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="distgraph")
@click.option("--db", hidden=True)
@click.pass_context
def main(context: click.Context, db: str | None) -> None:
    """A semantic memory: learn text, then ask how related two words or phrases are.

    \b
    distgraph ingest examples/corpus
    distgraph relatedness "slice bread" knife
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the parser's matrices are too small to share out
    warnings.filterwarnings("ignore", module="benepar|torch|transformers")
    gc.set_threshold(50_000)  # imports and ingests make many objects and little garbage
    if isinstance(sys.stdout, io.TextIOWrapper):  # a redirected table must not depend on the locale
        sys.stdout.reconfigure(encoding="utf-8")
    if db and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"db": db}}
