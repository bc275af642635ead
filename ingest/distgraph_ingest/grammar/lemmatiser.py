"""English lemmas from the tables of the spaCy pipeline, without the second that importing spaCy takes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import msgpack  # type: ignore[import-untyped, unused-ignore]

from distgraph_ingest.grammar.languages import ENGLISH

# spaCy's tables are keyed by its hash of the name of each part of speech.
TABLE_KEYS = {
    "NOUN": 0xE99D2F8BFBFE8FB9,
    "VERB": 0x5843BF1C940F5D9A,
    "ADJ": 0xAC1951C2339E0318,
    "ADV": 0x8B87DE08877749B1,
}

# Where those tables prefer a rare word or spelling to the common one: "taxes" is not the plural of "taxis".
_NO_PLURALS = """species subspecies data media physics ethics statistics politics economics goods premises
    outskirts pants shorts jeans trousers pliers molasses crossroads sunglasses shears whereabouts"""
_MISSING_PASTS = (
    "swam=swim leapt=leap bent=bend leant=lean slunk=slink trod=tread stricken=strike lain=lie knelt=kneel"
)
_CORRECTIONS = {
    ("leaves", "NOUN"): "leaf",
    ("oxen", "NOUN"): "ox",
    ("bases", "NOUN"): "base",
    ("datum", "NOUN"): "data",
    ("crossroad", "NOUN"): "crossroads",
    ("better", "ADJ"): "good",
    **{(word, "NOUN"): word for word in _NO_PLURALS.split()},
    **{(past, "VERB"): stem for past, stem in (pair.split("=") for pair in _MISSING_PASTS.split())},
    **{(stem + "es", "NOUN"): stem for stem in ("tax", "mass", "ash", "lens", "cross", "march")},
    **{(stem + "ing", "VERB"): stem for stem in ("sing", "swing", "spring")},
    **{
        (stem + ending, "VERB"): stem
        for stem in ("install", "instill", "distill", "enroll", "fulfill")
        for ending in ("ed", "ing")
    },
}
_PLURALS = frozenset({"people", "police", "sheep", "cattle", "fish", "deer"})  # that look like no other
ACRONYMS = ("IT", "US", "WHO")  # that are spelled like a function word

_DOTTED = re.compile(r"(?:[A-Z]\.){2,}[A-Z]?|[A-Z]\.[A-Z]")
_ACRONYMS = re.compile(r"[A-Z]{2,}s")
_DOUBLED = re.compile(r"(.*[aeiou]([^aeiouyfsz]))\2(?:ed|ing)")
_SILENT_E = re.compile(r"(?:[cvzu]|[^aeo]at|[aeiou]s|[^aeiou]ur|[^aeioul]l|[dr]g|[^aeiou][aiou][dgkm])$")


class Lemmatiser:
    """Forms are in lower case."""

    def __init__(self, folder: Path) -> None:
        tables = read_packed(folder / "lemmatizer" / "lookups" / "lookups.bin")
        self._known = {pos: frozenset(tables["lemma_index"][key]) for pos, key in TABLE_KEYS.items()}
        self._exceptions = {pos: tables["lemma_exc"][key] for pos, key in TABLE_KEYS.items()}
        self._rules = {pos: tables["lemma_rules"].get(key, []) for pos, key in TABLE_KEYS.items()}
        self.lemmas = lru_cache(maxsize=1 << 16)(self._lemmas)

    def _lemmas(self, form: str, pos: str) -> Sequence[str]:
        """The lemmas that an inflected form may have, best first. Never empty."""
        rules, known = self._rules[pos], self._known[pos]
        stems = [
            form.removesuffix(old) + new for old, new in rules if form.endswith(old) and (form != old or new)
        ]
        listed = [stem for stem in stems if stem in known] + [stem for stem in stems if not stem.isalpha()]
        irregular = [lemma for lemma in reversed(self._exceptions[pos].get(form, [])) if lemma not in listed]
        if (form, pos) in _CORRECTIONS:
            irregular.insert(0, _CORRECTIONS[form, pos])
        doubled = [found[1]] if pos == "VERB" and (found := _DOUBLED.fullmatch(form)) else []
        return list(dict.fromkeys(irregular + listed)) or [self._guess(form, pos, doubled + stems)]

    def mended(self, form: str, lemma: str, pos: str, tag: str) -> tuple[str, str]:
        """A better lemma and part of speech than a spaCy pipeline's rules give."""
        lower = form.lower()
        if form in ACRONYMS or _DOTTED.fullmatch(form):
            return lower.replace(".", ""), "PROPN"
        if (
            pos in ("NOUN", "PROPN", "VERB")
            and lower in ENGLISH.function_words
            and lemma.lower() not in ("be", "a")
        ):
            return lower, "X" if pos == "PROPN" else "PRON"
        if len(form) == 2 and form[1] == ".":  # an initial, or a letter that ends a sentence
            return lower[0], pos
        if pos in ("NOUN", "PROPN") and _ACRONYMS.fullmatch(form):
            return lower[:-1], pos
        if pos == "PROPN" and tag == "NNPS" and form.istitle() and lower not in self._known["NOUN"]:
            singular = self.lemmas(lower, "NOUN")[0]
            return singular if singular in self._known["NOUN"] else lower, pos
        if pos not in TABLE_KEYS or not form.isalpha():
            return lower if form[0].isdigit() and form[-2:] == "0s" else lemma, pos
        if (lower, pos) in _CORRECTIONS and lemma.lower() == lower:
            return _CORRECTIONS[lower, pos], pos
        if lemma.lower() == lower:  # it may have been tagged as uninflected by mistake
            best = self.lemmas(lower, pos)[0]
            is_missed = (
                pos in ("NOUN", "VERB") and not self.has(lower, pos) and self.has(best, pos) and len(best) > 2
            )
            return best if is_missed and lower not in ENGLISH.function_words else lemma, pos
        if lower in ENGLISH.function_words or not self._could_be(lower, lemma.lower(), pos):
            return lemma, pos
        if not form.islower() and not self.knows(lower):  # a name
            return lower, pos
        return self.lemmas(lower, pos)[0], pos

    def has(self, lemma: str, pos: str) -> bool:
        """Whether the dictionary lists a word with a part of speech."""
        return lemma in self._known.get(pos, ())

    def is_noun(self, form: str) -> bool:
        return self.has(self.lemmas(form.lower(), "NOUN")[0], "NOUN") or self.has(form.lower(), "NOUN")

    def is_plural(self, form: str) -> bool:
        lower = form.lower()
        return lower in _PLURALS or (self.lemmas(lower, "NOUN")[0] != lower and not lower.endswith("ss"))

    def verb_form(self, form: str) -> Literal["plural", "singular", "past"] | None:
        """Which finite verb a word could be."""
        if self.has(form, "VERB"):
            return "plural"
        if form.endswith("ing") or not self.has(self.lemmas(form, "VERB")[0], "VERB"):
            return None
        return "singular" if form.endswith("s") else "past"

    def _could_be(self, form: str, lemma: str, pos: str) -> bool:
        """Whether the tables lead to a lemma. Any other was put into the pipeline on purpose."""
        stems = (form.removesuffix(old) + new for old, new in self._rules[pos] if form.endswith(old))
        return lemma in stems or lemma in self._exceptions[pos].get(form, ())

    def _guess(self, form: str, pos: str, stems: list[str]) -> str:
        """Where no rule leads to a listed word of this part of speech."""
        if pos == "VERB" and stems and stems[0] in self._known[pos]:
            return stems[0]
        if not stems or pos not in ("NOUN", "VERB") or any(form in known for known in self._known.values()):
            return form  # such as "scissors", "beloved" and "specimen"
        if listed := [stem for stem in stems if any(stem in known for known in self._known.values())]:
            return listed[0]
        if form.endswith("s"):
            # Of an unknown "-es", only a compound is surely a plural: "microservices", and not "kubernetes".
            compounds = [s for s in stems if any(s[at:] in self._known[pos] for at in range(2, len(s) - 3))]
            return (
                compounds or [form if form.endswith(("es", "is", "us", "os", "ss", "ics")) else stems[0]]
            )[0]
        if pos == "NOUN" or _DOUBLED.fullmatch(form):
            return stems[0]
        return stems[-1] + "e" * bool(_SILENT_E.search(stems[-1]))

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
