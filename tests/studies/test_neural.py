"""The neural models, which need the extra `neural`."""

import pytest

from studies.instruments import accuracy, corpus

pytest.importorskip("torch")
pytest.importorskip("transformers")

from studies.neural import train


@pytest.mark.parametrize("model", ["SRN", "LSTM", "GPT-2"])
def test_each_model_learns_the_instruments_that_it_has_seen(model):
    assert accuracy(train(model, corpus(0, 20), 0, reverse=False))["2a"] == 1


def test_a_seed_fixes_the_model():
    first, again, other = (train("GPT-2", corpus(0, 0), seed, reverse=True, steps=15) for seed in (0, 0, 1))
    assert first == again != other
