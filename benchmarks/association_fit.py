"""Fit the constants of `association`, and judge them on text and ratings that they were not fitted to.

    python -m benchmarks.association_fit RATINGS_FOLDER corpus.db wikipedia.db novels.db

For each file of ratings and each memory, the constants are fitted on that memory and all the other files, from plain
starting values. They are then judged on the file that was left out, in the other memories. Last, they are fitted on
everything, which gives the values in `constants.py`.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import rankdata
from threadpoolctl import threadpool_limits

from benchmarks import baselines, quality
from distgraph.arrays.building import build
from distgraph.measures.association import formula, scoring
from distgraph.measures.association.constants import CONSTANTS
from distgraph.query.reading import Reader
from distgraph_ingest.parsing.parsers import ParserChoice

START = {
    **dict.fromkeys(("chance", "kind", "verb"), 1.0),
    **dict.fromkeys(("power", "fillers", "heads"), 0.5),
    **dict.fromkeys(("discount", "prone"), 0.25),
    **dict.fromkeys(("nearness", "seen", "floor"), 0.05),
}
PULL = 0.0005  # towards the start, on each squared log: a constant moves only as far as the ratings ask


class Corpus(NamedTuple):
    """The rows of all files, one after another."""

    name: str
    files: dict  # by (task, name): its rows, and where they are
    batches: list  # places, shares and facts
    baselines: dict  # by file and model: the agreement

    def strengths(self, constants):
        found = np.zeros(sum(len(rows) for rows, _ in self.files.values()))
        for places, shares, facts in self.batches:
            found[places] += shares * formula.strengths(facts, constants)
        return found

    def agreement(self, constants, file):
        rows, places = self.files[file]
        return quality.agreement(rows, self.strengths(constants)[places].tolist())


def read(name, graph, ratings, models):
    reader, files, pairs = Reader(graph.lexicon, ParserChoice("spacy", None)), {}, []
    for path in sorted(ratings.glob("*/*.tsv")):
        rows, _ = quality.usable_rows(graph, reader, path)
        files[path.parent.name, path.stem] = rows, slice(len(pairs), len(pairs) + len(rows))
        pairs += [pair for _, pair in rows]
    batches = [(batch.places, batch.shares, batch.facts) for batch in scoring.batches(graph, pairs)]
    rivals = {
        (file, name): quality.agreement(rows, quality.scores(graph, model, rows))
        for file, (rows, _) in files.items()
        for name, model in models.items()
    }
    return Corpus(name, files, batches, rivals)


def fit(corpora, left_out=None, start=START):
    """Spearman's correlation has no gradient, so a sigmoid of the log strength stands for the rank.

    A file weighs the root of its rows, as that is how its correlation's error shrinks.
    """
    ranks = []
    for corpus in corpora:
        kept = [own for file, own in corpus.files.items() if file != left_out and len(own[0]) > 9]
        whole = sum(len(rows) ** 0.5 for rows, _ in kept)
        ranks.append(
            [
                (places, _unit(rankdata([row.score for row, _ in rows])) * len(rows) ** 0.5 / whole)
                for rows, places in kept
            ]
        )

    def constants(logs):
        return CONSTANTS._replace(**dict(zip(start, np.exp(logs) * list(start.values()), strict=True)))

    def loss(logs):
        agreement = 0.0
        for corpus, files in zip(corpora, ranks, strict=True):
            found = np.log(corpus.strengths(constants(logs)) + 1e-3)
            for places, rated in files:
                agreement += rated @ _unit(expit(1.7 * len(rated) ** 0.5 * _unit(found[places])))
        return PULL * logs @ logs - agreement / len(corpora)

    best = minimize(lambda logs: 100 * loss(logs), np.zeros(len(start)), method="L-BFGS-B", tol=2e-5)
    return constants(best.x)


def _unit(values):
    centred = values - values.mean()
    return centred / (centred @ centred) ** 0.5


def report(corpora):
    files = list(corpora[0].files)
    ours = {}
    for file in files:
        fitted = {corpus.name: fit([corpus], file) for corpus in corpora}
        for corpus in corpora:
            others = [own for name, own in fitted.items() if name != corpus.name]
            ours[corpus.name, file] = np.mean([corpus.agreement(own, file) for own in others])

    def row(name, some):
        """The best baseline is the best on these files together."""
        figures = []
        for corpus in corpora:
            rivals = {model for _, model in corpus.baselines}
            best = max(
                (np.mean([corpus.baselines[f, model] for f in some]) for model in rivals), default=np.nan
            )
            figures.append((np.mean([ours[corpus.name, file] for file in some]), best))
        own, best = np.mean(figures, axis=0)
        cells = [f"{a:.3f} / {b:.3f}" for a, b in (*figures, (own, best))]
        print(f"| {name} | {' | '.join(cells)} | {own - best:+.3f} |")

    names = " | ".join(corpus.name for corpus in corpora)
    print(f"| Left out: ours / best baseline | {names} | mean | lead |\n|{'---|' * (len(corpora) + 3)}")
    for file in files:
        row(file[1], [file])
    graded = [file for file in files if not quality.is_binary(corpora[0].files[file][0])]
    for task in dict.fromkeys(task for task, _ in files):
        row(f"**{task}**", [file for file in graded if file[0] == task])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ratings", type=Path, help="a folder of folders of TSV files")
    parser.add_argument("memories", nargs="+", type=Path, help="two or more")
    parser.add_argument("--baselines", nargs="*", choices=baselines.NAMES, default=baselines.NAMES)
    parser.add_argument("--cache", type=Path, default=quality.CACHE)
    arguments = parser.parse_args()
    corpora = []
    for db in arguments.memories:
        graph = build(*quality.stored_trees(str(db)))
        lemmas = quality.lemmas(graph)
        models = {name: baselines.trained(name, lemmas, arguments.cache) for name in arguments.baselines}
        corpora.append(read(db.stem, graph, arguments.ratings, models))
    report(corpora)
    fitted = fit(corpora)
    print("\nFitted on everything:", ", ".join(f"{name} {getattr(fitted, name):.2g}" for name in START))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
