"""From parses to trees: the steps that every parser and treebank shares."""

from collections.abc import Container, Sequence
from functools import cache
from typing import NamedTuple

from distgraph_ingest.grammar import mending
from distgraph_ingest.grammar.dependencies import encoded_tree
from distgraph_ingest.grammar.languages import LANGUAGES
from distgraph_ingest.grammar.negation import cues, negate
from distgraph_ingest.grammar.pronouns import PRONOUNS, resolve
from distgraph_ingest.grammar.tokens import Parse


class Voice(NamedTuple):
    """What a document says of its text: who "I" is, and the code of its language. Either may be empty."""

    speaker: str = ""
    language: str = ""


def encoded_trees(parses: Sequence[Parse], voice: Voice) -> list[str]:
    """The tree of each sentence of a paragraph. The parses are used up."""
    if language := LANGUAGES.get(voice.language):
        denying, watched = _watched(voice.language)
        found = [[at for at, token in enumerate(parse.tokens) if token.lemma in watched] for parse in parses]

        def places(lemmas: Container[str]) -> list[list[int]]:
            pairs = zip(parses, found, strict=True)
            return [[at for at in own if parse.tokens[at].lemma in lemmas] for parse, own in pairs]

        for parse, own in zip(parses, places(mending.LEMMAS), strict=True):
            for place in own:
                mending.mend(parse, place)
        if any(pronouns := places(PRONOUNS)):
            resolve(parses, pronouns, voice.speaker)
        for parse, own in zip(parses, places(denying), strict=True):
            if own:
                negate(parse, language, own)
    return [encoded_tree(parse.tokens, parse.heads, parse.levels) for parse in parses]


@cache
def _watched(code: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words that may negate; and those with the others that English has rules for."""
    denying = cues(LANGUAGES[code])
    return denying, denying.union(PRONOUNS, mending.LEMMAS) if code == "en" else denying
