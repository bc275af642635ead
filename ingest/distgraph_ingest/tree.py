"""Binary constituent trees, held flat in postfix order so that no depth of nesting needs recursion.

`(chef (slice bread))` is `chef slice bread JOIN JOIN`: a word pushes itself, a join merges the last two.
Tokenised text, which has no structure, is a run of words with no joins.
"""

from collections.abc import Callable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Relation(StrEnum):
    """What the dependent child of a constituent is to its head. Stores hold these values."""

    NONE = ""  # an unlabelled tree: there is no head either
    SUBJECT = "subject"  # *chef* slices; sliced *by the chef*
    OBJECT = "object"  # slices *bread*; *bread* was sliced
    RECIPIENT = "recipient"  # gives *the dog* a bone; gives a bone *to the dog*
    MODIFIER = "modifier"  # *fresh* bread
    COMPOUND = "compound"  # *bread* knife
    POSSESSOR = "possessor"  # the *chef's* knife
    ADVERB = "adverb"  # slices *thinly*
    TIME = "time"  # slices it *every morning*
    PARTICLE = "particle"  # gives *up*
    PREPOSITION = "preposition"  # slices *with a knife*: the dependent's own head says which preposition
    COMPLEMENT = "complement"  # with *a knife*
    CONJUNCT = "conjunct"  # bread *and butter*
    APPOSITION = "apposition"  # Ann, *the chef*
    PREDICATE = "predicate"  # the bread is *fresh*
    INFINITIVE = "infinitive"  # wants *to slice*: the dependent has no subject of its own
    CLAUSE = "clause"  # says *that she slices*
    SUBJECT_OF = "subject-of"  # the chef *who slices*; the *running* dog: the head is the dependent's subject
    OBJECT_OF = "object-of"  # the bread *that she slices*; *sliced* bread
    OTHER = "other"
    NEGATION = "negation"  # does *not* slice


class Word(NamedTuple):
    """A leaf. Only `text` names its node; `form` is how the text spelled it, and `pos` a Universal tag.

    If the text had a `pronoun` here, the rest is copied from the noun that it stood for.
    """

    text: str
    form: str = ""
    pos: str = ""
    pronoun: str = ""


class Join(NamedTuple):
    """A constituent of the two subtrees before it. Neither field is part of its node's identity."""

    relation: Relation = Relation.NONE
    head_is_right: bool = False


class MalformedTree(ValueError):
    """What was to be decoded is no encoded tree."""


Symbol = Word | Join
Tree = tuple[Symbol, ...]

# Both separators are white space to `str.split`, so no word with normalised white space can hold them.
SYMBOL_SEPARATOR = "\t"
FIELD_SEPARATOR = "\x1f"


def fold(tree: Tree, word: Callable[[Word], T], join: Callable[[T, T, Join], T]) -> list[T]:
    """Reduce a tree from its leaves up. There is one result, unless the text has no structure."""
    stack: list[T] = []
    for symbol in tree:
        if isinstance(symbol, Word):
            stack.append(word(symbol))
        else:
            right = stack.pop()
            stack[-1] = join(stack[-1], right, symbol)
    return stack


def words(tree: Tree) -> list[str]:
    """The leaves, from left to right."""
    return [symbol.text for symbol in tree if isinstance(symbol, Word)]


def tag_of(tree: Tree) -> str:
    """That of a word by itself, as in the query `bark/VERB`."""
    return tree[0].pos if len(tree) == 1 and isinstance(tree[0], Word) else ""


def bracketed(tree: Tree) -> str:
    """Write a tree as users type it, such as `(chef (slice bread))`."""
    return " ".join(fold(tree, lambda word: word.text, lambda left, right, _: f"({left} {right})"))


def tagged(tree: Tree) -> str:
    """The same, but a word by itself keeps its tag, as in `bark/VERB`."""
    return f"{bracketed(tree)}/{tag}" if (tag := tag_of(tree)) else bracketed(tree)


def encode(tree: Tree) -> str:
    """The one-line form that stores keep. A sentence that keeps no word has the empty tree.

    A word is its text, tag, form and pronoun; a join is an empty field, then its head's side and its relation. Fields
    after those are passed over. Any other change means a new format version.
    """
    return SYMBOL_SEPARATOR.join(map(_encode_symbol, tree))


def decode(line: str) -> Tree:
    """The inverse of `encode`."""
    return tuple(map(decode_symbol, line.split(SYMBOL_SEPARATOR))) if line else ()


@lru_cache(maxsize=1 << 16, typed=True)
def _encode_symbol(symbol: Symbol) -> str:
    if isinstance(symbol, Join):
        return f"{FIELD_SEPARATOR}{'>' if symbol.head_is_right else '<'}{symbol.relation}"
    form = "" if symbol.form == symbol.text else symbol.form
    return FIELD_SEPARATOR.join((symbol.text, symbol.pos, form, symbol.pronoun)).rstrip(FIELD_SEPARATOR)


def decode_symbol(code: str) -> Symbol:
    """Read one symbol of an encoded tree. A word's `form` comes back filled in."""
    text, second, form, pronoun, *_ = *code.split(FIELD_SEPARATOR), "", "", ""
    try:
        return (
            Word(text, form or text, second, pronoun)
            if text
            else Join(Relation(second[1:]), second[:1] == ">")
        )
    except ValueError as error:
        raise MalformedTree from error
