"""Compare what is recalled with the evidence that some questions need."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from distgraph.errors import InputError
from distgraph.results.recalled import RecallEvaluation
from distgraph.tabular.spreadsheet import by_column
from distgraph_ingest.reading.questions import is_of_questions

_PADDING = re.compile(r"""^[\s'"]*(\./)?|(\.0)?[\s'"]*$""")


def are_questions(rows: Any) -> bool:
    """Whether rows that were given to `evaluate` are questions, and not ratings."""
    first = rows[0] if isinstance(rows, Sequence) and rows else None
    return isinstance(first, Mapping) and is_of_questions(lambda name: name in by_column(first))


def evaluate_questions(
    rows: Iterable[tuple[str, Any]], ids: Iterable[str], recall: Callable[[str], list[str]], limit: int
) -> RecallEvaluation:
    """Each row comes with what an error calls it. `ids` are the memory's, and `recall` gives those of the results."""
    endings: dict[str, list[str]] = {}
    for id in ids:
        for start in (0, *(found.end() for found in re.finditer(r"[/\\#]", id))):
            for name in {id[start:], re.sub(r"\.[A-Za-z]\w{0,5}$", "", id[start:])}:
                endings.setdefault(name, []).append(id)
    asked = [_question(where, row, endings) for where, row in rows]
    if not asked:
        raise InputError("there are no questions to ask")
    answers = [(recall(question), evidence) for question, evidence in asked]
    missed = [
        question for (question, _), (listed, own) in zip(asked, answers, strict=True) if own - set(listed)
    ]
    return replace(judged(answers, limit), missed=missed)


def judged(answers: Sequence[tuple[Sequence[str], Collection[str]]], limit: int) -> RecallEvaluation:
    """Any ranked ids against the evidence. A document counts where it first stands."""
    shares, gains = [], []
    for listed, evidence in answers:
        ranks = {id: rank for rank, id in reversed(list(enumerate(listed[:limit]))) if id in evidence}
        ideal = sum(1 / math.log2(rank + 2) for rank in range(min(limit, len(evidence))))
        shares.append(len(ranks) / len(evidence))
        gains.append(sum(1 / math.log2(rank + 2) for rank in ranks.values()) / ideal)
    return RecallEvaluation(
        len(answers), limit, fmean(shares), fmean(share == 1 for share in shares), fmean(gains)
    )


def _question(where: str, row: Any, endings: Mapping[str, list[str]]) -> tuple[str, set[str]]:
    values = by_column(row) if isinstance(row, Mapping) else {}
    question, evidence = values.get("question"), values.get("evidence")
    if isinstance(evidence, str | int | float):  # one cell, which may hold a list as Python prints it
        evidence = [evidence] if str(evidence) in endings else re.split(r"[;,|\n]", str(evidence).strip("[]"))
    cells = [str(each) for each in evidence] if isinstance(evidence, Iterable) else []
    names = [name for cell in cells if (name := cell if cell in endings else _PADDING.sub("", cell))]
    if not (isinstance(question, str) and question.strip() and names):
        raise InputError(f"{where} needs a question, and as its evidence the ids of some documents")
    for name in names:
        found = endings.get(name, [])
        if name not in found and len(found) != 1:
            cause = (
                f"the end of {len(found)} ids; give more of it"
                if found
                else "no document's id, nor the end of one"
            )
            raise InputError(f'{where}: the evidence "{name}" is {cause}')
    return question, {name if name in endings[name] else endings[name][0] for name in names}
