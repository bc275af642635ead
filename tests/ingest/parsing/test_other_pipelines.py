"""A French pipeline with Universal Dependencies labels, trained here until it knows two sentences."""

import pytest
import spacy
from spacy.training import Example

from distgraph_ingest.errors import ParserError
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.reading.documents import text_document
from distgraph_ingest.tree import Join, bracketed, decode
from tests.ingest.support import run

GOLD = {
    "Le chef coupe les pains avec un couteau": {
        "pos": ["DET", "NOUN", "VERB", "DET", "NOUN", "ADP", "DET", "NOUN"],
        "heads": [1, 2, 2, 4, 2, 7, 7, 2],
        "deps": ["det", "nsubj", "ROOT", "det", "obj", "case", "det", "obl:mod"],
    },
    "Le pain est frais": {
        "pos": ["DET", "NOUN", "AUX", "ADJ"],
        "heads": [1, 3, 3, 3],
        "deps": ["det", "nsubj", "cop", "ROOT"],
    },
}


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("fr")
    nlp.add_pipe("morphologizer")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    examples = [Example.from_dict(nlp.make_doc(text), gold) for text, gold in GOLD.items()]
    optimiser = nlp.initialize(lambda: examples)
    for _ in range(40):
        nlp.update(examples, sgd=optimiser)
    ruler = nlp.add_pipe("attribute_ruler")
    for form, lemma in {"coupe": "couper", "pains": "pain"}.items():
        ruler.add([[{"LOWER": form}]], {"LEMMA": lemma})
    folder = tmp_path_factory.mktemp("french")
    nlp.to_disk(folder)
    return ParserChoice(model=folder)


def test_a_universal_pipeline_gives_our_shapes_and_roles(french):
    (document,) = run([text_document("\n\n".join(GOLD))], choice=french)
    first, second = (decode(sentence.tree) for sentence in document.sentences)
    assert [bracketed(first), bracketed(second)] == ["(chef ((couper pain) (avec couteau)))", "(pain frais)"]
    relations = [symbol.relation for symbol in first + second if isinstance(symbol, Join)]
    assert relations == ["object", "complement", "preposition", "subject", "predicate"]
    assert document.header.parser.startswith("spacy fr_pipeline-0.0.0+")


def test_a_pipeline_with_no_parser_is_refused(tmp_path):
    spacy.blank("fr").to_disk(tmp_path)
    with pytest.raises(ParserError, match="no dependency parser"):
        parse_text("Le pain", ParserChoice(model=tmp_path))
