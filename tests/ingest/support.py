"""Run the pipeline with no store behind it."""

from typing import NamedTuple

from distgraph_ingest.document import Analysed, Header, Streamed, Unchanged
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.reading.documents import text_document
from distgraph_ingest.reading.sources import Reading, ReadOptions, as_files
from distgraph_ingest.running.pipeline import analyse
from distgraph_ingest.tree import bracketed, decode


class Whole(NamedTuple):
    header: Header
    passages: list

    @property
    def sentences(self):
        return [sentence for passage in self.passages for sentence in passage.sentences()]


def run(documents, held=None, choice=None, notices=None, **options):
    """Each document as a store would get it, but `Whole`, and with no time. `held` is the store's digests."""
    held = {} if held is None else held
    notify = ([] if notices is None else notices).append

    def holds(headers):
        return {header.id for header in headers if held.get(header.id) == header.digest}

    results = []
    for write in analyse(documents, choice or ParserChoice(), held=holds, notify=notify, **options):
        for document in [write] if isinstance(write, Streamed) else write:
            if not isinstance(document, Unchanged):
                header, parts, _ = document.streamed() if isinstance(document, Analysed) else document
                document = Whole(header._replace(added=None), [passage for part in parts for passage in part])
                held[header.id] = header.digest
            results.append(document)
    return results


def sentences(text, format="prose"):
    return run([text_document(text, None, format)])[0].sentences


def trees(text, format="prose"):
    return [bracketed(decode(sentence.tree)) for sentence in sentences(text, format) if sentence.tree]


def documents_in(*paths, notices=None, **options):
    """The documents in some files, lazily. The first refusal is raised."""
    reading = Reading(as_files(paths), ReadOptions(**options), ([] if notices is None else notices).append)
    yield from (document._replace(refuse=None) for document in reading.documents())
    for error in reading.refused:
        raise error


def read(*paths, **options):
    """The texts of the passages of each document in some files, by id."""
    return {each.id: [passage.text for passage in each.passages] for each in documents_in(*paths, **options)}


def conllu(*rows):
    """A CoNLL-U sentence from rows of `form lemma pos head label`."""
    fields = [row.split() for row in rows]
    return "".join(
        f"{id}\t{form}\t{lemma}\t{pos}\t_\t_\t{head}\t{label}\t_\t_\n"
        for id, (form, lemma, pos, head, label) in enumerate(fields, 1)
    )
