"""Run the pipeline's components on arrays, never making a Python object for each token of the text."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import NumpyOps

from distgraph_ingest.grammar.english import English
from distgraph_ingest.grammar.tokens import Parse
from distgraph_ingest.parsing.fast.encoder import Encoder
from distgraph_ingest.parsing.spacy_parser import SpacyParser

_BATCH_TOKENS = 1500


class FastParser(SpacyParser):
    """Only for `en_core_web_sm` 3.8.0, whose architecture it relies on."""

    def __init__(self, nlp: Language, rules: English) -> None:
        super().__init__(nlp, rules.lemmatiser)
        self._rules = rules
        tokeniser: Any = nlp.tokenizer
        tokeniser.max_cache_size = 200_000
        pipes: dict[str, Any] = dict(nlp.pipeline)
        self._encoder = Encoder(pipes["tok2vec"].model)
        scorer = pipes["tagger"].model.get_ref("softmax")
        self._tag_weights, self._tag_bias = scorer.get_param("W").T.copy(), scorer.get_param("b")
        self._tags = np.array(pipes["tagger"].labels, object)
        self._parser = pipes["parser"]
        for node in self._parser.model.walk():
            node.ops = NumpyOps(use_blis=False)

    def analyse(self, docs: list[Any]) -> list[list[Parse]]:
        lengths = [len(doc) for doc in docs]
        bounds = list(accumulate(lengths, initial=0))
        features = np.concatenate([doc.to_array(self._encoder.columns) for doc in docs])
        vectors = self._encoder.encode(features, lengths)
        tags = self._tags[(vectors @ self._tag_weights + self._tag_bias).argmax(axis=1)]
        for doc, (start, end) in zip(docs, pairwise(bounds), strict=True):
            doc.tensor = vectors[start:end]
        for batch in _batches(docs):
            self._parser.set_annotations(batch, self._parser.predict(batch))
        table = np.concatenate(
            [doc.to_array(["ORTH", "DEP", "HEAD", "SENT_START", "IDX", "SPACY"]) for doc in docs]
        )
        words = list(
            map(self._rules.tagged, self._strings(table[:, 0]), tags.tolist(), self._strings(table[:, 1]))
        )
        tokens = [
            token for start, end in pairwise(bounds) for token in self._rules.in_context(words[start:end])
        ]
        firsts = np.flatnonzero(table[:, 3] == 1)
        places = np.arange(len(table)) - np.repeat(firsts, np.diff(firsts, append=len(table)))
        heads = (table[:, 2].astype(np.int64) + places).tolist()
        offsets, spaces = table[:, 4].tolist(), table[:, 5].tolist()

        parsed: list[list[Parse]] = [[] for _ in docs]
        owners = np.searchsorted(bounds, firsts, side="right") - 1
        for owner, (start, end) in zip(
            owners.tolist(), pairwise([*firsts.tolist(), len(table)]), strict=True
        ):
            parsed[owner].append(
                self.shaped(Parse(offsets[start], tokens[start:end], heads[start:end]), spaces[start:end])
            )
        return parsed

    def _strings(self, hashes: NDArray[np.uint64]) -> list[str]:
        distinct, which = np.unique(hashes, return_inverse=True)
        strings: list[str] = np.array([self.nlp.vocab.strings[h] for h in distinct.tolist()], object)[
            which
        ].tolist()
        return strings


def _batches(docs: list[Doc]) -> Iterator[list[Doc]]:
    """The parser steps through a batch's passages together, and keeps 4 kB for each of their tokens."""
    batch: list[Doc] = []
    for doc in sorted(docs, key=len):
        batch.append(doc)
        if len(batch) * len(doc) >= _BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch
