"""Turn passages into cells of the table `terms`, many at a time. `places` says what a cell is."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from distgraph.arrays.counts import Counts
from distgraph.arrays.forest import TAGS, Forest
from distgraph.arrays.names import Names
from distgraph.arrays.tables.links import SLOT, find_links
from distgraph.arrays.trees import read_forest
from distgraph.arrays.types import Ids, Integers, Mask
from distgraph.changes import Block
from distgraph.recall import places as p
from distgraph.recall.phrases import Phrases
from distgraph.recall.terms import BREAK, NOT, capitalised, cut, runs, token, with_parts
from distgraph_ingest.document import Passage

_NOUNS = (TAGS.index("NOUN"), TAGS.index("PROPN"))
_OF_LINES = ("code", "table")
_LINE = re.compile(r"[ \t]*(\S.*)")


class Setting(NamedTuple):
    """What stands around a passage. Each of `subjects` is a title or a heading, and whether this passage opens it."""

    titles: Sequence[str]
    subjects: Sequence[tuple[str, bool]]
    speaker: str


class _Segments(NamedTuple):
    """Sentences, titles and so on."""

    passages: Integers
    fields: Integers
    numbers: Integers


class _Cells(NamedTuple):
    segments: Integers
    offsets: Integers
    terms: Integers
    slot: int = p.WORD
    field: int | None = None  # if not the segment's own


class _Described(Names):
    """Numbers strings, and works out a few numbers for each, once."""

    def __init__(self, describe: Callable[[str], tuple[int, ...]], width: int) -> None:
        super().__init__()
        self._describe, self._facts = describe, np.empty((0, width), np.int32)

    def facts(self, numbers: Integers) -> Ids:
        """A row for each fact."""
        if new := self.texts[len(self._facts) :]:
            self._facts = np.concatenate((self._facts, np.array(list(map(self._describe, new)), np.int32)))
        return self._facts[numbers].T


def spans(passage: Passage) -> list[tuple[int, int]]:
    """Those of its sentences; of a table or a block of code, those of its lines."""
    if passage.kind in _OF_LINES:
        return [line.span(1) for line in _LINE.finditer(passage.text)] or [(0, len(passage.text))]
    return passage.sentence_spans()


class CellMaker:
    """Numbers new words in `names`, and new phrases in `phrases`."""

    def __init__(self, names: Names, phrases: Phrases) -> None:
        self._names, self._phrases = names, phrases
        self._forms = _Described(lambda form: (form.isalnum(),), 1)
        self._lemmas = _Described(lambda lemma: (self._last_term(lemma),), 1)
        self._tokens = _Described(self._of_token, 3)

    def cells(self, passages: Sequence[Passage], settings: Sequence[Setting]) -> Counts:
        """The rows count from 0, and a value is 1 + a term."""
        texts, *columns = zip(*_segments(passages, settings), strict=True)
        segments = _Segments._make(map(np.array, columns))
        found = cut(BREAK.join([text.replace(BREAK, " ") for text in texts]))
        numbers = np.fromiter(map(self._tokens.__getitem__, found), np.int32, len(found))
        owners = np.cumsum(numbers == self._tokens[BREAK])
        terms, forms, shapes = self._tokens.facts(numbers)
        # From here on, a "word" is a token that has a term.
        is_word = terms >= 0
        ranks, words = is_word.cumsum() - 1, terms[is_word]
        sizes = np.bincount(owners[is_word], minlength=len(texts))
        firsts = sizes.cumsum() - sizes
        offsets = ranks - firsts[owners]

        lemmas, is_noun, of_trees = self._from_trees(passages, segments, owners, forms, sizes)
        differs = is_word & (lemmas >= 0) & (lemmas != terms)
        cells = [_Cells(owners[differs], offsets[differs], lemmas[differs], p.LEMMA), *of_trees]
        is_kept = is_word & (segments.fields[owners] < p.SUBJECT)
        cells.append(_Cells(owners[is_kept], offsets[is_kept], terms[is_kept]))

        openings = []
        for slot, (starts, ends) in ((p.NAME, capitalised(shapes)), (p.NOUNS, runs(is_noun & is_word))):
            is_text = segments.fields[owners[starts]] == p.TEXT
            starts, lengths = starts[is_text], (ranks[ends] - ranks[starts] + 1)[is_text]
            phrases = self._phrases.numbered(words, ranks[starts], lengths)
            # Any word has a capital at the start of a sentence.
            opens = (starts == 0) | (numbers[starts - 1] == self._tokens[BREAK])
            is_name = ~opens | (lengths > 1) | (slot == p.NOUNS)
            cells.append(_Cells(owners[starts][is_name], offsets[starts][is_name], phrases[is_name], slot))
            is_first = is_name & (offsets[starts] == 0) & (segments.numbers[owners[starts]] == 0)
            openings.append((owners[starts][is_first], lengths[is_first]))
        subjects = self._subjects(passages, settings, segments, words, firsts, sizes, openings)
        return Counts(
            *map(np.concatenate, zip(*(_placed(each, segments) for each in cells), subjects, strict=True))
        )

    def _from_trees(
        self, passages: Sequence[Passage], segments: _Segments, owners: Integers, forms: Ids, sizes: Integers
    ) -> tuple[Ids, Mask, list[_Cells]]:
        """Each token's lemma, and whether it is a noun; and the cells that only the trees can give."""
        count = sum(passage.size for passage in passages)
        trees = Block([0] * count, [0] * count, "\n".join([passage.trees for passage in passages]))
        forest = read_forest([trees], self._lemmas, self._forms)
        if not (is_word := forest.codes >= 0).any():
            return np.full(len(owners), -1, np.int32), np.zeros(len(owners), bool), []
        own = np.repeat(_segments_of_trees(passages, segments), np.diff(forest.starts))[is_word]
        (lemmas,), (is_plain,) = (
            self._lemmas.facts(forest.codes[is_word]),
            self._forms.facts(forest.forms[is_word]),
        )

        # A token and a word of a tree are the same if they have one spelling in one sentence.
        keys, firsts = np.unique(own << 32 | forest.forms[is_word], return_index=True)
        wanted = owners << 32 | forms
        at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        is_parsed, same = keys[at] == wanted, firsts[at]
        # A tree may have words that the text does not show: a pronoun's noun, or those of text with no spaces.
        unseen = np.sort(np.delete(firsts, at[is_parsed]))
        unseen = unseen[(is_plain[unseen] > 0) & (lemmas[unseen] >= 0)]
        after = _Cells(own[unseen], sizes[own[unseen]] + 1 + 2 * _ordinals(own[unseen]), lemmas[unseen])
        is_noun = is_parsed & np.isin(forest.tags[is_word], _NOUNS)[same]
        return np.where(is_parsed, lemmas[same], -1), is_noun, [after, *self._links(forest, own, lemmas)]

    def _links(self, forest: Forest, segments: Integers, lemmas: Ids) -> list[_Cells]:
        heads, slots, fillers = find_links(forest, self._lemmas)
        is_subject, is_denied = (
            slots == SLOT["subject"],
            np.isin(slots, (SLOT["not subject"], SLOT["not object"])),
        )
        lemmas, firsts = np.append(lemmas, 2 * self._names[NOT]), np.where(is_subject, fillers, heads)
        pairs = np.array((np.where(is_denied, -1, firsts), np.where(is_subject | is_denied, heads, fillers)))
        pairs = pairs[
            :, (is_subject | is_denied | (slots == SLOT["object"])) & (lemmas[pairs] >= 0).all(axis=0)
        ]
        pairs = pairs[:, np.lexsort(pairs)]
        own = segments[pairs[1]]
        return [_Cells(own, 3 * _ordinals(own) + at, lemmas[pairs[at]], field=p.LINK) for at in (0, 1)]

    def _subjects(
        self,
        passages: Sequence[Passage],
        settings: Sequence[Setting],
        segments: _Segments,
        words: Ids,
        firsts: Integers,
        sizes: Integers,
        openings: list[tuple[Integers, Integers]],
    ) -> Counts:
        """A passage is about its title and its heading, and unless someone said it, the name or nouns that open it."""
        stated = np.flatnonzero((segments.fields >= p.SUBJECT) & (sizes > 0) & (sizes <= p.LONGEST_PHRASE))
        opened, at = np.unique(np.concatenate([own for own, _ in openings]), return_index=True)
        lengths, is_name = np.concatenate([own for _, own in openings])[at], at < len(openings[0][0])
        owners = segments.passages[opened]
        is_first, is_said = np.array(
            [(one.position == 1, bool(two.speaker)) for one, two in zip(passages, settings, strict=True)]
        ).T[:, owners]
        is_sure = is_first & (~np.isin(owners, segments.passages[stated]) | (is_name & (lengths > 1)))
        opened, lengths, fields = (
            opened[~is_said],
            lengths[~is_said],
            np.where(is_sure, p.SUBJECT, p.TOPIC)[~is_said],
        )

        long = lengths > 2  # "Ann Marie Lee" is also "Ann Lee"
        ends = np.column_stack((words[firsts[opened[long]]], words[firsts[opened[long]] + lengths[long] - 1]))
        terms = self._phrases.numbered(
            np.concatenate((words, ends.ravel())),
            np.concatenate((firsts[stated], firsts[opened], len(words) + 2 * np.arange(len(ends)))),
            np.concatenate((sizes[stated], lengths, np.full(len(ends), 2))),
        )
        rows = segments.passages[np.concatenate((stated, opened, opened[long]))]
        fields = np.concatenate((segments.fields[stated], fields, fields[long]))
        _, kept = np.unique(rows << 32 | terms, return_index=True)
        kept = kept[np.argsort(rows[kept], kind="stable")]
        return Counts(rows[kept], p.place(fields[kept], _ordinals(rows[kept]), 0), terms[kept] + 1)

    def _of_token(self, text: str) -> tuple[int, int, int]:
        _, lower, term, shape = token(text)
        return 2 * self._names[term] if term else -1, self._forms[lower], shape

    def _last_term(self, lemma: str) -> int:
        """A hyphenated word has several."""
        terms = [term for each in cut(lemma) if (term := token(each).term)]
        return 2 * self._names[terms[-1]] if terms else -1


