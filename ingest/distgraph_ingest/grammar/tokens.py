"""An analysed token, and what it contributes to a tree: a word or nothing, and a relation."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from distgraph_ingest.tree import Relation, Word, encode

KEPT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP"})

_NOT_IN_A_WORD = re.compile(r"[()/@<>=]")
_FIGURE_OR_CODE = re.compile(
    r"(?=.*\d)[^\W_]+(?:[-_.,:][^\W_]+)*|[A-Za-z](?:#|\+\+)|hundred|thousand|[mb]illion"
)
_JOINED = re.compile(r"\w[+=]\w")

# The labels of spaCy's English pipelines, which every other scheme is translated into.
_RELATIONS = {
    "nsubj": Relation.SUBJECT,
    "agent": Relation.SUBJECT,
    "dobj": Relation.OBJECT,
    "nsubjpass": Relation.OBJECT,
    "dative": Relation.RECIPIENT,
    "amod": Relation.MODIFIER,
    "compound": Relation.COMPOUND,
    "nmod": Relation.COMPOUND,
    "poss": Relation.POSSESSOR,
    "advmod": Relation.ADVERB,
    "npadvmod": Relation.TIME,
    "prt": Relation.PARTICLE,
    "prep": Relation.PREPOSITION,
    "pobj": Relation.COMPLEMENT,
    "pcomp": Relation.COMPLEMENT,
    "conj": Relation.CONJUNCT,
    "appos": Relation.APPOSITION,
    "attr": Relation.PREDICATE,
    "acomp": Relation.PREDICATE,
    "oprd": Relation.PREDICATE,
    "xcomp": Relation.INFINITIVE,
    "ccomp": Relation.CLAUSE,
    "advcl": Relation.CLAUSE,
    "csubj": Relation.CLAUSE,
    "acl": Relation.CLAUSE,
    "relcl": Relation.CLAUSE,
}
# Universal Dependencies.
_TRANSLATIONS = {
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "aux:pass": "auxpass",
    "obl:agent": "agent",
    "obl:tmod": "npadvmod",
    "obl:npmod": "npadvmod",
    "obl:unmarked": "npadvmod",
    "nmod:tmod": "npadvmod",
    "nmod:poss": "poss",
    "compound:prt": "prt",
    "acl:relcl": "relcl",
    "obl:arg": "obl:arg",
    "obl:mod": "obl:mod",
    "obj:agent": "agent",
    "cc:preconj": "preconj",
    "det:poss": "poss",
}


class TokenType(NamedTuple):
    """Made by `token_type`. It holds no position, so one object stands for every like occurrence."""

    form: str
    lemma: str
    pos: str
    tag: str
    label: str
    leaf: str  # the encoded word; empty if the token is dropped
    relation: Relation


class Parse(NamedTuple):
    """A parsed sentence, which starts at a character of its text. A root is its own head.

    `levels` comes with a constituency parse: a head takes its dependents of a lower level first.
    """

    start: int
    tokens: list[TokenType]
    heads: list[int]
    levels: list[int] | None = None

    def dependents(self, head: int) -> list[int]:
        return [place for place, own in enumerate(self.heads) if own == head != place]


@lru_cache(maxsize=1 << 17)
def token_type(form: str, lemma: str, pos: str, tag: str, label: str) -> TokenType:
    """`pos` is a Universal tag, `tag` a Penn one where there is one, and `label` the dependency label."""
    if label not in _TRANSLATIONS:
        label = label.partition(":")[0]
    label = _TRANSLATIONS.get(label, label)
    return TokenType(
        form, lemma.lower(), pos, tag, label, _leaf(form, lemma, pos), _RELATIONS.get(label, Relation.OTHER)
    )


def relabelled(old: TokenType, label: str) -> TokenType:
    """The same word in another relation."""
    return token_type(old.form, old.lemma, old.pos, old.tag, label)


@lru_cache(maxsize=1 << 16)
def _leaf(form: str, lemma: str, pos: str) -> str:
    """Function words, signs, addresses and small numbers in words are dropped. Figures and codes are always kept."""
    if _JOINED.search(lemma) and not _JOINED.search(form):  # a treebank's analysis into morphemes
        lemma = lemma.partition("+")[0].replace("=", "")
    if pos not in KEPT and _FIGURE_OR_CODE.fullmatch(form):
        lemma, pos = form, "PROPN" if pos != "NUM" and any(map(str.isalpha, form)) else "NUM"
    elif pos not in KEPT:
        return ""
    if not any(map(str.isalnum, lemma)) or _NOT_IN_A_WORD.search(lemma):
        return ""
    if not any(map(str.isalpha, lemma)):
        pos = "NUM"
    return encode((Word(_normal(lemma), _normal(form), pos),))


def _normal(text: str) -> str:
    if text.isascii() and text.isalpha():
        return text.lower()
    return unicodedata.normalize("NFC", "_".join(text.lower().split()))
