"""A part of speech and a lemma for a word with a Penn tag, by the rules of spaCy's English pipeline.

The rules are read from the pipeline's own files, and applied once for each kind of word that they tell apart.
This needs no import of spaCy, and gives the words of a treebank the lemmas that they would have in prose.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from distgraph_ingest.grammar.lemmatiser import TABLE_KEYS, Lemmatiser, read_packed
from distgraph_ingest.grammar.tokens import TokenType, token_type
from distgraph_ingest.models import DEFAULT_MODEL, fetch_model, is_stock

_NONE: frozenset[int] = frozenset()


class _Rule(NamedTuple):
    """Wherever one word, or two in a row, meet the `conditions`, the one at `place` gets `attributes`."""

    conditions: list[dict[str, Any]]
    attributes: dict[str, str]
    place: int


class Tagged(NamedTuple):
    """A token as it is alone, and the rules about two words in which it could be the first or the second."""

    token: TokenType
    first_in: frozenset[int]
    second_in: frozenset[int]


class English:
    """The rules of one pipeline. `tagged` and `whole` remember their answers."""

    def __init__(self, folder: Path) -> None:
        self.lemmatiser = Lemmatiser(folder)
        self._rules = [
            _Rule(conditions, rule["attrs"], rule.get("index", 0))
            for rule in read_packed(folder / "attribute_ruler" / "patterns")
            for conditions in rule["patterns"]
        ]
        # The rules treat alike all words that they do not mention, by name or by a pattern.
        asked = [each["LOWER"] for rule in self._rules for each in rule.conditions if "LOWER" in each]
        asked = [each if isinstance(each, dict) else {"IN": [each]} for each in asked]
        self._named = {word for each in asked for word in each.get("IN", each.get("NOT_IN", []))}
        self._pattern = re.compile("|".join(each["REGEX"] for each in asked if "REGEX" in each))
        self.tagged = lru_cache(maxsize=1 << 17)(self._tag)
        self.whole = lru_cache(maxsize=1 << 17)(self._tag_whole)
        self._applied = lru_cache(maxsize=1 << 14)(self._apply)
        self._rules_for = lru_cache(maxsize=256)(self._select)

    def in_context(self, words: Sequence[Tagged]) -> list[TokenType]:
        """The tokens of consecutive words, after the rules about pairs such as "there is"."""
        tokens = [word.token for word in words]
        paired: dict[int, frozenset[int]] = {}
        for index in [index for index, word in enumerate(words) if word.second_in and index]:
            for number in words[index - 1].first_in & words[index].second_in:
                at = index - 1 + self._rules[number].place
                paired[at] = paired.get(at, _NONE) | {number}
                tokens[at] = self.tagged(tokens[at].form, tokens[at].tag, tokens[at].label, paired[at]).token
        return tokens

    def _tag(self, form: str, tag: str, label: str, paired: frozenset[int] = _NONE) -> Tagged:
        """`paired` numbers the rules about two words that are known to apply to this one."""
        lower = form.lower()
        named = lower if lower in self._named or self._pattern.search(lower) else ""
        attributes, first_in, second_in = self._applied(named, tag, label, paired)
        pos = attributes.get("POS", "")
        lemma = attributes.get("LEMMA", lower)
        if (
            "LEMMA" not in attributes
            and pos in TABLE_KEYS
            and _is_inflected(pos, attributes.get("MORPH", ""))
        ):
            lemma = self.lemmatiser.lemmas(lower, pos)[0]
        lemma, pos = self.lemmatiser.mended(form, lemma, pos, tag)
        return Tagged(token_type(form, lemma, pos, tag, label), first_in, second_in)

    def _tag_whole(self, form: str, tag: str, label: str) -> Tagged:
        """For a word of a treebank, which may keep a hyphenated word whole and tag every `to` alike."""
        prefix, hyphen, last = form.rpartition("-")
        if prefix and last:
            part = self._tag(last, tag, label).token
            return Tagged(token_type(form, prefix + hyphen + part.lemma, part.pos, tag, label), _NONE, _NONE)
        return self._tag(form, "IN" if tag == "TO" and label != "aux" else tag, label)

    def _apply(
        self, lower: str, tag: str, label: str, paired: frozenset[int]
    ) -> tuple[dict[str, str], frozenset[int], frozenset[int]]:
        word = {"LOWER": lower, "TAG": tag, "DEP": label, "IS_SPACE": False}
        attributes: dict[str, str] = {}
        sides: tuple[set[int], set[int]] = set(), set()
        for number, rule in self._rules_for(tag):
            if len(rule.conditions) == 2:
                for side, condition in zip(sides, rule.conditions, strict=True):
                    if _meets(word, condition):
                        side.add(number)
            if number in paired or (len(rule.conditions) == 1 and _meets(word, rule.conditions[0])):
                attributes |= rule.attributes  # a later rule wins
        return attributes, frozenset(sides[0]), frozenset(sides[1])

    def _select(self, tag: str) -> list[tuple[int, _Rule]]:
        """The numbered rules that do not ask for some other tag."""
        return [
            (number, rule)
            for number, rule in enumerate(self._rules)
            if any(_meets({"TAG": tag}, {"TAG": condition.get("TAG", tag)}) for condition in rule.conditions)
        ]


@cache
def english(model: str = DEFAULT_MODEL) -> English:
    """The rules of a pipeline if it is a stock English one, and otherwise those of the default."""
    return English(fetch_model(model if is_stock(model) else DEFAULT_MODEL))


def _meets(word: dict[str, Any], condition: dict[str, Any]) -> bool:
    for name, wanted in condition.items():
        if not isinstance(wanted, dict):
            met = word[name] == wanted
        elif "REGEX" in wanted:
            met = bool(re.search(wanted["REGEX"], word[name]))
        else:
            met = word[name] in wanted["IN"] if "IN" in wanted else word[name] not in wanted["NOT_IN"]
        if not met:
            return False
    return True


@cache
def _is_inflected(pos: str, morphology: str) -> bool:
    features = dict(feature.split("=") for feature in morphology.split("|") if "=" in feature)
    present = features.get("VerbForm") == "Fin" and features.get("Tense") == "Pres"
    return not (
        features.get("VerbForm") in ("Inf", "None")
        or features.get("Degree") == "Pos"
        or (pos == "NOUN" and features.get("Number") == "Sing")
        or (pos == "VERB" and present and "Number" not in features)
    )
