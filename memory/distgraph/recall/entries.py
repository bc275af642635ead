"""Read documents' passages from a store, and work out what the index keeps of each."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import blake2b
from itertools import chain
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from distgraph.arrays.counts import LARGEST, Counts, check_fits
from distgraph.arrays.names import Names
from distgraph.recall import places as p
from distgraph.recall.cells import CellMaker, Setting
from distgraph.recall.index import NO_DAY, TYPES, Passages
from distgraph.recall.phrases import Phrases
from distgraph.stores.base import GoneError, Record, Store
from distgraph.stores.packing import groups
from distgraph_ingest.document import Passage

_DOCUMENTS, _CHARACTERS = 500, 1 << 21  # that are read, and counted, at a time
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_BRIEF = 100  # characters: a shorter passage, as in a form, says another thing under another title
_SPEAKER = 80  # characters of a speaker's name


class _Entry(NamedTuple):
    record: Record
    first: int  # the position of its first sentence
    passage: Passage
    setting: Setting
    thread: tuple[int, float, int, int, int]  # as `Passages` has it, from `days` to `ids`


def batches(
    store: Store, keys: Sequence[int], names: Names, phrases: Phrases, start: int
) -> Iterator[tuple[Passages, Counts]]:
    """Some documents' passages, numbered from `start`, with their cells of `terms` in order."""
    maker = CellMaker(names, phrases)
    for entries in groups(
        _entries(store, keys, names), lambda entry: len(entry.passage.text) + 100, _CHARACTERS
    ):
        yield _indexed(entries, maker, start)
        start += len(entries)
        check_fits("the number of words or of names", max(len(names.texts), phrases.count), LARGEST // 2 - 1)


def _entries(store: Store, keys: Sequence[int], names: Names) -> Iterator[_Entry]:
    """A document that goes meanwhile may be cut short. The next state removes it."""
    for start in range(0, len(keys), _DOCUMENTS):
        some = keys[start : start + _DOCUMENTS]
        records, openings = store.by_key(some), store.openings(some)
        for _, record in sorted(records.items()):
            passages: Iterable[Passage] = openings.get(record.key, ())
            if sum(passage.size for passage in passages) != record.sentences:
                passages = chain.from_iterable(store.passages(record))
            with suppress(GoneError):
                rest = iter(passages)  # its names are numbered only once it is sure to have a passage
                yield from _document(record, chain([next(rest)], rest), names)


def _document(record: Record, passages: Iterable[Passage], names: Names) -> Iterator[_Entry]:
    header, metadata = record.header, json.loads(record.header.metadata)
    # A file with no title is known by its name.
    name = PurePath(header.id).name.partition(".")[0] if header.id == header.path else ""
    title = header.title or name
    thread, id = None, -1
    if "thread" in metadata:  # JSON keeps these apart from any term
        thread, id = names[json.dumps(str(metadata["thread"]))], names[json.dumps(header.id)]
    in_name = _DAY.search(name)
    time = _time(metadata.get("time", metadata.get("date", in_name and in_name[0])))
    speaker = str(metadata.get("speaker", ""))[:_SPEAKER]
    first, last, section = 1, None, 0
    for passage in passages:
        if passage.position:
            headings = [heading for heading in passage.headings if heading != title]
            subjects = [(title, last is None), *[(each, passage.headings != last) for each in headings[-1:]]]
            section += passage.headings != last
            place = (*time, -(record.key << 24 | section) if thread is None else thread, header.row, id)
            yield _Entry(record, first, passage, Setting([title, *headings], subjects, speaker), place)
            last = passage.headings
        first += passage.size


def _time(value: Any) -> tuple[int, float]:
    """The day as it was written, and the moment."""
    try:
        time = datetime.fromisoformat(value)
        return time.toordinal(), time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    except (TypeError, ValueError, OverflowError):
        return NO_DAY, -np.inf


def _indexed(entries: list[_Entry], maker: CellMaker, start: int) -> tuple[Passages, Counts]:
    """The columns of some passages, and their cells of `terms`."""
    facts = []
    for record, first, passage, setting, thread in entries:
        titles = [record.header.title or "", *passage.headings] * (len(passage.text) < _BRIEF)
        words = " ".join(" ".join([*titles, setting.speaker, passage.text]).casefold().split()).rstrip(".!")
        lots = _hashed(words), _hashed(f"{passage.position} {record.header.id}")
        facts.append(
            (record.key, first, passage.position, 0, *lots, "?" in passage.text, *thread, -1, -1, True)
        )
    columns = Passages._make(map(np.array, zip(*facts, strict=True), TYPES))
    rows, places, values = maker.cells(
        [entry.passage for entry in entries], [entry.setting for entry in entries]
    )
    is_word = (places >> p.FIELD_SHIFT <= p.TITLE) & (places & p.SLOTS == p.WORD)
    columns.lengths[:] = np.bincount(rows[is_word], minlength=len(entries))
    order = np.argsort(rows << 32 | places)
    return columns, Counts(
        *(np.asarray(column)[order].astype(np.int32) for column in (rows + start, places, values))
    )


def _hashed(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest())
