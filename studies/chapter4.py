"""Chapter 4: higher orders of similarity, in a two-layer graph and in a network that learns digits."""

from itertools import product

import numpy as np
from scipy.special import expit

from distgraph import Memory
from studies.preference import Floats, unit_rows
from studies.report import Report

CATEGORIES = "ABCDE"
ORDERS = (1, 3, 5)  # the dissertation's 0, 1 and 2 iterations between the layers
PUBLISHED_EPOCHS = {(8, 0): "about 500", (8, 2): "about 200", (4, 0): "many thousands", (4, 2): "about 400"}

_LEVELS = 20  # a memory counts, so a value from 0 to 1 becomes up to this many co-occurrences
_ASKED = 10  # concepts of each category
_DIGITS = """
.###. ..#.. ####. ####. #..#. ##### .###. ##### .###. .###.
#...# .##.. ....# ....# #..#. #.... #.... ....# #...# #...#
#...# ..#.. .###. .###. ##### ####. ####. ...#. .###. .####
#...# ..#.. #.... ....# ...#. ....# #...# ..#.. #...# ....#
.###. .###. ##### ####. ...#. ####. .###. .#... .###. .###.
"""


def similarities(seed: int, size: int = 100) -> tuple[Floats, dict[int, Floats]]:
    """Simulation 1: the cosines of some concepts' vectors, and their similarity in the graph at each order.

    A category is high on 6 of 18 dimensions, and shares 3 of them with the next.
    """
    values = np.random.default_rng(seed).uniform(0, 0.2, (len(CATEGORIES), size, 18))
    for category, block in enumerate(values):
        block[:, 3 * category : 3 * category + 6] += 0.8
    counts = np.rint(values * _LEVELS).astype(int)
    lines = (f"{CATEGORIES[c]}{i} d{d}\n" * count for (c, i, d), count in np.ndenumerate(counts))
    asked = [f"{category}{number}" for category in CATEGORIES for number in range(_ASKED)]
    found = {}
    with Memory(":memory:", graph="cooccurrence", workers=1) as memory:
        memory.add("".join(lines), format="tokens")
        for order in ORDERS:
            results = memory.score(product(asked, asked), measure="similarity", order=order, weights="raw")
            found[order] = np.array([result.score for result in results]).reshape(len(asked), -1)
    vectors = unit_rows(counts[:, :_ASKED].reshape(len(asked), -1).astype(float))
    return vectors @ vectors.T, found


def ordered_share(similarity: Floats) -> float:
    """How often a concept of A is more like one of C than one of D, and one of D than one of E. Chance is 0.5."""
    blocks = similarity[:_ASKED].reshape(_ASKED, len(CATEGORIES), _ASKED)
    return float(np.mean(blocks[:, 2:4, :, None] > blocks[:, 3:5, None, :]))


def learning_curves(hidden: int, iterations: int, rate: float, networks: int, epochs: int) -> Floats:
    """Simulation 2: each network's accuracy after each epoch.

    Iterations replace the output weights by Σ Aⁱω (eq. 4.13) on the way forward only. Units are logistic, the
    error is squared, and weights start uniform within ±0.1.
    """
    pixels = np.array(
        [[[dot == "#" for dot in row] for row in line.split()] for line in _DIGITS.split("\n")[1:-1]]
    )
    inputs, wanted = np.column_stack((pixels.swapaxes(0, 1).reshape(10, 25), np.ones(10))), np.eye(10)
    random = np.random.default_rng(0)
    lower, upper = (random.uniform(-0.1, 0.1, (networks, *shape)) for shape in ((26, hidden), (hidden, 10)))
    bias = np.zeros((networks, 1, 10))

    def forward(seen: Floats) -> tuple[Floats, Floats]:
        iterated = upper
        for _ in range(iterations):
            iterated = upper + upper @ upper.mT @ iterated
        middle = expit(seen @ lower)
        return middle, middle @ iterated + bias

    curves = np.empty((networks, epochs))
    for epoch in range(epochs):
        for digits in random.permuted(np.tile(np.arange(10), (networks, 1)), axis=1).T:
            seen = inputs[digits, None]
            middle, drive = forward(seen)
            output = expit(drive)
            error = (wanted[digits, None] - output) * output * (1 - output)
            lower += rate * seen.mT @ (error @ upper.mT * middle * (1 - middle))
            upper += rate * middle.mT @ error
            bias += rate * error
        curves[:, epoch] = (forward(inputs)[1].argmax(axis=2) == np.arange(10)).mean(axis=1)
    return curves


def run(report: Report) -> None:
    cosines, found = similarities(0, 20 if report.quick else 100)
    means = {
        order: own.reshape((len(CATEGORIES), _ASKED) * 2).mean(axis=(1, 3)) for order, own in found.items()
    }
    report.table(
        f"Simulation 1. Order 1 differs from the cosine by at most {abs(cosines - found[1]).max():.0e}",
        ["Order", *(f"A to {category}" for category in CATEGORIES), "C > D and D > E"],
        [[f"{order},{order}", *means[order][0], ordered_share(found[order])] for order in ORDERS],
    )
    with report.plot("chapter4-orders", "Mean similarity between categories", len(ORDERS), 3) as axes:
        for panel, (order, mean) in zip(axes, means.items(), strict=True):
            panel.imshow(mean, cmap="Blues", vmin=0, vmax=1.6)
            for (row, column), value in np.ndenumerate(mean):
                panel.text(column, row, f"{value:.2f}", ha="center", va="center")
            panel.set(title=f"Order {order},{order}", xticks=range(5), yticks=range(5))
            panel.set(xticklabels=list(CATEGORIES), yticklabels=list(CATEGORIES))

    networks, epochs = len(report.seeds(10)), 100 if report.quick else 3000
    training = {"plain": (0, 0.1), "2 iterations": (2, 0.1), "plain, learning rate 1": (0, 1.0)}
    rows = []
    with report.plot("chapter4-digits", "Learning curves of the digit network", 2) as axes:
        for panel, hidden in zip(axes, (8, 4), strict=True):
            for name, (iterations, rate) in training.items():
                curves = learning_curves(hidden, iterations, rate, networks, epochs)
                panel.plot(curves.mean(axis=0), label=name)
                perfect = curves == 1
                median = np.median(np.where(perfect.any(axis=1), perfect.argmax(axis=1) + 1, np.inf))
                published = PUBLISHED_EPOCHS[hidden, iterations] if rate == 0.1 else ""
                ours = f"{median:.0f}" if median < np.inf else f"over {epochs}"
                rows.append([hidden, name, published, ours, curves[:, -1].mean()])
            panel.set(title=f"{hidden} hidden units", xlabel="Epoch")
        axes[0].set_ylabel("Accuracy")
    header = ["Hidden units", "Training", "Published", "Ours, median", f"Accuracy at epoch {epochs}"]
    report.table(f"Simulation 2: epochs until all ten digits are right, {networks} networks", header, rows)