def _segments(
    passages: Sequence[Passage], settings: Sequence[Setting]
) -> Iterator[tuple[str, int, int, int]]:
    """The text of each, and then its fields as in `_Segments`."""
    for at, (passage, setting) in enumerate(zip(passages, settings, strict=True)):
        for number, (start, end) in enumerate(spans(passage)):
            yield with_parts(passage.text[start:end]), at, p.TEXT, number
        yield from (
            (with_parts(title), at, p.TITLE, number) for number, title in enumerate(setting.titles) if title
        )
        if setting.speaker:
            yield setting.speaker, at, p.SPEAKER, 0
        # What follows a title in brackets only tells it from others of that name.
        for title, opens in setting.subjects:
            yield title.partition(" (")[0], at, p.SUBJECT if opens else p.TOPIC, 0


def _segments_of_trees(passages: Sequence[Passage], segments: _Segments) -> Integers:
    """For each sentence's tree: the segment that holds it. Each cell of a table's row has a tree."""
    found = list[int]()
    for passage, first in zip(
        passages, segments.passages.searchsorted(np.arange(len(passages))).tolist(), strict=True
    ):
        if passage.kind in _OF_LINES:
            starts = [start for start, _ in spans(passage)]
            found += [first + max(bisect(starts, start) - 1, 0) for start, _ in passage.sentence_spans()]
        else:
            found += range(first, first + passage.size)
    return np.array(found)


def _placed(cells: _Cells, segments: _Segments) -> Counts:
    fits = (cells.offsets < p.MOST) & (segments.numbers[cells.segments] < p.MOST)
    own = cells.segments[fits]
    fields = segments.fields[own] if cells.field is None else cells.field
    return Counts(
        segments.passages[own],
        p.place(fields, segments.numbers[own], cells.offsets[fits], cells.slot),
        cells.terms[fits] + 1,
    )


def _ordinals(ordered: Integers) -> Integers:
    """0, 1, 2… within each run of equal values."""
    return np.arange(len(ordered)) - ordered.searchsorted(ordered)
