"""English lemmas from the tables of the spaCy pipeline, without the second that importing spaCy takes."""

from pathlib import Path
from typing import Any

import msgpack  # type: ignore[import-untyped, unused-ignore]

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


class Lemmatiser:
    """Forms are in lower case."""

    def __init__(self, folder: Path) -> None:
        tables = read_packed(folder / "lemmatizer" / "lookups" / "lookups.bin")
        self._known = {pos: frozenset(tables["lemma_index"][key]) for pos, key in TABLE_KEYS.items()}
        self._exceptions = {pos: tables["lemma_exc"][key] for pos, key in TABLE_KEYS.items()}
        self._rules = {pos: tables["lemma_rules"].get(key, []) for pos, key in TABLE_KEYS.items()}

    def lemmas(self, form: str, pos: str) -> list[str]:
        """The lemmas that an inflected form may have, best first. Never empty."""
        rules, known = self._rules[pos], self._known[pos]
        stems = [
            form.removesuffix(old) + new for old, new in rules if form.endswith(old) and (form != old or new)
        ]
        listed = [stem for stem in stems if stem in known] + [stem for stem in stems if not stem.isalpha()]
        irregular = [lemma for lemma in reversed(self._exceptions[pos].get(form, [])) if lemma not in listed]
        found = irregular + listed or stems or [form]
        return list(dict.fromkeys([corrected(form, found[0], pos), *found]))

    def knows(self, form: str) -> bool:
        """Whether the dictionary has a word, or one that it is a form of."""
        return any(
            form in known or form in self._exceptions[pos] or not known.isdisjoint(self.lemmas(form, pos))
            for pos, known in self._known.items()
        )

    def bare_lemmas(self, form: str) -> list[str]:
        """The lemmas of a form of unknown part of speech: those in the dictionary, or else guesses."""
        found = [(lemma, pos) for pos in TABLE_KEYS for lemma in self.lemmas(form, pos) if lemma != form]
        listed = [lemma for lemma, pos in found if lemma in self._known[pos] or form in self._exceptions[pos]]
        if listed or any(form in known for known in self._known.values()):
            return list(dict.fromkeys(listed))
        return list(dict.fromkeys(lemma for lemma, pos in found if pos in ("NOUN", "VERB")))


def read_packed(path: Path) -> Any:
    """A data file of a spaCy pipeline."""
    return msgpack.unpackb(path.read_bytes(), strict_map_key=False)
