"""Read CoNLL-U, in any language. The lemmas, parts of speech and dependencies are the file's own."""

import re
from collections.abc import Iterable

from distgraph_ingest.errors import InputError, excerpt
from distgraph_ingest.grammar.dependencies import check_length
from distgraph_ingest.grammar.hyphens import rejoin
from distgraph_ingest.grammar.languages import language_of
from distgraph_ingest.grammar.sentences import Voice, encoded_trees
from distgraph_ingest.grammar.tokens import Parse, TokenType, token_type
from distgraph_ingest.grammar.universal import reshape

_UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SPACE SYM VERB X".split()  # noqa: SIM905
)
_TEXT = re.compile(r"^#\s*text\s*=(.*)", re.MULTILINE)
_FORM = re.compile(r"^\d+\t([^\t\n]+)", re.MULTILINE)
_RANGE = re.compile(r"(\d+)-(\d+)")
_EMPTY_NODE = re.compile(r"\d+\.\d+")


def conllu_language(blocks: Iterable[str]) -> str:
    """The code of the language of some sentences, or "" if it is none that we know."""
    return language_of(form for block in blocks for form in _FORM.findall(block))


def read_conllu(block: str, voice: Voice) -> list[tuple[str, str]]:
    """The text and encoded tree of one sentence."""
    lines = block.split("\n")
    rows = [line.split("\t") for line in lines if line[0] != "#"]
    if not rows:
        return []
    words = [row for row in rows if row[0].isdecimal()]
    try:
        ids, forms, lemmas, pos, tags, _, parents, labels, _, notes = zip(*words, strict=True)
        heads = [parent - 1 if parent else index for index, parent in enumerate(map(int, parents))]
        sound = (
            list(map(int, ids)) == list(range(1, len(ids) + 1))
            and 0 <= min(heads) <= max(heads) < len(heads)
            and not any(map(str.__eq__, ids, parents))
            and _UNIVERSAL_TAGS.issuperset(pos)
            and all(forms)
        )
    except ValueError:
        sound = False
    if not sound or len(words) < len(rows):
        _check(lines, len(words))
    if "_" in lemmas or "" in lemmas:
        lemmas = tuple(
            form if lemma in ("_", "") else lemma for form, lemma in zip(forms, lemmas, strict=True)
        )
    tokens: list[TokenType] = list(map(token_type, forms, lemmas, pos, tags, labels))
    check_length(tokens)
    _check_rooted(heads)
    if "-" in forms:
        rejoin(tokens, heads, ["SpaceAfter=No" not in note for note in notes])
    reshape(parse := Parse(0, tokens, heads))
    (tree,) = encoded_trees([parse], voice)
    given = _TEXT.search(block)
    return [(" ".join((given[1] if given else _surface(rows)).split()), tree)]


def _surface(rows: list[list[str]]) -> str:
    """The sentence as it was written: a multi-word token such as `du` stands for its words."""
    text = []
    covered = 0
    for id, form, *_, note in rows:
        span = _RANGE.fullmatch(id)
        if span or (id.isdecimal() and int(id) > covered):
            text.append(form if "SpaceAfter=No" in note else form + " ")
        if span:
            covered = int(span[2])
    return "".join(text)


def _check_rooted(heads: list[int]) -> None:
    above = heads
    for _ in range(len(heads).bit_length()):  # each round doubles how far up `above` points
        above = list(map(above.__getitem__, above))
    if any(heads[top] != top for top in set(above)):
        raise InputError("the heads of the sentence form a cycle")


def _check(lines: list[str], count: int) -> None:
    """Raise for the first faulty line, if there is one. This is the slow way, for the rare sentence."""
    expected = 1
    for offset, line in enumerate(lines):
        if line[0] == "#":
            continue
        row = line.split("\t")
        fault = None
        if len(row) != 10:
            fault = f"CoNLL-U has 10 fields separated by tabs, and this line has {len(row)}"
        elif count and (_RANGE.fullmatch(row[0]) or _EMPTY_NODE.fullmatch(row[0])):
            continue
        elif row[0] != str(expected):
            fault = f'the ID is "{excerpt(row[0])}" where {expected} should be; a blank line ends a sentence'
        elif not row[1]:
            fault = "the FORM is empty"
        elif row[3] not in _UNIVERSAL_TAGS:
            fault = f'the UPOS "{excerpt(row[3])}" is not a Universal tag, which decides what words are kept'
        elif not row[6].isdecimal() or len(row[6]) > 9 or int(row[6]) > count or row[6] == row[0]:
            fault = f'the HEAD "{excerpt(row[6])}" is neither 0 nor another word of the sentence'
        if fault:
            error = InputError(fault)
            error.lines_in = offset
            raise error
        expected += 1
