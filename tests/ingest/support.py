"""Run the pipeline with no store behind it."""

from distgraph_ingest.document import Analysed
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.reading.sources import ReadOptions, read_paths, text_document
from distgraph_ingest.running.pipeline import analyse
from distgraph_ingest.tree import bracketed, decode


def run(documents, held=None, choice=None, notices=None, **options):
    """Each document as a store would get it, with its sentences in one list. `held` is its digests."""
    held = {} if held is None else held
    notify = ([] if notices is None else notices).append

    def stored(ids):
        return {id: held[id] for id in ids if id in held}

    results = []
    for write in analyse(documents, choice or ParserChoice(), stored=stored, notify=notify, **options):
        assert len({document.id for document in write}) == len(write)
        for document in write:
            if isinstance(document, Analysed):
                document = document._replace(parts=[sentence for part in document.parts for sentence in part])
                held[document.id] = document.digest
            results.append(document)
    return results


def sentences(text, format="prose"):
    return run([text_document(text, None, format)])[0].parts


def trees(text, format="prose"):
    return [bracketed(decode(sentence.tree)) for sentence in sentences(text, format)]


def read(*paths, notices=None, **options):
    """The passages of each document in some files, by id."""
    documents = read_paths(paths, ReadOptions(**options), ([] if notices is None else notices).append)
    return {document.id: [passage.text for passage in document.passages] for document in documents}


def conllu(*rows):
    """A CoNLL-U sentence from rows of `form lemma pos head label`."""
    fields = [row.split() for row in rows]
    return "".join(
        f"{id}\t{form}\t{lemma}\t{pos}\t_\t_\t{head}\t{label}\t_\t_\n"
        for id, (form, lemma, pos, head, label) in enumerate(fields, 1)
    )
