"""Queries and small writes through `Memory`, beside SciPy, gensim and scikit-network."""

import lzma
import random
from functools import partial

import numpy as np
from gensim.models import Word2Vec
from scipy import sparse
from scipy.stats import spearmanr
from sknetwork.ranking import PageRank

from benchmarks.timing import duration, rated_pairs, row, spread, timed
from tests.support import A, shared


def whole_graph_products(transposed, source, target):
    """`activation` the plain way: one sparse product a step, until a step after the target is reached."""
    vector, arrived = np.zeros(transposed.shape[0]), 0.0
    vector[source] = 1
    for _ in range(30):
        vector = transposed @ vector
        if arrived:
            return arrived + vector[target]
        arrived = vector[target]
    return 0.0


def pairs(memory, matrix, labels):
    rated = rated_pairs(memory, "men")
    asked = [pair[:2] for pair in rated]
    scores = [result.score for result in memory.score(asked, measure="activation")]
    row(
        f"`activation` on MEN, {len(asked):,} known pairs",
        f"Spearman {spearmanr(scores, [pair[2] for pair in rated])[0]:.3f}",
    )

    ours = [timed(memory.relatedness, *pair, measure="activation") for pair in asked]
    index = {label: number for number, label in enumerate(labels)}
    transposed = (sparse.diags_array(1 / np.maximum(matrix.sum(axis=1), 1e-300)) @ matrix).T.tocsr()
    sample = [pair for pair in random.Random(0).sample(asked, min(len(asked), 150)) if pair[0] != pair[1]]
    assert np.isclose(
        whole_graph_products(transposed, *map(index.get, sample[0])),
        memory.relatedness(*sample[0]).activation,
    )
    theirs = [timed(whole_graph_products, transposed, *map(index.get, pair)) for pair in sample]
    gains = np.percentile(theirs, [50, 99]) / np.percentile(ours, [50, 99])
    row(
        "One MEN pair, `activation`",
        spread(ours),
        "SciPy products: {} ({:,.0f}×, {:,.0f}×)".format(spread(theirs), *gains),
    )
    others = [pair[:2] for pair in rated_pairs(memory, "simverb3500")]
    row(
        "One SimVerb pair, `activation`",
        spread([timed(memory.relatedness, *pair, measure="activation") for pair in others]),
    )
    row("One MEN pair, `association`", spread([timed(memory.relatedness, *pair) for pair in asked]))

    words, draw = sorted({word for pair in asked for word in pair}), random.Random(1)
    batch = [(draw.choice(words), draw.choice(words)) for _ in range(10_000)]
    for measure in ("activation", "association"):
        together = timed(memory.score, batch, measure=measure)
        alone = sum(timed(memory.relatedness, *pair, measure=measure) for pair in batch)
        row(
            f"10,000 pairs in a batch, `{measure}`",
            duration(together),
            f"one by one: {duration(alone)} ({alone / together:.1f}×)",
        )
    return words


def related(memory, matrix, labels, words):
    """Returns how long word2vec took to train."""
    texts = [
        sentence.tree.replace("(", "").replace(")", "").split()
        for document in memory.documents()
        for sentence in memory.sentences(document.id)
    ]
    model = Word2Vec(min_count=5 if len(texts) > 5000 else 1, workers=2)
    training = timed(model.build_vocab, texts) + timed(
        model.train, texts, total_examples=len(texts), epochs=model.epochs
    )
    first, *sample = random.Random(2).sample(
        [word for word in words if word in model.wv], min(len(words) // 2, 200)
    )
    row("First `related` after a write", duration(timed(memory.related, first)))
    ours = [timed(memory.related, word) for word in sample]
    vectors = np.median([timed(model.wv.most_similar, word) for word in sample])
    adjacency = sparse.csr_matrix(matrix)
    rank = np.median(
        [timed(PageRank().fit_predict, adjacency, {labels.index(word): 1}) for word in sample[:3]]
    )
    beside = f"gensim: {duration(vectors)}; personalised PageRank: {duration(rank)} ({rank / np.median(ours):,.0f}×)"
    row("`related`, top 10, a word not asked before", spread(ours), beside)
    return training


def features(memory, words):
    draw = random.Random(3)
    jobs = {
        "`explain`": lambda a, b: memory.explain(a, b),
        "`sketch`": lambda a, _: memory.sketch(a),
        "A phrase to a word, with a role": lambda a, b: memory.relatedness(f"cut {a}", b, role="instrument"),
        "An English phrase to a word": lambda a, b: memory.relatedness(f"she found the {a}", b),
        "One pair, `similarity`": partial(memory.relatedness, measure="similarity"),
        "One pair, `walk`": partial(memory.relatedness, measure="walk"),
        "`related`, `activation`": lambda a, _: memory.related(a, measure="activation"),
        "`spread`": lambda a, _: memory.spread(a),
    }
    for name, job in jobs.items():
        seconds = []
        while len(seconds) < 4 or (len(seconds) < 100 and sum(seconds[1:]) < 2):
            seconds.append(timed(job, *draw.sample(words, 2)))
        row(name, f"median {duration(np.median(seconds[1:]))}")


def writes(memory, where="", beside=""):
    with lzma.open(shared("corpus", "framenet.txt.xz"), "rt") as file:
        sentences = random.Random(4).sample(file.read().split("\n\n"), 1100)

    def learn_and_ask(number):
        memory.add(sentences[number], f"one-{number}")
        assert memory.relatedness("bread", "knife").score

    memory.add(A, "one-warm")
    memory.stats()
    row(
        f"{where}Learn one sentence, then query",
        spread([timed(learn_and_ask, number) for number in range(100)]),
        beside,
    )
    memory.forget("one-warm", *(f"one-{number}" for number in range(100)))
    learning = timed(memory.add, "\n\n".join(sentences[100:]), "thousand")
    row(
        f"{where}Forget 1,000 sentences",
        duration(timed(memory.forget, "thousand")),
        f"learning them: {duration(learning)}",
    )


def measure(memory):
    matrix, labels = memory.to_scipy()
    words = pairs(memory, matrix, labels)
    training = related(memory, matrix, labels, words)
    del matrix, labels
    features(memory, words)
    writes(memory, beside=f"retraining word2vec: {duration(training)}")
