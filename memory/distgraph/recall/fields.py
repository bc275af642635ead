"""What the index keeps of one passage: a row of terms, each at a place that says what it is."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from distgraph.arrays.forest import TAGS, Names, read_forest
from distgraph.arrays.tables.links import SLOT, find_links
from distgraph.changes import Block
from distgraph.recall.terms import Token, capitalised, terms, tokens
from distgraph_ingest.document import Passage

# A place is a field, then an offset. Words that follow each other are STEP apart, and a word's lemma is next to it.
FIELD_BITS, STEP = 24, 2
LONGEST_NAME = 12  # terms

_MOST = 1 << 20  # terms in a field; a passage that was not written as one could have more
_NOUNS = (TAGS.index("NOUN"), TAGS.index("PROPN"))


class Field(IntEnum):
    TEXT = 0
    TITLE = 1  # and headings
    SPEAKER = 2
    LINK = 3  # pairs in the order of an active clause: a subject and its verb, or a verb and its object
    NAME = 4  # a run of capitalised words, as one term
    NOUNS = 5  # likewise, a run of nouns
    SUBJECT = 6  # what the passage is about, as one term
    TOPIC = 7  # what it is about less directly: the title or heading of a later passage


class Word(NamedTuple):
    """A word of a tree."""

    form: str
    lemma: str
    is_noun: bool


class Analysis(NamedTuple):
    """What a sentence's tree adds to its text."""

    words: list[Word]
    links: list[tuple[str, str]]


class Setting(NamedTuple):
    """What stands around a passage. Each of `subjects` is a title or a heading, and whether this passage opens it."""

    titles: Sequence[str]
    subjects: Sequence[tuple[str, bool]]
    speaker: str


class Row:
    """Terms at their places."""

    def __init__(self) -> None:
        self.places: list[int] = []
        self.terms: list[str] = []
        self._next = [field << FIELD_BITS for field in Field]

    def extend(self, field: Field, run: Sequence[str], lemmas: Iterable[tuple[int, str]] = ()) -> None:
        """Add terms that follow each other, and the lemmas of some of them. A gap is left after the last."""
        start = self._next[field]
        if (end := start + STEP * len(run)) - (field << FIELD_BITS) < STEP * _MOST:
            self.places += range(start, end, STEP)
            self.terms += run
            self._next[field] = end + STEP
            for at, lemma in lemmas:
                self.places.append(start + STEP * at + 1)
                self.terms.append(lemma)


def analyses(passages: Sequence[Passage]) -> Iterator[Analysis]:
    """One for each sentence."""
    size = sum(passage.size for passage in passages)
    lemmas, forms = Names(), Names()
    forest = read_forest(
        [Block([0] * size, [0] * size, "\n".join([each.trees for each in passages]))], lemmas, forms
    )
    is_word = forest.codes >= 0
    bounds = np.concatenate(([0], is_word.cumsum()))[forest.starts]
    kinds = zip(
        map(forms.texts.__getitem__, forest.forms[is_word].tolist()),
        map(lemmas.texts.__getitem__, forest.codes[is_word].tolist()),
        np.isin(forest.tags[is_word], _NOUNS).tolist(),
        strict=True,
    )
    words = list(map(_word, kinds))
    links: list[list[tuple[str, str]]] = [[] for _ in range(size)]
    if words:
        heads, slots, fillers = find_links(forest, lemmas)
        for slot, firsts, seconds in (("subject", fillers, heads), ("object", heads, fillers)):
            own = slots == SLOT[slot]
            sentences = bounds.searchsorted(heads[own], "right") - 1
            for at, first, second in zip(
                sentences.tolist(), firsts[own].tolist(), seconds[own].tolist(), strict=True
            ):
                links[at].append((words[first].lemma, words[second].lemma))
    return (
        Analysis(words[start:end], own)
        for (start, end), own in zip(pairwise(bounds.tolist()), links, strict=True)
    )


def row_of(passage: Passage, sentences: Iterable[Analysis], setting: Setting) -> Row:
    row, names, nouns = Row(), list[str](), list[str]()
    subjects = {name: opens for text, opens in setting.subjects if (name := _as_a_name(text))}
    for number, ((_, text, _), (words, links)) in enumerate(zip(passage.sentences(), sentences, strict=True)):
        found = tokens(text)
        kept = [each for each in found if each.term]
        run, parsed = [each.term for each in kept], {word.form: word for word in words}
        lemmas = [
            (at, word.lemma)
            for at, each in enumerate(kept)
            if (word := parsed.get(each.lower)) and word.lemma and word.lemma != each.term
        ]
        row.extend(Field.TEXT, run, lemmas)
        # A tree may have words that the text does not show: a pronoun's noun, or those of text with no spaces.
        for form in sorted(parsed.keys() - {each.lower for each in found}):
            if form.isalnum() and parsed[form].lemma:
                row.extend(Field.TEXT, [parsed[form].lemma])
        for link in filter(all, links):
            row.extend(Field.LINK, link)
        spans, noun_spans = capitalised(found), _noun_runs(found, parsed)
        # Any word has a capital at the start of a sentence.
        names += [_joined(run, span) for span in spans if span != (0, 1) or not found[0].term]
        nouns += [_joined(run, span) for span in noun_spans]
        opening = next((span for span in (*spans[:1], *noun_spans[:1]) if span[0] == 0), None)
        if not number and opening and not setting.speaker:
            is_first = not subjects and passage.position == 1
            for name in (_joined(run, opening), *[f"{run[0]} {run[opening[1] - 1]}"] * (opening[1] > 2)):
                subjects.setdefault(
                    name, is_first or (passage.position == 1 and " " in name and opening in spans)
                )  # "Ann Marie Lee" is also "Ann Lee"
    for title in setting.titles:
        row.extend(Field.TITLE, _terms_of(title))
    row.extend(Field.SPEAKER, _terms_of(setting.speaker))
    row.extend(Field.NAME, list(dict.fromkeys(names)))
    row.extend(Field.NOUNS, [each for each in dict.fromkeys(nouns) if each not in names])
    row.extend(Field.SUBJECT, [name for name, opens in subjects.items() if opens])
    row.extend(Field.TOPIC, [name for name, opens in subjects.items() if not opens])
    return row


@lru_cache(maxsize=1 << 17)
def _word(kind: tuple[str, str, bool]) -> Word:
    """Its lemma is a term. Of a hyphenated word that is the last."""
    form, lemma, is_noun = kind
    return Word(form, "".join(terms(lemma)[-1:]), is_noun)


@lru_cache(maxsize=1 << 8)
def _terms_of(title: str) -> list[str]:
    return terms(title)


def _as_a_name(title: str) -> str:
    """What follows in brackets only tells it from others of that name."""
    found = _terms_of(title.partition(" (")[0])
    return " ".join(found) if len(found) <= LONGEST_NAME else ""


def _joined(run: list[str], span: tuple[int, int]) -> str:
    return " ".join(run[span[0] : min(span[1], span[0] + LONGEST_NAME)])


def _noun_runs(found: list[Token], parsed: dict[str, Word]) -> list[tuple[int, int]]:
    """As `capitalised` gives its runs."""
    runs, start, place = [], -1, 0
    for _, lower, term, _ in found:
        if term and (word := parsed.get(lower)) and word.is_noun:
            start = place if start < 0 else start
        elif start >= 0:
            runs.append((start, place))
            start = -1
        place += bool(term)
    return [*runs, (start, place)] if start >= 0 else runs
