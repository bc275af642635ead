"""Beyond the dissertation: the CTN against the LON on people's ratings, both built from the same parsed text."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from distgraph import InputError, Memory, tree_document
from studies.report import Report

WINDOWS = (1, 2)
MIN_COUNT = 5

Rows = list[tuple[str, str, float]]


class Ratings(NamedTuple):
    group: str
    name: str
    rows: Rows


def read_ratings(folder: Path, memory: Memory, most: int | None) -> Iterator[Ratings]:
    """Rows whose sides differ and whose words occur `MIN_COUNT` times, as the trees that the memory reads.

    Every model is then asked the very same question. Roles are left out, since activation has none.
    """
    counts: dict[str, int] = {}
    for path in sorted(folder.glob("*/*.tsv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))[:most]
        # Each side is read by scoring it against itself, which is quick.
        texts = list({row[side] for row in rows for side in ("source", "target")})
        results = memory.score(zip(texts, texts, strict=True), measure="activation", extra_steps=0)
        trees = {result.source: result.source_reading for result in results if not result.unknown}
        new = list({word for tree in trees.values() for word in _words(tree)} - counts.keys())
        results = memory.score([(f"({word})",) * 2 for word in new], measure="activation")
        counts |= {word: result.source_count for word, result in zip(new, results, strict=True)}
        common = {
            text: _literal(tree)
            for text, tree in trees.items()
            if min(map(counts.__getitem__, _words(tree))) >= MIN_COUNT
        }
        kept = [(common.get(row["source"]), common.get(row["target"]), float(row["score"])) for row in rows]
        yield Ratings(
            path.parent.name, path.stem, [(a, b, score) for a, b, score in kept if a and b and a != b]
        )


def run(report: Report, db: str, folder: Path) -> None:
    with Memory(db, read_only=True) as ctn:
        if ctn.stats().settings["graph"] != "constituent":
            raise InputError(f"{ctn.address} is not a constituent memory")
        if not (sets := list(read_ratings(folder, ctn, 50 if report.quick else None))):
            raise InputError(f"{folder} has no GROUP/NAME.tsv")
        found = {"CTN": _correlations(ctn, sets)}
        trees = {
            document.id: [own.tree for own in ctn.sentences(document.id) if own.tree]
            for document in ctn.documents()
        }
    for window in WINDOWS:
        with Memory(":memory:", graph="cooccurrence", window=window) as lon:
            lon.add_documents(tree_document(own, id) for id, own in trees.items())
            found[f"LON, window {window}"] = _correlations(lon, sets)
    _report(report, sets, found)


def _words(tree: str) -> list[str]:
    return tree.replace("(", " ").replace(")", " ").split()


def _literal(tree: str) -> str:
    return tree if tree.startswith("(") else f"({tree})"


def _correlations(memory: Memory, sets: list[Ratings]) -> list[float]:
    found = [memory.evaluate(own.rows, measure="activation").spearman if own.rows else None for own in sets]
    return [np.nan if correlation is None else correlation for correlation in found]


def _report(report: Report, sets: list[Ratings], found: Mapping[str, list[float]]) -> None:
    table, groups = np.array(list(found.values())).T, defaultdict(list)
    for place, own in enumerate(sets):
        groups[own.group].append(place)
    rows: list[list[object]] = []
    for group, places in groups.items():
        rows += [[sets[place].name, len(sets[place].rows), *table[place]] for place in places]
        rows.append([f"**{group}, mean**", "", *(f"**{mean:.2f}**" for mean in table[places].mean(axis=0))])
    report.table("Spearman correlation of `activation` with ratings", ["Ratings", "Rows", *found], rows)
    with report.plot("ratings", "Correlation with each set of ratings", height=4.4) as (panel,):
        for (model, correlations), marker in zip(found.items(), "osD", strict=True):
            panel.plot(correlations, [own.name for own in sets], marker, label=model, fillstyle="none")
        panel.grid(axis="y", color="0.92")
        panel.set(xlabel="Spearman correlation")
        panel.invert_yaxis()
