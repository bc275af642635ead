"""The test items of the dissertation's chapter 5, and its corpora as English."""

import csv
import lzma
from collections import defaultdict

from tests.support import shared

PERFECT = dict.fromkeys(["1a", "1b", "2a", "2b", "3"], 1)  # experiment 4 is 3 on `no_preserve_pepper`

_IRREGULAR = "grow grew, drink drank, freeze froze, eat ate, catch caught, cut cut, buy bought, drive drove, shoot shot"
_PAST = {"transfer": "transferred", "spray": "sprayed", **dict(map(str.split, _IRREGULAR.split(",")))}


def table(*parts):
    path = shared("dissertation", "ch5", *parts)
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def accuracy(score):
    """The share of hits in each experiment. `score` takes (verb, theme, instrument) triples. A tie is a miss."""
    items = table("test_items.tsv")
    instruments = sorted({item["rank1"] for item in items})
    asked = [(item["verb"], item["theme"], instrument) for item in items for instrument in instruments]
    scores = dict(zip(asked, score(asked), strict=True))
    hits = defaultdict(list)
    for item in items:
        rest = {
            instrument: scores[item["verb"], item["theme"], instrument] or 0 for instrument in instruments
        }
        first = rest.pop(item["rank1"]) > max(rest.values()) * (1 + 1e-9)
        hits[item["ch5_exp"][:2]].append(first)
        if item["rank2_same_verb"]:
            second = min(rest.pop(item["rank2_same_verb"]), rest.pop(item["rank2_same_category"]))
            hits["3"].append(first and second > max(rest.values()) * (1 + 1e-9))
    return {experiment: sum(outcomes) / len(outcomes) for experiment, outcomes in hits.items()}


def in_english(corpus):
    """Each sentence of a corpus, as (tree, English)."""
    with lzma.open(shared("dissertation", "ch5", "corpora", f"{corpus}.trees.txt.xz"), "rt") as file:
        for tree in file:
            agent, verb, patient, *instrument = tree.replace("(", " ").replace(")", " ").split()
            past = _PAST.get(verb) or (
                verb[:-1] + "ied" if verb.endswith("y") else verb.removesuffix("e") + "ed"
            )
            yield tree.strip(), " ".join([agent, past, "the", patient, *instrument]) + "."
