"""Reshape the TIGER scheme, which spaCy's German pipelines use, into the one that our trees follow."""

from distgraph_ingest.grammar.tokens import Parse, relabelled

_LABELS = {
    "sb": "nsubj",
    "oa": "dobj",
    "da": "dative",
    "sbp": "agent",
    "pd": "attr",
    "svp": "prt",
    "ng": "neg",
    "cj": "conj",
    "cd": "cc",
    "rc": "relcl",
    "app": "appos",
    "pnc": "compound",
    "ag": "poss",
    "oc": "ccomp",
}
# For the labels that cover several of ours: by the word's part of speech.
_ADJUNCTS = {"ADP": "prep", "NOUN": "npadvmod", "ADV": "advmod", "ADJ": "advmod", "VERB": "advcl"}
_IN_A_NOUN_PHRASE = {"ADJ": "amod", "NOUN": "compound", "PROPN": "compound", "DET": "det", "NUM": "nummod"}


def reshape_tiger(parse: Parse) -> None:
    """Change a sentence's heads and labels in place."""
    tokens, heads = parse.tokens, parse.heads
    for place, token in enumerate(tokens):
        above = tokens[heads[place]]
        label = _LABELS.get(token.label, token.label)
        if token.label in ("mo", "mnr", "op", "pg", "cvc"):
            label = _ADJUNCTS.get(token.pos, label)
        elif token.label == "nk" and above.pos == "ADP" and token.pos in ("NOUN", "PROPN", "PRON", "NUM"):
            label = "pobj"
        elif token.label == "nk":
            label = _IN_A_NOUN_PHRASE.get(token.pos, label)
        elif (
            token.label == "cj" and above.pos == "CCONJ"
        ):  # it hangs on "und", and that on the conjunct before
            heads[place] = heads[heads[place]]
        tokens[place] = relabelled(token, label)
    for place, token in enumerate(tokens):
        if token.label == "ccomp" and token.pos in ("VERB", "AUX"):
            while _is_under_an_auxiliary(parse, place):
                _promote(parse, place)
    passives = {
        heads[at] for at, token in enumerate(tokens) if (token.lemma, token.label) == ("werden", "aux")
    }
    for place, token in enumerate(tokens):
        if token.label == "nsubj" and heads[place] in passives and tokens[heads[place]].tag == "VVPP":
            tokens[place] = relabelled(token, "nsubjpass")


def _is_under_an_auxiliary(parse: Parse, verb: int) -> bool:
    """A clause with a subject of its own is a complement, as in "es ist klar, dass er kommt"."""
    tokens, above = parse.tokens, parse.heads[verb]
    if above == verb or tokens[above].pos != "AUX" or tokens[verb].label != "ccomp":
        return False
    return not (
        tokens[verb].tag.endswith("FIN")
        and any(tokens[each].label == "nsubj" for each in parse.dependents(verb))
    )


def _promote(parse: Parse, verb: int) -> None:
    """A verb takes the place of its auxiliary, and so its subject."""
    tokens, heads = parse.tokens, parse.heads
    auxiliary = heads[verb]
    heads[verb] = verb if heads[auxiliary] == auxiliary else heads[auxiliary]
    tokens[verb] = relabelled(tokens[verb], tokens[auxiliary].label)
    for other in (*parse.dependents(auxiliary), auxiliary):
        if other != verb:
            heads[other] = verb
    tokens[auxiliary] = relabelled(tokens[auxiliary], "aux")
