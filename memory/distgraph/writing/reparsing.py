"""Parse stored text again, with today's rules or another model."""

from collections.abc import Iterator

from distgraph.errors import InputError
from distgraph.query.filters import Where, matches, read_filter
from distgraph.results.documents import Outcome
from distgraph.stores.base import GoneError, Record, Store
from distgraph.writing.writer import Writer
from distgraph_ingest.document import Document, Passage
from distgraph_ingest.formats.given import GIVEN_FORMATS
from distgraph_ingest.parsing.parsers import ParserChoice, parser_name, without_rules


def reparse(writer: Writer, where: Where | None, progress: bool) -> Iterator[Outcome]:
    """Each document is replaced by itself, so a run that is stopped goes on where it was. Given trees are left alone.

    So is what another model parsed, unless one is asked for: it may be in another language.
    """
    conditions, name = read_filter(where), parser_name(writer.parser)
    due = [
        record
        for record in writer.store.records()
        if record.header.format not in GIVEN_FORMATS and record.header.parser != name
        if matches(record.header, conditions)
    ]
    if writer.parser == ParserChoice():
        if others := {
            record.header.parser
            for record in due
            if without_rules(record.header.parser) != without_rules(name)
        }:
            writer.notify(
                f"left alone what {' and '.join(sorted(others))} parsed; name a --model to parse that again"
            )
        due = [record for record in due if record.header.parser not in others]
    documents = (
        Document(
            record.header, _unparsed(writer.store, record), f'document "{record.header.id}"', lambda _: None
        )
        for record in due
    )
    return writer.learn(documents, progress)


def _unparsed(store: Store, record: Record) -> Iterator[Passage]:
    try:
        for part in store.passages(record):
            yield from (passage._replace(spans="", trees="") for passage in part)
    except GoneError as error:  # refused, and so passed over
        raise InputError(str(error)) from error
