"""Time the researchers' queries through the library.

python -m benchmarks.researcher CORPUS.db --where file=.../abc.txt
"""

import argparse
import random

from benchmarks.timing import duration, heading, row, spread, timed
from distgraph import Memory


def measure(memory, where):
    """Words are drawn from the 100th to the 5,000th commonest, and each is asked once."""
    known, draw = memory.words(limit=5000)[100:], random.Random(0)
    nouns, verbs = (
        [each.word for each in known if each.pos == tag and each.word.isalpha()] for tag in ("NOUN", "VERB")
    )

    def each(name, ask):
        seconds = [
            timed(ask, *words)
            for words in zip(*(draw.sample(own, 110) for own in (nouns, verbs, nouns)), strict=True)
        ]
        row(name, spread(seconds[10:]))

    heading("Researchers' queries")
    each("A page of `concordance`", lambda noun, *_: memory.concordance(noun))
    each("The same for a slot", lambda _, verb, __: memory.concordance(verb, slot="objects"))
    each("`complete`, one slot", lambda noun, verb, _: memory.complete(f"{noun}/NOUN {verb}/VERB ?"))
    each("A pair with its percentile", lambda one, _, other: memory.relatedness(one, other, percentile=True))
    each("`controls`", lambda one, _, other: memory.controls(one, other))
    each("`related` with terms", lambda noun, *_: memory.related(noun, terms=True))
    memory.matrix(nouns[:2])
    words = [each.word for each in draw.sample(known, 1000)]
    row("A matrix of 1,000 × 1,000", duration(timed(memory.matrix, words)))

    part = memory.subset(where)
    seconds = timed(part.relatedness, "water", "river")
    row(
        f"A subset of {part.stats().tokens / memory.stats().tokens:.0%}, and its first pair",
        duration(seconds),
    )
    nouns = [noun for noun in nouns if noun in part]
    each("A pair in it", lambda one, _, other: part.relatedness(one, other))
    each("The like in the whole", lambda one, _, other: memory.relatedness(one, other))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db")
    parser.add_argument("--where", required=True, help="a filter that picks about a tenth")
    arguments = parser.parse_args()
    with Memory(arguments.db) as memory:
        measure(memory, arguments.where)
