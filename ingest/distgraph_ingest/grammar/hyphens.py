"""Put back together the hyphenated words that spaCy's tokeniser splits, such as `e-mail` and `well-known`."""

from collections.abc import Sequence

from distgraph_ingest.grammar.tokens import KEPT, TokenType, token_type

_MODIFIERS = frozenset({"amod", "compound", "nmod", "acomp", "oprd"})


def rejoin(tokens: list[TokenType], heads: list[int], spaces: Sequence[int]) -> None:
    """Give each such word to the part nearest the root, and drop the other parts, in place."""
    runs: list[list[int]] = []
    for i in [i for i, token in enumerate(tokens[:-1]) if token.form == "-" and i]:
        if spaces[i - 1] or spaces[i]:
            continue
        if tokens[i - 1].form[-1].isalnum() and tokens[i + 1].form[0].isalnum():
            if runs and runs[-1][1] == i - 1:
                runs[-1][1] = i + 1
            else:
                runs.append([i - 1, i + 1])
    for start, end in runs:
        parts = range(start, end + 1)
        top = min(reversed(parts), key=lambda i: _depth(i, heads))
        word = _whole([tokens[i] for i in parts], tokens[top])
        for i, head in enumerate(heads):
            if i != top and start <= head <= end:
                heads[i] = top
        for i in parts:
            if i != top:
                tokens[i], heads[i] = token_type("-", "-", "PUNCT", "HYPH", "punct"), top
        tokens[top] = word


def _whole(parts: list[TokenType], top: TokenType) -> TokenType:
    """A plural or a verb loses its ending, as in `t-shirts` and `re-elected`, but not `well-known`."""
    form = "-".join(part.form for part in parts[::2])
    last = parts[-1]
    pos = top.pos if top.pos in KEPT else last.pos
    if top.label in _MODIFIERS and pos not in ("NOUN", "PROPN") and (pos != "NUM" or top.label == "amod"):
        return token_type(form, form, "ADJ", "JJ", top.label)
    if pos == "ADP":
        return token_type(form, form, "NOUN", "NN", top.label)
    inflected = last.pos == pos and (pos == "VERB" or top.label not in _MODIFIERS)
    lemma = form.removesuffix(last.form) + last.lemma if inflected else form
    return token_type(form, lemma, pos, top.tag, top.label)


def _depth(index: int, heads: list[int]) -> int:
    depth = 0
    while heads[index] != index:
        index = heads[index]
        depth += 1
    return depth
