"""Every query, through the library, HTTP and the command, on one memory."""

import random
import subprocess

import httpx
import numpy as np

from benchmarks.timing import duration, timed
from distgraph import Memory
from tests.support import DISTGRAPH, serving

# For two nouns and a verb: the values that a query takes, by name. The command takes them in the same order.
QUERIES = {
    "relatedness": lambda a, b, _: {"source": a, "target": b},
    "related": lambda a, *_: {"source": a},
    "explain": lambda a, b, _: {"source": a, "target": b},
    "sketch": lambda a, *_: {"word": a},
    "concordance": lambda a, *_: {"query": a},
    "complete": lambda a, _, verb: {"frame": f"{a}/NOUN {verb}/VERB ?"},
    "controls": lambda a, b, _: {"source": a, "target": b},
    "recall": lambda a, b, verb: {"question": f"Which {a} did the {b} {verb}?"},
    "parse": lambda a, b, verb: {"text": f"The {a} will {verb} the {b}."},
    "stats": lambda *_: {},
    "documents": lambda *_: {},
}
ASKED = 11


def run(*arguments):
    subprocess.run([*DISTGRAPH, *map(str, arguments)], check=True, capture_output=True)


def measure(db, title):
    """Medians. No query is asked twice, and the first through each door is left out."""
    draw = random.Random(7)
    print(f"\n| {title} | Library | HTTP | Command |\n|---|---|---|---|")
    with (
        Memory(db) as memory,
        serving("--db", db) as (url, _),
        httpx.Client(base_url=url, timeout=600) as client,
    ):
        known = [each for each in memory.words(limit=3000)[50:] if each.word.isalpha() and len(each.word) > 3]
        nouns, verbs = ([each.word for each in known if each.pos == tag] for tag in ("NOUN", "VERB"))
        while client.get("/ready").status_code != 200:
            pass

        def median(ask, values, times=ASKED):
            asked = [values(*draw.sample(nouns, 2), draw.choice(verbs)) for _ in range(times)]
            return duration(np.median([timed(ask, each) for each in asked][1:]))

        for name, values in QUERIES.items():
            place = [] if name == "parse" else ["--db", db]
            cells = (
                median(lambda each, name=name: getattr(memory, name)(**each), values),
                median(
                    lambda each, name=name: client.get(f"/{name}", params=each).raise_for_status(), values
                ),
                median(lambda each, name=name, place=place: run(name, *each.values(), *place), values, 2),
            )
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
