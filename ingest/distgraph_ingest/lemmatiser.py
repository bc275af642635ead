"""English lemmas from the tables of the spaCy pipeline, without the second that importing spaCy takes."""

from functools import cache, lru_cache
from typing import Any

import msgpack  # type: ignore[import-untyped, unused-ignore]

from distgraph_ingest.models import fetch_model

# spaCy's tables are keyed by its hash of the name of each part of speech.
TABLE_KEYS = {
    "NOUN": 0xE99D2F8BFBFE8FB9,
    "VERB": 0x5843BF1C940F5D9A,
    "ADJ": 0xAC1951C2339E0318,
    "ADV": 0x8B87DE08877749B1,
}

# Where those tables prefer a rare word or spelling to the common one: "taxes" is not the plural of "taxis".
_CORRECTIONS = {
    ("leaves", "NOUN"): "leaf",
    **{(stem + "es", "NOUN"): stem for stem in ("tax", "mass", "ash", "lens", "cross")},
    **{(stem + "ing", "VERB"): stem for stem in ("sing", "swing", "spring")},
    **{
        (stem + ending, "VERB"): stem
        for stem in ("install", "instill", "distill", "enroll", "fulfill")
        for ending in ("ed", "ing")
    },
}


def corrected(form: str, lemma: str, pos: str) -> str:
    """The lemma to use in place of the one that spaCy's English tables give."""
    return _CORRECTIONS.get((form.lower(), pos), lemma)


@lru_cache(maxsize=1 << 15)
def english_lemmas(form: str, pos: str) -> tuple[str, ...]:
    """The lemmas that an inflected, lower-case form may have, best first. Never empty."""
    known, exceptions, rules = _tables()[pos]
    stems = [form.removesuffix(old) + new for old, new in rules if form.endswith(old) and form != old]
    listed = [stem for stem in stems if stem in known] + [stem for stem in stems if not stem.isalpha()]
    irregular = [lemma for lemma in reversed(exceptions.get(form, [])) if lemma not in listed]
    found = irregular + listed or stems or [form]
    return tuple(dict.fromkeys([corrected(form, found[0], pos), *found]))


def bare_lemmas(form: str) -> list[str]:
    """The lemmas of a form whose part of speech is not known: those in the dictionary, or else guesses."""
    found = [(lemma, pos) for pos in TABLE_KEYS for lemma in english_lemmas(form, pos) if lemma != form]
    tables = _tables()
    listed = [lemma for lemma, pos in found if lemma in tables[pos][0] or form in tables[pos][1]]
    if listed or any(form in known for known, _, _ in tables.values()):
        return list(dict.fromkeys(listed))
    return list(dict.fromkeys(lemma for lemma, pos in found if pos in ("NOUN", "VERB")))


def read_packed(*path: str) -> Any:
    """A file of the default pipeline."""
    return msgpack.unpackb(fetch_model().joinpath(*path).read_bytes(), strict_map_key=False)


@cache
def _tables() -> dict[str, tuple[frozenset[str], dict[str, list[str]], list[list[str]]]]:
    tables = read_packed("lemmatizer", "lookups", "lookups.bin")
    return {
        pos: (
            frozenset(tables["lemma_index"][key]),
            tables["lemma_exc"][key],
            tables["lemma_rules"].get(key, []),
        )
        for pos, key in TABLE_KEYS.items()
    }
