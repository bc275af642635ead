"""Compare a memory's scores with people's ratings."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from distgraph.arrays.types import Floats
from distgraph.errors import InputError
from distgraph.results.scores import Evaluation, Relatedness
from distgraph.tabular.scoring import row_pair
from distgraph.tabular.spreadsheet import by_column
from distgraph_ingest.errors import place
from distgraph_ingest.reading.pairs import Table

_NO_PARTNER = ("-1", "-1.0")
_FIELDS = ("source", "target", "score", "role", "pair")


class Rated(NamedTuple):
    """One row of ratings. Rows that share a `pair` are compared with each other; "" is no pair."""

    source: str
    target: str
    score: float
    role: str = ""
    pair: str = ""


def evaluate(rows: Any, score: Callable[[list[tuple[str, str, str]]], Sequence[Relatedness]]) -> Evaluation:
    """`rows` holds mappings, or tuples in the order of `Rated`."""
    rated = _read(rows)
    results = score([(row.source, row.target, row.role) for row in rated])
    unknown = Counter(word for result in results for word in result.unknown)
    return compare(
        rated, [result.log_score for result in results], sorted(unknown, key=lambda w: (-unknown[w], w))
    )


def compare(
    rated: Sequence[Rated], scores: Sequence[float | None], unknown: Iterable[str] = ()
) -> Evaluation:
    """Judge any scores against ratings. None is a row that got no score."""
    if not rated:
        raise InputError("there are no ratings to compare with")
    scored = [(row, score) for row, score in zip(rated, scores, strict=True) if score is not None]
    rho = low = high = None
    if len({row.score for row, _ in scored}) > 1 and len({score for _, score in scored}) > 1:
        rho = round(
            float(
                np.corrcoef(_ranks([row.score for row, _ in scored]), _ranks([score for _, score in scored]))[
                    0, 1
                ]
            ),
            12,
        )
        if len(scored) > 3 and abs(rho) < 1:
            # Fisher's transformation, with Bonett and Wright's standard error for ranks.
            margin = 1.96 * math.sqrt((1 + rho**2 / 2) / (len(scored) - 3))
            low, high = (round(math.tanh(math.atanh(rho) + step), 12) for step in (-margin, margin))
    pairs, accuracy = _accuracy(scored)
    coverage = len(scored) / len(rated)
    return Evaluation(len(rated), len(scored), coverage, rho, low, high, pairs, accuracy, list(unknown))


def table_ratings(table: Table, score_column: str = "score") -> list[Rated]:
    """The rows of a file. One that cannot be used is refused by its line, as it would change the figures."""
    column, pair = table.require(score_column, "--score-column"), table.column("pair")
    if not table.filled:
        raise InputError(f"{table.origin} has no ratings below its header")
    triples = []
    for row in table.filled:
        if isinstance(triple := row_pair(table, row), InputError):
            raise InputError(f"{place(table.origin, row.line)}: {triple}")
        triples.append(triple)
    return [
        Rated(source, target, rating, role, "" if pair is None else _pair_id(row.cells[pair]))
        for (source, target, role), rating, row in zip(
            triples, table.numbers(column), table.filled, strict=True
        )
    ]


def _ranks(values: list[float]) -> Floats:
    """Equal values share the mean of their ranks."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[which])


def _accuracy(scored: list[tuple[Rated, float]]) -> tuple[int, float | None]:
    groups = defaultdict(list)
    for row, score in scored:
        if row.pair:
            groups[row.pair].append((row.score, score))
    pairs, right = 0, 0.0
    for group in groups.values():
        ratings, scores = np.array(group).T
        for rating, score in group:
            lower = scores[ratings < rating]
            pairs += len(lower)
            right += float((lower < score).sum() + (lower == score).sum() / 2)
    return pairs, right / pairs if pairs else None


def _read(rows: Any) -> list[Rated]:
    if isinstance(rows, str | bytes) or not isinstance(rows, Iterable):
        raise InputError(f"ratings must be rows with a source, a target and a score, not {rows!r:.80}")
    return [_row(row, number) for number, row in enumerate(rows, 1)]


def _row(row: Any, number: int) -> Rated:
    if isinstance(row, Mapping):
        values = by_column(row)
    else:
        values = dict(zip(_FIELDS, row, strict=False)) if isinstance(row, list | tuple) else {}
    if missing := [name for name in _FIELDS[:3] if values.get(name) is None]:
        raise InputError(f"row {number} has no {missing[0]}; it is {row!r:.80}")
    try:
        rating = float(values["score"])
    except (TypeError, ValueError):
        rating = math.nan
    if not math.isfinite(rating):
        raise InputError(f"row {number}: the score {values['score']!r:.40} is not a number")
    return Rated(
        values["source"], values["target"], rating, values.get("role") or "", _pair_id(values.get("pair"))
    )


def _pair_id(value: object) -> str:
    text = "" if value is None else str(value).strip()
    return "" if text in _NO_PARTNER else text
