"""Time the way from a file to trees on one core, and check the fast parser against the plain one.

    python -m benchmarks.parse FILE... [--every N] [--treebank FOLDER]

The files are prose. With a folder of `.mrg` files, the same sentences are also timed as prose, as Penn trees
and as CoNLL-U. Times are CPU seconds, and leave out loading the model.
"""

import argparse
import gc
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from distgraph_ingest.grammar.english import english
from distgraph_ingest.grammar.tokens import token_type
from distgraph_ingest.models import fetch_model
from distgraph_ingest.parsing import parsers
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.parsing.spacy_parser import SpacyParser, load_pipeline
from tests.ingest.support import documents_in, run


def timed(work):
    gc.freeze()  # so that no run pays for collecting what an earlier one left
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def analysed(path):
    """The sentences that an ingest of one file would store. No word is remembered from an earlier run."""
    english().tagged.cache_clear()
    english().whole.cache_clear()
    token_type.cache_clear()
    return [sentence for whole in run(documents_in(path), workers=1) for sentence in whole.sentences]


def against_spacy(paths, every, scratch):
    texts = [passage.text for document in documents_in(*paths) for passage in document.passages][::every]
    (scratch / "sample.txt").write_text("\n\n".join(texts), encoding="utf-8")
    ours, found = timed(lambda: analysed(scratch / "sample.txt"))
    nlp = load_pipeline(fetch_model())
    stock, tokens = timed(lambda: sum(map(len, nlp.pipe(texts))))
    twin = SpacyParser(nlp, english().lemmatiser)
    with patch.dict(parsers._loaded, {parsers.parser_name(ParserChoice()): twin}):
        plain = analysed(scratch / "sample.txt")
    distinct = set(found)
    same = sum(sentence in distinct for sentence in plain)
    print(f"{tokens:,} tokens")
    print(f"stock nlp.pipe, parsing only  {stock:6.1f} s  {tokens / stock:9,.0f} tokens/s")
    print(f"distgraph, file to trees      {ours:6.1f} s  {tokens / ours:9,.0f} tokens/s  {stock / ours:.1f}×")
    print(f"same tree as the plain path   {same:,} of {len(plain):,} sentences ({same / len(plain):.3%})")


def conllu(doc):
    rows = [
        (w.i + 1, w.text, w.lemma_, w.pos_, w.tag_, "_", 0 if w.head == w else w.head.i + 1, w.dep_, "_", "_")
        for w in doc
    ]
    return f"# text = {doc.text}\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows) + "\n"


def given_analyses(folder, scratch):
    files = sorted(folder.glob("*.mrg"))
    (scratch / "all.mrg").write_bytes(b"\n".join(path.read_bytes() for path in files))
    penn, sentences = timed(lambda: analysed(scratch / "all.mrg"))
    texts = [sentence.text for sentence in sentences]
    (scratch / "all.txt").write_text("\n\n".join(texts), encoding="utf-8")
    prose, _ = timed(lambda: analysed(scratch / "all.txt"))
    nlp = load_pipeline(fetch_model())
    stock, docs = timed(lambda: list(nlp.pipe(texts)))
    (scratch / "all.conllu").write_text("".join(map(conllu, docs)), encoding="utf-8")
    universal, _ = timed(lambda: analysed(scratch / "all.conllu"))
    print(f"{len(texts):,} treebank sentences")
    for name, seconds in {"stock spaCy": stock, "prose": prose, "Penn": penn, "CoNLL-U": universal}.items():
        print(f"{name:12} {seconds:6.2f} s  {prose / seconds:5.1f}× prose  {stock / seconds:5.1f}× stock")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth paragraph")
    parser.add_argument("--treebank", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    parse_text("Load the model.", ParserChoice())
    with TemporaryDirectory() as scratch, threadpool_limits(1):
        if arguments.files:
            against_spacy(arguments.files, arguments.every, Path(scratch))
        if arguments.treebank:
            given_analyses(arguments.treebank, Path(scratch))


if __name__ == "__main__":
    main()
