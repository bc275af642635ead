"""benepar's real loading and parsing code, on a tiny T5 parser that is trained here on two trees."""

from importlib.util import find_spec

import pytest

from distgraph_ingest.errors import ParserError
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.reading.documents import text_document
from distgraph_ingest.tree import decode, words
from tests.ingest.support import run
from tests.support import A, B

pytestmark = pytest.mark.filterwarnings("ignore")  # torch and transformers warn of benepar's age
needs_benepar = pytest.mark.skipif(not find_spec("benepar"), reason="the benepar extra is not installed")

SHAPE = "(TOP (S NOUN (VP (VBD {}) NOUN (PP (IN {}) NOUN)) (. .)))".replace("NOUN", "(NP (DT {}) (NN {}))")
SIZES = {"d_model": 32, "d_label_hidden": 32, "d_tag_hidden": 32, "tag_loss_scale": 5.0}
SWITCHES = {"use_pretrained": True, "predict_tags": True, "force_root_constituent": True}


@pytest.fixture(scope="module")
def choice(tmp_path_factory):
    import nltk
    import torch
    from benepar import nkutil, parse_chart
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import T5Config, T5Model, T5TokenizerFast

    torch.manual_seed(0)
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("tiny")
    gold = [nltk.Tree.fromstring(SHAPE.format(*text[:-1].split())) for text in (A, B)]
    vocabulary = ["<pad>", "</s>", "<unk>", *sorted({word for tree in gold for word in tree.leaves()})]
    tokeniser = Tokenizer(models.WordLevel({word: i for i, word in enumerate(vocabulary)}, "<unk>"))
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    tokeniser.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    T5TokenizerFast(tokenizer_object=tokeniser, extra_ids=0, model_max_length=40).save_pretrained(folder)
    t5 = T5Config(len(vocabulary), d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=2, dropout_rate=0.0)
    T5Model(t5).save_pretrained(folder)

    tags = {tag: i for i, tag in enumerate(["UNK", "DT", "NN", "VBD", "IN", "."])}
    labels = {label: i for i, label in enumerate(["", "S", "NP", "VP", "PP"])}
    settings = nkutil.HParams(
        pretrained_model=str(folder), use_chars_lstm=False, use_encoder=False, **SIZES, **SWITCHES
    )
    parser = parse_chart.ChartParser(tags, labels, None, settings)

    class Example:
        def __init__(self, tree):
            self.tree, self.words, self.pos = tree, tree.leaves(), tree.pos
            self.space_after = [True] * 7 + [False] * 2

    batch = parser.pad_encoded([parser.encode(Example(tree)) for tree in gold])
    batch.update(batch_size=2, batch_num_tokens=18)
    optimiser = torch.optim.Adam(parser.parameters(), lr=0.01)
    for _ in range(100):
        optimiser.zero_grad()
        parser.compute_loss(batch).backward()
        optimiser.step()
    t5.benepar = parser.config
    t5.save_pretrained(folder)
    torch.save(parser.state_dict(), folder / "benepar_model.bin")
    return ParserChoice("benepar", folder)


@needs_benepar
def test_benepar_gives_the_trees_and_roles_that_spacy_does(choice):
    text = f"{A}  {B.replace(' ', chr(10), 1)}\n\n \n"
    (document,) = run([text_document(text)], choice=choice)
    assert document.sentences == parse_text(text, choice) == parse_text(text, ParserChoice())
    assert document.header.parser.startswith("benepar tiny0+")


@needs_benepar
def test_a_sentence_too_long_for_the_model_is_parsed_in_parts(choice):
    text = "The chef sliced " + "the bread (a loaf) with " * 30 + "a knife."
    found = parse_text(f"{text} {B}", choice)
    assert len(found) > 4
    assert "".join(sentence.text for sentence in found).replace(" ", "") == (text + B).replace(" ", "")
    assert words(decode(found[-1].tree)) == ["farmer", "cut", "wheat", "with", "scythe"]


@needs_benepar
@pytest.mark.parametrize("mark", ["\u200b", "\ufffd", "\ue000", "\u0301", "\u0600 \u200d"])
def test_an_invisible_mark_does_no_harm(choice, mark):
    assert "knife" in words(decode(parse_text(f"{A} {mark}", choice)[0].tree))


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(ParserError, match=r"benepar\.download" if find_spec("benepar") else "extra"):
        parse_text(A, ParserChoice("benepar", tmp_path / "nothing"))
