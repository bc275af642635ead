"""Put a noun in the place of an English pronoun, where the text leaves little doubt. Any other pronoun is dropped.

There is little doubt if just one thing that the pronoun could stand for is named before it, in its sentence or the one
before; or if a possessive fits the subject of its own clause. A pronoun counts as naming what it stands for, so a
chain can run through a paragraph.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from distgraph_ingest.grammar.people import sex_of
from distgraph_ingest.grammar.tokens import Parse, TokenType
from distgraph_ingest.tree import Join, Relation, Tree, Word, decode, encode

# Each pronoun's kind, named by the form that it has as a subject.
PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their"), "they"),
    **dict.fromkeys(("i", "me", "my"), "i"),
}

_SUBJECTS = ("nsubj", "nsubjpass")
_IN_A_NAME = ("compound", "amod", "nmod", "appos", "attr", "oprd", "npadvmod")  # these name nothing more
_VAGUE = {"this": "it", "that": "it", "something": "it", "these": "they", "those": "they", "some": "they"}
_WEATHER = frozenset(
    {"rain", "snow", "seem", "appear", "happen", "matter", "turn", "depend", "take", "make", "get"}
)
_PERSON, _ANYTHING = frozenset({"he", "she"}), frozenset({"he", "she", "it"})


class _Mention(NamedTuple):
    """Something that a pronoun of any of the `kinds` could stand for. `leaf` is empty if it has no name."""

    place: int
    leaf: str
    kinds: frozenset[str]
    is_sure: bool = True  # of its kind, as an unknown name is not


def resolve(parses: Sequence[Parse], places: Sequence[list[int]], speaker: str) -> None:
    """Change the sentences of a paragraph in place, given where each has its `PRONOUNS`."""
    before: list[_Mention] = []
    is_quoted = False
    for parse, own, later in zip(parses, places, [*places[1:], []], strict=True):
        mentions = _nouns(parse) if own or later else []
        for place in own:
            token = parse.tokens[place]
            kind = PRONOUNS[token.lemma]
            if token.pos != "PRON":
                continue
            if kind == "i":
                if (
                    speaker
                    and is_quoted == _flips_quotes(parse.tokens[:place])
                    and not _is_numeral(parse, place)
                ):
                    parse.tokens[place] = token._replace(leaf=_standing_in(_name(speaker), token.form))
            elif not _is_empty(parse, place, kind):
                earlier = [mention for mention in mentions if mention.place < place]
                leaf = _antecedent(parse, place, kind, earlier, before)
                parse.tokens[place] = token._replace(leaf=leaf and _standing_in(leaf, token.form))
                # What it stood for is now known to be of this kind.
                mentions = [_settled(mention, leaf, kind) for mention in mentions]
                before = [_settled(mention, leaf, kind) for mention in before]
                mentions.append(_Mention(place, leaf, frozenset({kind})))
        before = mentions
        is_quoted ^= bool(speaker) and _flips_quotes(parse.tokens)


def _antecedent(parse: Parse, place: int, kind: str, earlier: list[_Mention], before: list[_Mention]) -> str:
    """The leaf of what a pronoun stands for, or nothing."""
    label, subject = parse.tokens[place].label, _subject(parse, place)
    own = next((mention for mention in earlier if mention.place == subject and kind in mention.kinds), None)
    if own and label == "poss" and own.is_sure:
        return own.leaf
    fitting = [mention for mention in (*before, *earlier) if kind in mention.kinds]
    if own and label in ("dobj", "dative", "pobj"):  # that would be "himself"
        fitting = [mention for mention in fitting if mention.leaf != own.leaf]
    if len({_word(mention.leaf) for mention in fitting}) != 1:
        return ""
    return fitting[-1].leaf if kind != "it" or fitting[-1].is_sure else ""


def _nouns(parse: Parse) -> list[_Mention]:
    mentions = []
    for place, token in enumerate(parse.tokens):
        if token.pos in ("NOUN", "PROPN") and token.label not in _IN_A_NAME:
            mentions.append(_noun(parse, place))
            if token.label == "conj":  # "Ann and Bob" are a "they" with no one name
                mentions.append(_Mention(place, "", frozenset({"they"})))
        elif token.pos == "PRON" and (kind := _VAGUE.get(token.lemma)) and token.tag != "WDT":
            mentions.append(_Mention(place, "", frozenset({kind})))
    return mentions


def _noun(parse: Parse, place: int) -> _Mention:
    token = parse.tokens[place]
    if token.tag in ("NNS", "NNPS"):
        return _Mention(place, token.leaf, frozenset({"they"}))
    names = [token]
    if token.pos == "PROPN":  # "Mrs Mary Smith" is told by her first words
        names += [
            parse.tokens[at] for at in range(max(place - 3, 0), place) if parse.heads[at] in (place, at + 1)
        ]
    sexes = [sex for name in names[::-1] if (sex := sex_of(name.lemma.lower().rstrip(".")))]
    if sexes:
        return _Mention(place, token.leaf, frozenset(sex for sex in sexes if sex != "either") or _PERSON)
    if token.pos == "PROPN":
        is_a_place = token.label == "pobj" and parse.tokens[parse.heads[place]].lemma in (
            "in",
            "at",
            "on",
            "into",
        )
        is_a_thing = is_a_place or any(name.label == "det" for name in names)
        return _Mention(place, token.leaf, frozenset({"it"}) if is_a_thing else _ANYTHING, is_a_thing)
    return _Mention(place, token.leaf, frozenset({"it"}))


def _subject(parse: Parse, place: int) -> int | None:
    """That of the nearest clause above a word."""
    while (head := parse.heads[place]) != place:
        for other in parse.dependents(head):
            if parse.tokens[other].label in _SUBJECTS:
                return None if other == place else other
        place = head
    return None


def _is_empty(parse: Parse, place: int, kind: str) -> bool:
    """Whether an "it" may stand for nothing, or for a whole clause: "it rains", "it is hard to say", "do it"."""
    token, verb = parse.tokens[place], parse.tokens[head := parse.heads[place]]
    if kind != "it" or token.label == "poss":
        return False
    has_clause = any(parse.tokens[each].label in ("ccomp", "xcomp") for each in parse.dependents(head))
    if token.label in _SUBJECTS:
        return has_clause or verb.lemma in _WEATHER or verb.pos == "AUX" or verb.label == "ccomp"
    return has_clause or verb.lemma in ("do", "make", "get", "know", "say", "believe", "mean", "like")


def _settled(mention: _Mention, leaf: str, kind: str) -> _Mention:
    return (
        mention._replace(kinds=frozenset({kind}), is_sure=True) if leaf and mention.leaf == leaf else mention
    )


def _flips_quotes(tokens: Sequence[TokenType]) -> bool:
    return sum(token.form == '"' or (token.form == "'" and token.tag != "POS") for token in tokens) % 2 == 1


def _is_numeral(parse: Parse, place: int) -> bool:
    """The "I" of "World War I" and "Type I"."""
    before = parse.tokens[place - 1]
    is_name = place > 0 and before.pos in ("NOUN", "PROPN") and before.form.istitle()
    return (
        parse.tokens[place].form == "I" and is_name and not before.form.endswith(("day", "night", "morrow"))
    )


def _word(leaf: str) -> str:
    return decode(leaf)[0][0] if leaf else ""


@lru_cache(maxsize=1 << 12)
def _standing_in(leaf: str, pronoun: str) -> str:
    return encode(
        tuple(
            each._replace(pronoun=pronoun.lower()) if isinstance(each, Word) else each
            for each in decode(leaf)
        )
    )


@lru_cache(maxsize=1 << 8)
def _name(speaker: str) -> str:
    """ "Ann Lee" is the compound that prose would give."""
    parts: list[Tree] = [(Word(part, part, "PROPN"),) for part in speaker.split()]
    return encode(reduce(lambda right, left: (*left, *right, Join(Relation.COMPOUND, True)), parts[::-1]))
