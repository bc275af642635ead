"""Beyond the dissertation: how the CTN fares on chapter 5's test when some of its trees are wrong."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import numpy as np

from studies.instruments import Sentence, Table, activation, over_seeds
from studies.report import Report

SHARES = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
EXPERIMENTS = ("1a", "1b", "2a", "2b")

Mistake = Callable[[Sentence, Random], str]


def attached_low(sentence: Sentence, _: Random) -> str:
    """The commonest mistake of parsers: the instrument goes with the patient. Other sentences stay right."""
    agent, verb, patient, instrument = sentence
    return f"({agent} ({verb} ({patient} (with {instrument}))))" if instrument else sentence.tree()


def bracketed_at_random(sentence: Sentence, random: Random) -> str:
    """Any tree over the words but the right one."""
    while True:
        parts = sentence.tokens()[:-1]
        while len(parts) > 1:
            place = random.randrange(len(parts) - 1)
            parts[place : place + 2] = [f"({parts[place]} {parts[place + 1]})"]
        if parts[0] != sentence.tree():
            return parts[0]


MISTAKES: dict[str, Mistake] = {
    "Attached to the patient": attached_low,
    "Bracketed at random": bracketed_at_random,
}


def mistaken_ctn(mistake: Mistake, share: float, random: Random, sentences: Sequence[Sentence]) -> Table:
    """Make the mistake in each sentence with the probability `share`."""
    trees = (mistake(own, random) if random.random() < share else own.tree() for own in sentences)
    return activation(trees, "trees")


def run(report: Report) -> None:
    seeds, shares = report.seeds(5), SHARES[:: len(SHARES) - 1 if report.quick else 1]
    labels = [f"{100 * share:g}%" for share in shares]
    rows = []
    with report.plot("attachment", "Accuracy as more trees are wrong", len(MISTAKES)) as axes:
        for panel, (name, mistake) in zip(axes, MISTAKES.items(), strict=True):
            models = [partial(mistaken_ctn, mistake, share, Random("mistakes")) for share in shares]
            found = [over_seeds(model, seeds, report.quick) for model in models]
            for experiment, style in zip(EXPERIMENTS, ("o-", "s--", "^-", "v--"), strict=True):
                means = [np.mean(own[experiment]) for own in found]
                panel.plot(labels, means, style, label=experiment, fillstyle="none")
                rows.append([name, experiment, *means])
            panel.set(title=name, xlabel="Chance of the mistake", ylim=(-0.05, 1.05))
        axes[0].set_ylabel("Accuracy")
    report.table(f"Accuracy of the CTN over {len(seeds)} seeds", ["Mistake", "Experiment", *labels], rows)
