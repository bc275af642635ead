import lzma
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from spacy.strings import hash_string

from distgraph_ingest.errors import InputError, ParserError
from distgraph_ingest.formats.prose import paragraphs
from distgraph_ingest.grammar.english import english
from distgraph_ingest.grammar.lemmatiser import TABLE_KEYS
from distgraph_ingest.models import fetch_model
from distgraph_ingest.parsing import parsers
from distgraph_ingest.parsing.fast import encoder
from distgraph_ingest.parsing.fast.parser import FastParser
from distgraph_ingest.parsing.parsers import ParserChoice, lemmas
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.parsing.spacy_parser import SpacyParser, load_pipeline
from tests.support import A, B, C, shared

AWKWARD = [
    "There is a gonna in there, and y'all ain't gotta c'mon.",
    "Ask there",
    "is it so?",
    "x",
    "“It’s well‑known,” she said.",
    "Ça coûte 5 € 😀 at http://example.org/a_(b) -- the ol' mother-in-law's re-elected, goin' home.",
]


@pytest.fixture(scope="module")
def plain():
    return SpacyParser(load_pipeline(fetch_model()), english().lemmatiser)


@pytest.fixture(scope="module")
def fast():
    return FastParser(load_pipeline(fetch_model()), english())


@pytest.mark.parametrize("split", [True, False])
def test_fast_equals_plain_on_awkward_text(fast, plain, split):
    assert fast.parse([*AWKWARD, f"{A} {B}"], split) == plain.parse([*AWKWARD, f"{A} {B}"], split)


def test_fast_equals_plain_on_real_text(fast, plain):
    with lzma.open(shared("corpus", "masc.txt.xz"), "rt", encoding="utf-8") as file:
        texts = [passage.text for passage in paragraphs([file.read()])][::50]
    expected = [repr(sentence) for passage in plain.parse(texts, True) for sentence in passage]
    found = {repr(sentence) for passage in fast.parse(texts, True) for sentence in passage}
    assert len(expected) > 300
    assert sum(sentence not in found for sentence in expected) <= 1


def test_the_encoder_gives_spacys_vectors_also_after_its_cache_fills(plain, monkeypatch):
    monkeypatch.setattr(encoder, "_MAX_KNOWN", 50)
    model = plain.nlp.get_pipe("tok2vec").model
    ours = encoder.Encoder(model)
    for texts in ([A], AWKWARD, [f"{B} " * 100, C], [A]):
        docs = plain.tokenise(texts, True)
        found = ours.encode(
            np.concatenate([doc.to_array(ours.columns) for doc in docs]), list(map(len, docs))
        )
        np.testing.assert_allclose(found, np.concatenate(model.predict(docs)), atol=1e-4)


def test_threads_may_parse_at_once():
    texts = [A, B, C] * 10
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(parse_text, texts, [ParserChoice()] * len(texts)))
    assert found == [parse_text(text, ParserChoice()) for text in texts]


def test_a_pipeline_that_has_met_too_many_strings_is_dropped(monkeypatch):
    before = parse_text(A, ParserChoice())
    monkeypatch.setattr(parsers, "_MAX_STRINGS", 10)
    assert parse_text(A, ParserChoice()) == before
    assert ParserChoice() not in parsers._loaded


@pytest.mark.parametrize(
    ("word", "lemma"),
    [("Knives", "knife"), ("slicing", "slice"), ("ran", "run"), ("taxes", "tax"), ("glass", "glass")],
)
def test_lemmas_of_a_bare_word(word, lemma):
    assert lemmas(word, ParserChoice())[0] == lemma


def test_the_tables_are_keyed_as_spacy_keys_them():
    assert {pos: hash_string(pos.lower()) for pos in TABLE_KEYS} == TABLE_KEYS


def test_only_prose_imports_spacy():
    script = """
import sys
from distgraph_ingest.grammar.english import english
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.parsing.parsers import lemmas
from distgraph_ingest.parsing.parsers import parser_name
from distgraph_ingest.treebanks.penn import read_penn
import distgraph_ingest.running.pipeline
assert lemmas("knives", ParserChoice()) and parser_name(ParserChoice())
assert read_penn("(NNS knives)", english())
assert not {"spacy", "numpy", "loky"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_wrong_choice_is_explained():
    with pytest.raises(InputError, match="spacy or benepar"):
        ParserChoice("stanza")
    with pytest.raises(ParserError, match="neither an installed spaCy pipeline nor"):
        parse_text(A, ParserChoice(model="json"))
