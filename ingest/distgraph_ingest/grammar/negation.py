"""Mark what a sentence denies. However it is put, the mark joins the word that is negated, before anything else does.

"Cows don't eat meat", "Cows eat no meat" and "No cows eat meat" all give `(cow ((not eat) meat))`.
"""

from collections.abc import Iterator

from distgraph_ingest.grammar.languages import NEGATORS, Language
from distgraph_ingest.grammar.tokens import Parse, TokenType
from distgraph_ingest.tree import SYMBOL_SEPARATOR, Join, Relation, Tree, Word, encode

_MARKING = encode((Join(Relation.NEGATION, head_is_right=True),))
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "dative"})
_SAID = (Relation.PREDICATE, Relation.PREPOSITION)


def cues(language: Language) -> frozenset[str]:
    """The words that may negate something."""
    return language.never | language.denials | language.nothings | {language.without}


def negated_words(tree: Tree) -> list[str]:
    """Those that a mark has joined. In brackets that were typed, that is any word straight after a negator."""
    return [
        word.text
        for mark, word, join in zip(tree, tree[1:], tree[2:], strict=False)
        if isinstance(mark, Word) and isinstance(word, Word) and isinstance(join, Join)
        if mark.text in NEGATORS and join.relation in (Relation.NEGATION, Relation.NONE)
    ]


def negate(parse: Parse, language: Language, places: list[int]) -> None:
    """Change a sentence in place, given where its `cues` are."""
    tokens, marks = parse.tokens, {}
    for place in places:
        cue = tokens[place].lemma
        if cue == language.without:
            negated = [each for each in parse.dependents(place) if tokens[each].pos == "VERB"]
            negated += [parse.heads[place]] if tokens[place].label == "mark" else []
        elif _negates(parse, place, language):
            negated = _negated(parse, place, cue, language)
            tokens[place] = tokens[place]._replace(leaf="")
        else:
            continue
        for word in _with_alternatives(parse, negated, language):
            if cue in language.never:
                marks[word] = Word(cue, cue, "ADV")
            marks.setdefault(word, Word(language.negator, language.negator, "PART"))
    for word, mark in marks.items():
        if leaf := tokens[word].leaf:
            tokens[word] = tokens[word]._replace(
                leaf=SYMBOL_SEPARATOR.join((encode((mark,)), leaf, _MARKING))
            )


def _negates(parse: Parse, place: int, language: Language) -> bool:
    """Not the answer "No", the noun in "un pas", "not only", "nothing but" or "whether or not"."""
    token, head = parse.tokens[place], parse.heads[place]
    if token.pos in ("INTJ", "PROPN", "X") or head == place:
        return False
    if token.lemma in language.nothings and token.label == "neg" and parse.tokens[head].pos == "VERB":
        return place + 1 < len(parse.tokens) and parse.tokens[place + 1].pos in (
            "ADV",
            "ADJ",
        )  # not "no let's go"
    if token.lemma in language.denials:
        later = parse.tokens[place + 1 : None if token.lemma == "ne" else place + 2]  # "ne boit que"
        is_limited = any(other.lemma in language.limiters and other.pos == "ADV" for other in later)
        is_alternative = place > 0 and parse.tokens[place - 1].lemma in language.alternatives
        return token.pos != "NOUN" and not (is_limited or is_alternative)
    return not any(other.lemma in ("but", "except") for other in parse.tokens[place + 1 : place + 2])


def _negated(parse: Parse, place: int, cue: str, language: Language) -> list[int]:
    """The word that a cue denies. "No" before a subject or an object denies the verb."""
    tokens, heads = parse.tokens, parse.heads
    word = heads[place]
    if tokens[place].label == "cc":  # "nor" hangs on either conjunct, and denies the second
        later = [each for each in parse.dependents(word) if each > place and tokens[each].label == "conj"]
        word = later[0] if later and word < place else word
        if tokens[word].pos not in ("VERB", "AUX"):
            return []
    elif tokens[place].label not in _ARGUMENTS and (
        cue in language.nothings or tokens[place].label == "preconj"
    ):
        if tokens[word].pos == "ADV":  # "no longer"
            tokens[word] = tokens[word]._replace(leaf="")
            word = heads[word]
        elif tokens[word].label in _ARGUMENTS or tokens[word].label == "agent":
            word = heads[word]
    elif tokens[word].lemma == "one" and tokens[heads[word]].label in _ARGUMENTS:  # "not one cow"
        word = heads[heads[word]]
    elif tokens[word].pos in ("NOUN", "PROPN") and word < place:  # "bread, not cheese"
        after = range(place + 1, len(tokens))
        return [
            at for at in after if tokens[at].pos == tokens[word].pos and heads[at] in (word, heads[word])
        ][:1]
    elif tokens[word].pos == "ADV" and tokens[heads[word]].pos in ("VERB", "AUX") and word < heads[word]:
        word = heads[word]  # "did not always eat"
    if tokens[word].pos == "AUX":  # a copula is dropped, so what it says is denied
        said = [each for each in parse.dependents(word) if tokens[each].relation in _SAID and each != place]
        return sorted(said, key=lambda each: (tokens[each].relation != Relation.PREDICATE, each < word))[:1]
    return [word]


def _with_alternatives(parse: Parse, words: list[int], language: Language) -> Iterator[int]:
    """ "Does not eat or drink" denies both."""
    for word in words:
        yield word
        for other in parse.dependents(word):
            is_conjunct = other > word and parse.tokens[other].label == "conj"
            if is_conjunct and _is_alternative(parse, word, other, language):
                yield from _with_alternatives(parse, [other], language)


def _is_alternative(parse: Parse, word: int, other: int, language: Language) -> bool:
    between: list[TokenType] = [
        parse.tokens[each]
        for each in (*parse.dependents(word), *parse.dependents(other))
        if word < each < other
    ]
    has_subject = any(token.label in ("nsubj", "nsubjpass") for token in between)
    return not has_subject and any(token.lemma in language.alternatives for token in between)
