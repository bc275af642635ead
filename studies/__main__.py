"""Regenerate the tables and plots of docs/dissertation.md."""

import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click

from distgraph import DistgraphError
from studies import attachment, chapter3, chapter4, chapter5, chapter6, ratings
from studies.report import Report

STUDIES = ("chapter3", "chapter4", "chapter5", "chapter6", "neural", "attachment", "ratings")

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(STUDIES))
@click.option("--out", type=Path, default="studies/results", show_default=True, help="Where to write.")
@click.option("--quick", is_flag=True, help="One seed, small corpora and few models.")
@click.option("--seeds", type=click.IntRange(1), help="How many seeds.  [default: each study's own]")
@click.option(
    "--worlds", type=_FOLDER, help="chapter3: also score the authors' world_*.txt.xz in this folder."
)
@click.option("--db", help="ratings: a constituent memory of natural text.")
@click.option(
    "--ratings", "rated", type=_FOLDER, help="ratings: a folder with rating tables, as GROUP/NAME.tsv."
)
def main(
    names: tuple[str, ...],
    out: Path,
    quick: bool,
    seeds: int | None,
    worlds: Path | None,
    db: str | None,
    rated: Path | None,
) -> None:
    """Run these studies, or all that can be run here. Each prints its tables, and writes NAME.md and its plots."""
    if not find_spec("matplotlib"):
        raise click.ClickException('the studies need matplotlib: pip install ".[studies]"')
    studies: dict[str, Callable[[Report], None]] = {
        "chapter3": partial(chapter3.run, given=worlds),
        "chapter4": chapter4.run,
        "chapter5": chapter5.run,
        "chapter6": chapter6.run_counting,
        "attachment": attachment.run,
    }
    if find_spec("torch") and find_spec("transformers"):
        studies["neural"] = chapter6.run_neural
    if db and rated:
        studies["ratings"] = partial(ratings.run, db=db, folder=rated)
    needs = {"neural": 'torch and transformers: pip install ".[neural]"', "ratings": "--db and --ratings"}
    for name in sorted(needs.keys() - studies.keys()):
        if name in names:
            raise click.ClickException(f"{name} needs {needs[name]}")
        if not names:
            click.echo(f"Leaving out {name}, which needs {needs[name]}", err=True)

    out.mkdir(parents=True, exist_ok=True)
    for name in names or studies:
        report, start = Report(out, quick, seeds), time.process_time()
        try:
            studies[name](report)
        except DistgraphError as error:
            raise click.ClickException(str(error)) from error
        text = "\n".join([f"## {name}", "", *report.lines])
        (out / f"{name}.md").write_text(text, encoding="utf-8")
        click.echo(text)
        click.echo(f"{name} took {time.process_time() - start:.0f} CPU seconds", err=True)


if __name__ == "__main__":
    main()
