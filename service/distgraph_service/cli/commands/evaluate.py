from collections.abc import Iterator
from typing import Any

import click

from distgraph import Memory
from distgraph_service.cli.options import pairs_file_options, parser_options, query_options, with_subset
from distgraph_service.cli.output import printing, table

_FIGURES = ("recall", "complete", "ndcg")


def show(files: list[dict[str, Any]]) -> Iterator[str]:
    if ratings := [each for each in files if "spearman" in each]:
        yield from _of_ratings(ratings)
    if questions := [each for each in files if "questions" in each]:
        rows = [
            (each["file"], each["questions"], each["limit"], *(_fixed(each[name]) for name in _FIGURES))
            for each in questions
        ]
        yield from table(("file", "questions", "limit", *_FIGURES), rows)


def _of_ratings(files: list[dict[str, Any]]) -> Iterator[str]:
    rows = [
        (
            each["file"],
            each["rows"],
            f"{each['coverage']:.0%}",
            _fixed(each["spearman"]),
            None if each["low"] is None else f"{each['low']:.3f} to {each['high']:.3f}",
            each["pairs"] or None,
            _fixed(each["accuracy"]),
        )
        for each in files
    ]
    correlations = [each["spearman"] for each in files]
    if len(files) > 1 and None not in correlations:
        rows.append(("mean", "", "", _fixed(sum(correlations) / len(files)), "", "", ""))
    yield from table(("file", "rows", "coverage", "spearman", "95% interval", "pairs", "accuracy"), rows)


def _fixed(value: float | None) -> str | None:
    return None if value is None else f"{value:.3f}"


@click.command("evaluate")
@click.argument("files", nargs=-1, required=True)
@pairs_file_options
@click.option(
    "--score-column", metavar="NAME", default="score", show_default=True, help="The column of ratings."
)
@click.option("--limit", default=10, show_default=True, help="For questions: how many passages are recalled.")
@query_options()
@parser_options
@printing(show)
@with_subset
def command(
    memory: Memory,
    files: tuple[str, ...],
    **options: Any,
) -> list[dict[str, Any]]:
    """Compare the memory's scores with ratings, or what it recalls with the evidence for questions.

    Ratings need the columns source, target and score, and may have role and pair. Rows with an unknown word are
    left out, and coverage says how many remain. Questions need question and evidence, which is ids of documents.

    \b
    distgraph evaluate examples/ratings.csv
    distgraph evaluate examples/questions.csv --limit 3
    """
    return [{"file": file, **vars(memory.evaluate_file(file, **options))} for file in files]
