"""The SRN, the LSTM and the mini GPT-2 of chapter 6, trained by one loop to predict the next word.

Each has the dissertation's two layers and width. It gives no other setting, so the rest is ours, and was chosen
only for the learning tasks to be solved, never by how a model generalises.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import GPT2Config, GPT2LMHeadModel

from studies.instruments import AGENTS, INSTRUMENTS, ITEMS, Sentence, Table

STEPS = 600
BATCH = 64
LEARNING_RATE = 0.01

_LONGEST = 6  # words in a sentence
_PADDING = 0


class _Recurrent(nn.Module):
    def __init__(self, cell: type[nn.RNN] | type[nn.LSTM], words: int) -> None:
        super().__init__()
        self.embed, self.predict = nn.Embedding(words, 64), nn.Linear(64, words)
        self.layers = cell(64, 64, num_layers=2, batch_first=True)

    def forward(self, words: Tensor) -> Tensor:
        return self.predict(self.layers(self.embed(words))[0])


class _Transformer(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        no_dropout = {"resid_pdrop": 0, "embd_pdrop": 0, "attn_pdrop": 0}
        config = GPT2Config(words, _LONGEST, n_embd=32, n_layer=2, n_head=2, use_cache=False, **no_dropout)
        self.layers = GPT2LMHeadModel(config)

    def forward(self, words: Tensor) -> Tensor:
        return self.layers(words).logits


def train(model: str, sentences: Sequence[Sentence], seed: int, reverse: bool, steps: int = STEPS) -> Table:
    """Train "SRN", "LSTM" or "GPT-2", and give the probability of each instrument after `Ada VERB PATIENT with`.

    With `reverse`, the corpus also has every sentence backwards.
    """
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    lines = [sentence.tokens() for sentence in sentences]
    lines += [line[::-1] for line in lines if reverse]
    number = {word: place for place, word in enumerate(sorted({word for line in lines for word in line}), 1)}
    data = torch.tensor(
        [[number[word] for word in line] + [_PADDING] * (_LONGEST - len(line)) for line in lines]
    )
    size = len(number) + 1
    network = (
        _Transformer(size) if model == "GPT-2" else _Recurrent({"SRN": nn.RNN, "LSTM": nn.LSTM}[model], size)
    )

    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.1)
    for batch in data[torch.randint(len(data), (steps, BATCH))]:
        loss = nn.functional.cross_entropy(
            network(batch[:, :-1]).flatten(0, 1), batch[:, 1:].flatten(), ignore_index=_PADDING
        )
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()

    prompts = [[number[word] for word in (AGENTS[0], item.verb, item.patient, "with")] for item in ITEMS]
    with torch.no_grad():
        probabilities = network(torch.tensor(prompts))[:, -1].double().softmax(dim=1)
    return probabilities[:, [number[instrument] for instrument in INSTRUMENTS]].tolist()
