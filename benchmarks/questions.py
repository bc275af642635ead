"""The collections of questions on which `recall` is judged."""

import json
import lzma
from typing import NamedTuple

import platformdirs

from distgraph import Memory, text_document
from distgraph.tabular.questions import judged
from tests.support import shared


class Part(NamedTuple):
    """One memory, and the questions that are put to it."""

    name: str
    has_titles: bool = True
    size: int | None = None  # the first so many passages

    def rows(self, kind):
        with lzma.open(shared("questions", f"{self.name}.{kind}.jsonl.xz"), "rt", encoding="utf-8") as file:
            return list(map(json.loads, file))

    def passages(self):
        rows = self.rows("passages")[: self.size]
        return rows if self.has_titles else [{**row, "title": None} for row in rows]

    def memory(self, folder=None):
        """It is kept between runs, and parsed again only where the rules have changed."""
        folder = folder or platformdirs.user_cache_path("distgraph") / "questions"
        folder.mkdir(parents=True, exist_ok=True)
        memory = Memory(folder / f"{self.name}-{self.has_titles}-{self.size}.db")
        memory.add_documents(
            text_document(
                row["text"],
                row["id"],
                title=row.get("title"),
                metadata={key: row[key] for key in ("speaker", "time", "thread") if key in row},
            )
            for row in self.passages()
        )
        return memory


class Collection(NamedTuple):
    """`family` is the same for those that share questions. `figure` is a field of `RecallEvaluation`."""

    family: str
    parts: list[Part]
    figure: str
    limit: int

    def judge(self, answers):
        """`answers` has, for each part, the ranked ids for each question."""
        evidence = [set(row["evidence"]) for part in self.parts for row in part.rows("questions")]
        listed = [ids for own in answers for ids in own]
        return getattr(judged(list(zip(listed, evidence, strict=True)), self.limit), self.figure)


_CHAINS = ("2wiki", "hotpot", "musique")
COLLECTIONS = {
    **{name: Collection(name, [Part(name)], "recall", 5) for name in _CHAINS},
    "locomo": Collection("locomo", [Part(f"locomo-{number}") for number in range(1, 6)], "recall", 10),
    **{name: Collection(name, [Part(name)], "ndcg", 10) for name in ("cranfield", "cisi")},
    **{
        f"{name}, no titles": Collection(name, [Part(name, has_titles=False)], "recall", 5)
        for name in _CHAINS
    },
    "fast-graphrag": Collection("2wiki", [Part("2wiki", size=780)], "complete", 8),
}


def table_head(first):
    print(f"\n| {first} | {' | '.join(COLLECTIONS)} |\n|{'---|' * (len(COLLECTIONS) + 1)}")


def table_row(name, figures, sign=""):
    print(
        f"| {name} | {' | '.join(f'{figure:{sign}.3f}'.replace('0.', '.', 1) for figure in figures)} |",
        flush=True,
    )
