"""How often `complete` finds an object that it has not read, beside word2vec and the verb's commonest objects.

    python -m benchmarks.completion CORPUS.db

A tenth of the text is hidden, in stretches of 200 sentences, as a corpus of six files has too few documents. For
a sample of the clauses there that have a noun as subject and as object, each model gets the subject and the verb.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
from gensim.models import Word2Vec
from threadpoolctl import threadpool_limits

from benchmarks import quality
from benchmarks.timing import spread
from distgraph import DistgraphError
from distgraph.arrays.building import build
from distgraph.arrays.forest import TAGS
from distgraph.arrays.tables.links import SLOT, find_links
from distgraph.changes import Block
from distgraph.query.reading import Reader
from distgraph.views.completing import complete
from distgraph_ingest.parsing.parsers import ParserChoice

STRETCH = 200  # sentences


def split(head, blocks):
    """The graphs of the text that is read, and of the text that is hidden."""
    sentences = [row for block in blocks for row in zip(*block[:2], block.trees.split("\n"), strict=True)]
    parts = [], []
    for number, (start, end) in enumerate(pairwise([*range(0, len(sentences), STRETCH), len(sentences)])):
        _, lines, trees = zip(*sentences[start:end], strict=True)
        parts[number % 10 == 5].append(Block([number] * len(lines), lines, "\n".join(trees)))
    return [build(head, own) for own in parts]


def clauses(graph):
    """A subject or None, a verb and an object, for each common noun that is an object."""
    texts = graph.words.texts
    for forest in graph.corpus.pieces(graph.corpus.numbers()):
        words, tags = forest.codes[forest.codes >= 0].tolist(), forest.tags[forest.codes >= 0].tolist()
        links = zip(*(each.tolist() for each in find_links(forest, graph.words)), strict=True)
        links = [link for link in links if (TAGS[tags[link[0]]], TAGS[tags[link[2]]]) == ("VERB", "NOUN")]
        subjects = {head: texts[words[filler]] for head, slot, filler in links if slot == SLOT["subject"]}
        for head, slot, filler in links:
            if slot == SLOT["object"]:
                yield subjects.get(head), texts[words[head]], texts[words[filler]]


def prepared(db, size):
    graph, hidden = split(*quality.stored_trees(db))
    objects = defaultdict(Counter)
    for _, verb, thing in clauses(graph):
        objects[verb][thing] += 1
    known = [each for each in clauses(hidden) if each[0] and min(map(graph.lexicon.frequency, each)) >= 5]
    return graph, objects, random.Random(0).sample(known, size)


def ours(graph, asked):
    reader, seconds, found = Reader(graph.lexicon, ParserChoice()), [], []
    for subject, verb, _ in asked:
        start = time.perf_counter()
        try:
            found.append(
                [each.words[0] for each in complete(graph, reader, f"{subject}/NOUN {verb}/VERB ?", 10)]
            )
        except DistgraphError:  # such as a subject that is a function word elsewhere
            found.append([])
        seconds.append(time.perf_counter() - start)
    return found, seconds


def by_word2vec(graph, asked, is_tuned):
    """`predict_output_word`, kept to nouns and to words other than the two that it was given."""
    tuning = {"vector_size": 200, "window": 5, "negative": 10, "epochs": 15} if is_tuned else {}
    model = Word2Vec(quality.lemmas(graph), workers=2, seed=0, **tuning)
    words = np.array(model.wv.index_to_key)
    is_noun = np.array([TAGS[graph.lexicon.main_tags[graph.words[word]]] == "NOUN" for word in words])
    # Negative sampling learns a word's odds against its frequency, so that is put back.
    priors = 0.75 * np.log([model.wv.get_vecattr(word, "count") for word in words])
    plain, restored = [], []
    for subject, verb, _ in asked:
        logits = model.syn1neg @ model.wv[[subject, verb]].mean(axis=0)
        logits[~is_noun | np.isin(words, [subject, verb])] = -np.inf
        plain.append(words[np.argsort(-logits)[:10]].tolist())
        restored.append(words[np.argsort(-logits - priors)[:10]].tolist())
    return plain, restored


def hits(objects, asked, found):
    """Among all the clauses, those whose verb and object were read together, and those that never were."""
    is_hit = np.array([thing in own for (*_, thing), own in zip(asked, found, strict=True)])
    is_seen = np.array([thing in objects[verb] for _, verb, thing in asked])
    return is_hit.mean(), is_hit[is_seen].mean(), is_hit[~is_seen].mean()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("db")
    parser.add_argument("--clauses", type=int, default=2000)
    arguments = parser.parse_args()
    graph, objects, asked = prepared(arguments.db, arguments.clauses)
    found, seconds = ours(graph, asked)
    models = {"`complete`": found}
    models["The verb's commonest objects"] = [dict(objects[verb].most_common(10)) for _, verb, _ in asked]
    for name in ("default", "tuned"):
        plain, restored = by_word2vec(graph, asked, name == "tuned")
        models |= {f"word2vec, {name}": plain, f"word2vec, {name}, times frequency": restored}
    unseen = np.mean([thing not in objects[verb] for _, verb, thing in asked])
    print(f"| In the top ten | All | Seen pairs | Never seen ({unseen:.0%}) |\n|---|---|---|---|")
    for name, own in models.items():
        print(f"| {name} | {' | '.join(f'{rate:.3f}' for rate in hits(objects, asked, own))} |")
    print(f"\nOne slot: {spread(seconds[10:])}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
