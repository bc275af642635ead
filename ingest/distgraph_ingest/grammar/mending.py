"""Mend English words that only their neighbours can explain."""

from distgraph_ingest.grammar.tokens import Parse, relabelled, token_type

LEMMAS = frozenset({"of", "lie"})


def mend(parse: Parse, place: int) -> None:
    """Change a sentence in place, given where it has one of the `LEMMAS`."""
    token = parse.tokens[place]
    if token.lemma == "of":
        _raise_the_whole(parse, place)
    elif token.form.lower() == "lay" and any(
        parse.tokens[at].label == "dobj" for at in parse.dependents(place)
    ):
        parse.tokens[place] = token_type(token.form, "lay", token.pos, token.tag, token.label)


def _raise_the_whole(parse: Parse, of: int) -> None:
    """In "some of the cows", the cows take the role of "some", which becomes their determiner."""
    tokens, heads = parse.tokens, parse.heads
    part = heads[of]
    if part != of - 1 or tokens[part].leaf or tokens[part].pos not in ("PRON", "DET", "NUM"):
        return
    if wholes := [at for at in parse.dependents(of) if tokens[at].label == "pobj"]:
        whole = wholes[0]
        heads[whole] = whole if heads[part] == part else heads[part]
        heads[part] = heads[of] = whole
        tokens[whole] = relabelled(tokens[whole], tokens[part].label)
        tokens[part], tokens[of] = relabelled(tokens[part], "det"), tokens[of]._replace(leaf="")
