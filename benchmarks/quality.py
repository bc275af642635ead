"""Agreement with human ratings: `association` beside three trained baselines, on the same lemmas and rows.

    python -m benchmarks.quality CORPUS.db RATINGS_FOLDER

It runs on the memory's whole text and on every tenth paragraph of it. A row counts if its two sides differ and
each of its words occurs 5 times. The constants were fitted on these files; `association_fit` leaves each one out.
Baselines are cached; training the tuned word2vec on 7 million words takes about seven minutes.
"""

import argparse
import statistics
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
import platformdirs
from threadpoolctl import threadpool_limits

from benchmarks import baselines
from distgraph.arrays.building import build
from distgraph.arrays.graph import Graph
from distgraph.changes import Block, Head
from distgraph.measures import Pair, association
from distgraph.measures.association import shortlist
from distgraph.options import Options
from distgraph.query.ranking import best_targets
from distgraph.query.reading import Reader
from distgraph.stores import open_store
from distgraph.tabular.evaluation import Rated, compare, table_ratings
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.reading.pairs import read_pairs
from distgraph_ingest.tree import Word, words

Rows = list[tuple[Rated, Pair]]
CACHE = platformdirs.user_cache_path("distgraph") / "baselines"


def stored_trees(db: str) -> tuple[Head, list[Block]]:
    with closing(open_store(db, None)) as store:
        if not store.head():
            raise SystemExit(f"there is no memory at {db}")
        return store.head(), list(store.trees(store.changes(None)))


def thinned(everything: list[Block], every: int) -> list[Block]:
    """Every so many paragraphs."""
    blocks, paragraph, last = [], -1, None
    for block in everything:
        kept = []
        for sentence in zip(block.documents, block.paragraphs, block.trees.split("\n"), strict=True):
            paragraph, last = paragraph + (sentence[:2] != last), sentence[:2]
            if paragraph % every == 0:
                kept.append(sentence)
        if kept:
            documents, lines, trees = zip(*kept, strict=True)
            blocks.append(Block(documents, lines, "\n".join(trees)))
    return blocks


def lemmas(graph: Graph) -> list[list[str]]:
    forest = graph.corpus.sentences(graph.corpus.numbers())
    codes, starts, texts = forest.codes.tolist(), forest.starts.tolist(), graph.words.texts
    return [[texts[code] for code in codes[start:end] if code >= 0] for start, end in pairwise(starts)]


def usable_rows(graph: Graph, reader: Reader, path: Path) -> tuple[Rows, int]:
    """The rows that count, and how many there were."""
    ratings, rows = table_ratings(read_pairs(str(path))), []
    for row in ratings:
        source, target = reader.pair(row.source, row.target, row.role or None)
        rarest = min(map(graph.lexicon.frequency, words(source.tree) + words(target.tree)), default=0)
        if (
            rarest >= baselines.MIN_COUNT
            and source.text != target.text
            and source.tree
            and target.tree
            and not source.unknown + target.unknown
        ):
            rows.append((row, Pair(source.tree, target.tree, row.role or None)))
    return rows, len(ratings)


def agreement(rows: Rows, scores: list[float]) -> float:
    """Spearman's correlation; or, for ratings that only say which of a pair is right, accuracy."""
    if not rows:
        return float("nan")
    result = compare([row for row, _ in rows], scores)
    figure = result.accuracy if is_binary(rows) else result.spearman
    return float("nan") if figure is None else figure


def is_binary(rows: Rows) -> bool:
    return {row.score for row, _ in rows} == {0, 1}


def report(graph: Graph, ratings: Path, models: dict[str, baselines.Vectors]) -> None:
    reader = Reader(graph.lexicon, ParserChoice("spacy", None))
    for folder in sorted(path for path in ratings.iterdir() if path.is_dir()):
        files = {path.stem: usable_rows(graph, reader, path) for path in sorted(folder.glob("*.tsv"))}
        names = [name + " (accuracy)" * is_binary(rows) for name, (rows, _) in files.items()]
        print(f"\n| {folder.name} | {' | '.join(names)} | mean |\n|{'---|' * (len(files) + 2)}")
        print(f"| rows | {' | '.join(f'{len(rows)} of {total}' for rows, total in files.values())} | |")
        for name in (*models, "association"):
            scored = [
                (rows, agreement(rows, scores(graph, models.get(name), rows))) for rows, _ in files.values()
            ]
            figures = [figure for _, figure in scored]
            figures.append(np.mean([figure for rows, figure in scored if not is_binary(rows)]))
            print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)


def scores(graph: Graph, model: baselines.Vectors | None, rows: Rows) -> list[float]:
    if model:
        return [model.score(words(pair.source), words(pair.target)) for _, pair in rows]
    return association.log_scores(graph, [pair for _, pair in rows], Options())


def report_related(graph: Graph, sources: int) -> None:
    """How much of the unpruned top 10 `related` finds, for words drawn by the root of their frequency."""
    vocabulary = sorted(
        word for word in graph.lexicon.vocabulary if graph.lexicon.frequency(word) >= baselines.MIN_COUNT
    )
    chances = np.sqrt([graph.lexicon.frequency(word) for word in vocabulary])
    drawn = np.random.default_rng(0).choice(vocabulary, sources, p=chances / chances.sum()).tolist()
    found, possible, seconds = 0, 0, []
    spellings = Reader(graph.lexicon, ParserChoice()).spellings
    for word in drawn:
        start = time.process_time()
        listed = best_targets(graph, spellings, (Word(word),), 10, None, Options())
        seconds.append(time.process_time() - start)
        with patch.object(shortlist, "SPARE", len(graph.counts)):
            true = best_targets(graph, spellings, (Word(word),), 10, None, Options())
        found += len({each.word for each in listed} & {each.word for each in true})
        possible += len(true)
    median = statistics.median(seconds) * 1000
    print(f"\nrelated: {found / possible:.1%} of the true top 10, {median:.1f} ms at the median")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("db", help="a memory of the corpus")
    parser.add_argument("ratings", type=Path, help="a folder of folders of TSV files")
    parser.add_argument("--every", type=int, nargs="+", default=[1, 10], help="use every so many paragraphs")
    parser.add_argument("--baselines", nargs="*", choices=baselines.NAMES, default=baselines.NAMES)
    parser.add_argument("--sources", type=int, default=200, help="how many words to try `related` on")
    parser.add_argument("--cache", type=Path, default=CACHE)
    arguments = parser.parse_args()

    head, everything = stored_trees(arguments.db)
    for every in arguments.every:
        graph = build(head, thinned(everything, every))
        print(f"\n## 1/{every} of the text: {int(graph.counts.sum()):,} words kept\n")
        sentences = lemmas(graph)
        models = {name: baselines.trained(name, sentences, arguments.cache) for name in arguments.baselines}
        for name, model in models.items():
            print(f"{name}: trained in {model.seconds:.0f} CPU seconds")
        report(graph, arguments.ratings, models)
        if arguments.sources:
            report_related(graph, arguments.sources)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
