"""Read the GUM treebank: its paragraphs, and what its annotators say of lemmas, links, negation and coreference."""

import lzma
import re
from collections import defaultdict
from typing import NamedTuple

import conllu

NOMINAL = ("NOUN", "PROPN")
CONTENT = (*NOMINAL, "VERB", "ADJ", "ADV")

_SLOTS = {
    "nsubj": "subject",
    "nsubj:xsubj": "subject",
    "obl:agent": "subject",
    "obj": "object",
    "nsubj:pass": "object",
}
_NOTHINGS = ("no", "neither", "nobody", "none", "nothing", "nowhere")


class Token(NamedTuple):
    """`head` and the heads in `links` are places in the paragraph."""

    form: str
    lemma: str
    pos: str
    label: str
    head: int
    links: list[tuple[str, int]]
    entities: set[str]  # those of the mentions that it is the head of


class Paragraph(NamedTuple):
    document: int
    text: str
    tokens: list[Token]


def paragraphs(path):
    document, texts, tokens = 0, [], []
    with lzma.open(path, "rt", encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file, field_parsers={"misc": lambda row, at: row[at]}):
            if texts and any(key.startswith(("newpar", "newdoc")) for key in sentence.metadata):
                yield Paragraph(document, " ".join(texts), tokens)
                texts, tokens = [], []
            document += "newdoc id" in sentence.metadata
            texts.append(sentence.metadata["text"])
            tokens += _tokens([row for row in sentence if isinstance(row["id"], int)], len(tokens))
    yield Paragraph(document, " ".join(texts), tokens)


def _tokens(rows, offset):
    tokens = [
        Token(
            row["form"].lower().replace("’", "'"),
            row["lemma"].lower(),
            row["upos"],
            row["deprel"],
            offset + (row["head"] or row["id"]) - 1,
            [
                (label, offset + head - 1)
                for label, head in row["deps"] or ()
                if isinstance(head, int) and head
            ],
            set(),
        )
        for row in rows
    ]
    opened = defaultdict(list)
    for at, row in enumerate(rows):
        found = re.search(r"(?:^|\|)Entity=([^|]*)", row["misc"])
        for start, is_whole, end in re.findall(r"\((\d+)[^()]*(\))?|(\d+)\)", found[1] if found else ""):
            opened[start].append(at)
            if (is_whole or end) and opened[start or end]:
                span = range(opened[start or end].pop(), at + 1)
                tops = [
                    i for i in span if tokens[i].head - offset not in span or tokens[i].head - offset == i
                ]
                for i in span:  # any word of a name will do
                    if i in tops or (tokens[i].label == "flat" and tokens[i].head - offset in tops):
                        tokens[i].entities.add(start or end)
    return tokens


def links(tokens):
    """Each verb's nouns, as (verb, slot, noun). A passive counts as its active would."""
    return {
        (head, _SLOTS[label], at)
        for at, token in enumerate(tokens)
        for label, head in token.links
        if label in _SLOTS and token.pos in NOMINAL and tokens[head].pos == "VERB"
    }


def negated(tokens):
    """The content words that are denied. A "no" in a subject or an object denies its predicate."""
    found = set()
    for at, token in enumerate(tokens):
        following = tokens[at + 1].lemma if at + 1 < len(tokens) else ""
        if (
            token.lemma in ("not", "never") and token.label == "advmod" and following not in ("only", "just")
        ) or (token.lemma == "without" and token.label == "mark"):
            found.add(token.head)
        elif token.lemma in _NOTHINGS and token.pos != "INTJ":
            word = at if token.pos == "PRON" else token.head
            is_argument = tokens[word].label.startswith(("nsubj", "obj", "iobj", "advmod"))
            found.add(tokens[word].head if is_argument and tokens[tokens[word].head].lemma != "be" else word)
    return {at for at in found if tokens[at].pos in CONTENT}
