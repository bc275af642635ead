"""Find the clause in a plain generic sentence.

The English models know few sentences without articles, and take "Dogs chase cats." for one compound noun. But a plural
seldom stands inside a compound. So where a sentence has no clause, and two of its words agree as a subject and a verb
would, it is parsed again with articles, and with a verb that can be no noun: "The dogs destroy the cats."
"""

from typing import NamedTuple

from distgraph_ingest.grammar.lemmatiser import Lemmatiser
from distgraph_ingest.grammar.tokens import Parse, TokenType, token_type

_LONGEST = 16  # tokens
# For each form of a verb: one that takes an object, and one that takes none.
_STAND_INS = {"plural": ("destroy", "exist"), "singular": ("destroys", "exists"), "past": ("destroyed", "")}
# The plurals that do stand inside compounds: "sales report".
_IN_COMPOUNDS = """arms arts awards benefits claims communications customs drugs earnings games goods jobs
    materials news operations options parks parts records resources rights sales savings securities services settings
    skills sports standards systems weapons works"""
_NO_SUBJECTS = frozenset(_IN_COMPOUNDS.split())


class Rewording(NamedTuple):
    """Other words for a sentence. Its own verb has a `form` and a `lemma`, and belongs at `place`."""

    words: list[str]
    place: int
    form: str
    lemma: str

    def restored(self, parse: Parse) -> Parse | None:
        """The parse of these words with the verb put back, if that now has a subject."""
        if self.place not in _verbs_with_subjects(parse):
            return None
        verb = parse.tokens[self.place]
        parse.tokens[self.place] = token_type(self.form, self.lemma, "VERB", verb.tag, verb.label)
        return parse


def rewording(parse: Parse, lemmatiser: Lemmatiser) -> Rewording | None:
    """For the first word that could be the verb. None if the sentence has a clause, or is likely a noun phrase."""
    tokens = parse.tokens
    if not 2 <= len(tokens) <= _LONGEST or _has_a_clause(parse, lemmatiser):
        return None
    has_a_stop = tokens[-1].form in (".", "!")
    words = [token.form for token in tokens[: len(tokens) - has_a_stop]]
    opening = ["The", words[0].lower()] if _is_bare(tokens[0], lemmatiser) else words[:1]
    for at in range(1, len(words)):
        has_adverb = at > 1 and tokens[at - 1].pos == "ADV"
        if not (form := _agreement(tokens[at - 1 - has_adverb], words[at], lemmatiser)):
            continue
        rest = tokens[at + 1 : len(words)]
        is_bare = bool(rest) and _is_bare(rest[0], lemmatiser)
        has_object = is_bare or (bool(rest) and rest[0].pos in ("DET", "PRON", "NUM"))
        # "Kitchen rules" and "Books on art" are headings. "Oven baked bread" is left to the parser.
        is_sure = (has_object and not (form == "past" and is_bare)) or (form == "plural" and has_a_stop)
        if not has_a_stop and (not is_sure or tokens[at].pos == "ADP"):
            continue
        if not (is_sure or form == "past" or at == 1):
            continue
        verb = _STAND_INS[form][not has_object] if is_sure else words[at]
        lemma = words[at] if form == "plural" else lemmatiser.lemmas(words[at], "VERB")[0]
        before = [*opening, *words[1:at]]
        return Rewording(
            [*before, verb, *["the"] * is_bare, *words[at + 1 :], "."], len(before), words[at], lemma
        )
    return None


def _verbs_with_subjects(parse: Parse) -> list[int]:
    tokens, heads = parse.tokens, parse.heads
    subjects = [at for at, token in enumerate(tokens) if "subj" in token.label or token.label == "expl"]
    verbs = [heads[at] for at in subjects]
    return [at for at in verbs if tokens[at].pos in ("VERB", "AUX") and tokens[at].label != "compound"]


def _has_a_clause(parse: Parse, lemmatiser: Lemmatiser) -> bool:
    """Not if its verb is a last word in -s and a plural stands before it: in "Dogs chase cats", nothing "cats"."""
    verbs, tokens = _verbs_with_subjects(parse), parse.tokens
    # One that is joined to a noun does not count: "Dogs chase cats because cats run."
    verbs = [
        at
        for at in verbs
        if tokens[at].label not in ("conj", "advcl") or tokens[parse.heads[at]].pos != "NOUN"
    ]
    if len(verbs) != 1 or verbs[0] < max(2, len(tokens) - 2) or tokens[verbs[0]].tag != "VBZ":
        return bool(verbs)
    before = tokens[verbs[0] - 2 : verbs[0]]
    return not any(_is_noun(token, lemmatiser) and lemmatiser.is_plural(token.form) for token in before)


def _agreement(subject: TokenType, verb: str, lemmatiser: Lemmatiser) -> str | None:
    """The verb's form, if two words could be a subject and its verb."""
    if not verb.islower() or not _is_noun(subject, lemmatiser) or subject.form.lower() in _NO_SUBJECTS:
        return None
    form = lemmatiser.verb_form(verb)
    return form if form == "past" or (form == "plural") == lemmatiser.is_plural(subject.form) else None


def _is_noun(token: TokenType, lemmatiser: Lemmatiser) -> bool:
    return token.pos in ("NOUN", "PROPN") or (token.pos in ("VERB", "ADJ") and lemmatiser.is_noun(token.form))


def _is_bare(token: TokenType, lemmatiser: Lemmatiser) -> bool:
    """Whether it opens a noun phrase with no article."""
    return token.pos == "ADJ" or _is_noun(token, lemmatiser)
