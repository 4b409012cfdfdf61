"""A tagging network with what it needs to read text: labels, vectors and evidence."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import srsly
from thinc.api import Model, set_dropout_rate

from shelftag.errors import ShelftagError, check_format
from shelftag.layers import bio
from shelftag.layers.lattice import Counts, Lattice
from shelftag.layers.weights import pack_weights, unpack_weights
from shelftag.taggers.decoding import best_path_spans, likely_spans
from shelftag.taggers.inputs import Evidence, Inputs
from shelftag.taggers.labelled import Labelled, allowed_tags
from shelftag.taggers.lessons import Lessons
from shelftag.taggers.network import initialize_network
from shelftag.taggers.rules.names import Names
from shelftag.taggers.spans import Span, SpanTable
from shelftag.text.batches import text_batches
from shelftag.text.noise import Noise
from shelftag.text.tokenizer import SPACINGS, Tokens, tokenize
from shelftag.vectors.table import VectorTable

FORMAT_VERSION = 1
BATCH_CHARACTERS = 32_000
"""Few enough for a batch's activations to stay in the processor's cache."""


class NeuralTagger:
    def __init__(
        self,
        model: Model[Inputs, Lattice],
        evidence: Mapping[str, Evidence],
        noise: Noise,
        best_path: bool = True,
    ) -> None:
        self.model, self.best_path = model, best_path
        self.evidence = dict(sorted(evidence.items()))
        self.noise = noise
        self.labels: list[str] = []
        self.vectors: VectorTable | None = None
        self.temperature = 1.0
        self.names = Names()
        self._rng = random.Random(0)

    def initialize(self, labels: Sequence[str], vectors: VectorTable | None) -> None:
        self.labels, self.vectors = list(labels), vectors
        self._rng.seed(random.random())
        initialize_network(self.model, self.inputs(tokenize(["A sample"])), bio.tag_count(len(labels)))

    def inputs(self, tokens: Tokens) -> Inputs:
        columns, count = [tokens.spacing], SPACINGS
        for evidence in self.evidence.values():
            columns.append(evidence(tokens).astype(np.int32) + count)
            count += evidence.size
        return Inputs(tokens, np.column_stack(columns), count, self.vectors)

    def lattice(self, tokens: Tokens) -> Lattice:
        if not self.labels:
            raise ShelftagError("This tagger has no weights. Train it, or load a trained pipeline.")
        return self.model.predict(self.inputs(tokens)).softened(self.temperature)

    def learn(self, rows: Sequence[Labelled], dropout: float) -> float:
        """Add the gradient of the rows' mean loss, and return that loss."""
        tokens = tokenize([row.text for row in rows])
        allowed = self.model.ops.xp.asarray(allowed_tags(tokens, rows, self.labels))
        return self._backprop(tokens, Lattice.loss, allowed, dropout, 1 / len(rows))

    def imitate(self, lessons: Lessons, count: int, weight: float, dropout: float) -> float:
        """Add `weight` times the gradient of the mean loss on `count` of a teacher's texts."""
        texts, marginals = lessons.draw(count, self._rng)
        targets = self.model.ops.xp.asarray(marginals)
        return self._backprop(
            tokenize(texts), Lattice.distillation_loss, targets, dropout, weight / len(texts)
        )

    def _backprop(self, tokens: Tokens, loss_of: Any, targets: Any, dropout: float, scale: float) -> float:
        if not len(tokens):
            return 0.0
        set_dropout_rate(self.model, dropout)
        lattice, backprop = self.model.begin_update(self.inputs(self.noise.apply(tokens, self._rng)))
        loss, gradient = loss_of(lattice, targets)
        backprop(Counts(gradient.tags * scale, gradient.steps * scale))  # type: ignore[arg-type]
        return float(loss) * scale

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(
            {
                "version": FORMAT_VERSION,
                "labels": self.labels,
                "temperature": self.temperature,
                "vectors": None if self.vectors is None else self.vectors.to_bytes(),
                "evidence": {name: evidence.to_bytes() for name, evidence in self.evidence.items()},
                "names": [self.names.lang, self.names.lists],
                "weights": pack_weights(self.model),
            }
        )

    def from_bytes(self, data: bytes) -> None:
        state = srsly.msgpack_loads(data)
        check_format("The pipeline's tagger", state["version"], FORMAT_VERSION)
        self.labels, self.temperature = state["labels"], state["temperature"]
        self.vectors = state["vectors"] and VectorTable.from_bytes(state["vectors"])
        self.names = Names(*state.get("names", ()))
        for name, evidence in self.evidence.items():
            evidence.from_bytes(state["evidence"][name])
        unpack_weights(self.model, state["weights"])


def find_spans(tagger: Any, texts: Sequence[str]) -> list[list[Span]]:
    return span_table(tagger, texts).by_text(texts)


def span_table(tagger: Any, texts: Sequence[str]) -> SpanTable:
    """With any tagger that has `lattice` and `labels`. Viterbi decodes it, unless `best_path` is false."""
    decode = best_path_spans if getattr(tagger, "best_path", True) else likely_spans
    tables, first_text = [], 0
    for tokens in token_batches(texts):
        if len(tokens):
            tables.append(decode(tagger.lattice(tokens)).table(tokens, tagger.labels, first_text))
        first_text += len(tokens.texts)
    return SpanTable.joined(tables)


def token_batches(texts: Sequence[str]) -> Iterator[Tokens]:
    """The texts' tokens, in order, about BATCH_CHARACTERS at a time."""
    return (tokenize(texts[batch]) for batch in text_batches(texts, BATCH_CHARACTERS))
