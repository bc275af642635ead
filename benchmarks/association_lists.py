"""What no file of ratings shows of `association`: senses, rare words and junk.

    python -m benchmarks.association_lists CORPUS.db --genre file=.../state-union.txt

`senses.tsv` is model-labelled. The lists are printed to be read.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from distgraph import Memory

PARTNERS = [("tax", "budget"), ("war", "peace"), ("school", "student"), ("health", "care"), ("job", "worker")]
RARE = 10  # uses, at most


def senses(memory):
    """A verb's phrase should be nearer to the same phrase with the synonym that suits it than with the other."""
    won = []
    for line in Path(__file__).with_name("senses.tsv").read_text().splitlines()[1:]:
        verb, first, one, second, other = line.split("\t")
        for nouns, right, wrong in ((first, one, other), (second, other, one)):
            source, *targets = (
                f"({nouns.split()[0]} ({each} {nouns.split()[1]}))" for each in (verb, right, wrong)
            )
            near, far = (result.score for result in memory.score([(source, target) for target in targets]))
            won += [near > far] if None not in (near, far) else []
    print(f"The right sense wins in {np.mean(won):.0%} of {len(won)} phrases.")


def rare_words(memory):
    rare = [
        f"({each.word})" for each in memory.words(limit=None) if each.count <= RARE and each.word.isalpha()
    ]
    for word, partner in PARTNERS:
        (scores,), own = memory.matrix([word], rare).scores, memory.relatedness(word, partner).score
        share = np.mean(np.array(scores) > own)
        print(f"{word}–{partner} scores {own:.2f}; {share:.2%} of {len(rare):,} rare words beat it.")


def lists(memory):
    """For 100 of the 200th to the 4,000th commonest words."""
    words = [each.word for each in memory.words(limit=4000)[200:] if each.pos in ("NOUN", "VERB", "ADJ")]
    for word in sorted(random.Random(0).sample(words, 100)):
        print(f"{word}:", *(each.word for each in memory.related(word)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("db")
    parser.add_argument("--genre", required=True, help="a filter that picks the State of the Union speeches")
    arguments = parser.parse_args()
    with Memory(arguments.db) as memory:
        senses(memory)
        rare_words(memory.subset(arguments.genre))
        lists(memory)
