"""`shelftag_tagger`: the trainable component around a tagging network."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from shelftag.errors import ShelftagError
from shelftag.pipes.docs import KNOWN_LABELS_KEY, read_labelled, register_extensions
from shelftag.pipes.result_pipe import SpanPipe
from shelftag.pipes.trainable import TrainableResultPipe
from shelftag.pipes.vectors import TableVectors
from shelftag.taggers.inputs import Evidence
from shelftag.taggers.lessons import Lessons
from shelftag.taggers.neural import NeuralTagger, span_table
from shelftag.taggers.rules.favouring import favouring
from shelftag.taggers.rules.names import Names
from shelftag.taggers.spans import Span, SpanTable
from shelftag.taggers.warm_start import start_from
from shelftag.text.noise import Noise
from shelftag.vectors.table import VectorTable


def _score_known_labels(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """As spaCy's `ner` scores, but a span whose label the reference leaves unknown is no error."""
    examples = list(examples)
    for example in examples:
        if (known := example.reference.user_data.get(KNOWN_LABELS_KEY)) is not None:
            known = {*known, *(ent.label_ for ent in example.reference.ents)}
            example.predicted.set_ents([ent for ent in example.predicted.ents if ent.label_ in known])
    return get_ner_prf(examples)


class TaggerPipe(SpanPipe, TrainableResultPipe):
    def __init__(
        self,
        vocab: Vocab,
        name: str,
        model: Model,
        evidence: Mapping[str, Evidence],
        noise: Noise,
        best_path: bool = True,
    ) -> None:
        super().__init__(vocab, model, name)
        self.tagger = NeuralTagger(model, evidence, noise, best_path)
        self.scorer = _score_known_labels
        self._lessons: Lessons | None = None
        self._lessons_per_step, self._lessons_weight = 0, 0.0
        register_extensions()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(favouring(self.tagger, self.names).labels)

    @property
    def label_data(self) -> tuple[str, ...]:
        return tuple(self.tagger.labels)

    @property
    def names(self) -> Names:
        return self.tagger.names

    def add_names(self, label: str, names: Iterable[str]) -> None:
        """Lean towards these names from now on. They are saved with the pipeline."""
        self.tagger.names = Names(self.vocab.lang or "xx", self.names.lists).plus({label: names}, self.labels)

    def find_spans(self, texts: list[str]) -> list[list[Span]]:
        return self.span_table(texts).by_text(texts)

    def span_table(self, texts: list[str]) -> SpanTable:
        return span_table(favouring(self.tagger, self.names), texts)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Sequence[str] | None = None,
        base: str | None = None,
        vectors: str | None = None,
        evidence_from: Sequence[str] = (),
        lessons: str | None = None,
        lessons_per_step: int = 128,
        lessons_weight: float = 4.0,
    ) -> None:
        """`vectors` is a table's folder; without it the vocabulary's table is used, if it has one.

        `base` is a pipeline's folder. Its component of this name gives the first weights, and the vectors.

        `evidence_from` names earlier components. The evidence of the same name gets what each has learnt.

        `lessons` is a file from `shelftag teach`. Each update then also learns from `lessons_per_step` of
        its texts, which together count `lessons_weight` times as much as the batch of examples.
        """
        labels = labels or sorted(
            {ent.label_ for example in get_examples() for ent in example.reference.ents}
        )
        if not labels:
            raise ShelftagError("The training data has no entities. Label some spans, or set `labels`.")
        table = VectorTable.from_disk(vectors) if vectors else getattr(self.vocab.vectors, "table", None)
        for name in evidence_from:
            self.tagger.evidence[name].from_bytes(nlp.get_pipe(name).to_bytes())  # type: ignore[union-attr]
        if base:
            state = Path(base, self.name, "state.msgpack").read_bytes()
            start_from(self.tagger, state, labels, (read_labelled(each.reference) for each in get_examples()))
        else:
            self.tagger.initialize(labels, table)
        self._lessons = Lessons.from_disk(Path(lessons)).for_labels(labels) if lessons else None
        self._lessons_per_step, self._lessons_weight = lessons_per_step, lessons_weight
        self._share_with_vocab()

    def learn(self, examples: Iterable[Example], dropout: float) -> float:
        rows = [read_labelled(example.reference) for example in examples]
        loss = self.tagger.learn(rows, dropout) if rows else 0.0
        if self._lessons is not None:
            loss += self.tagger.imitate(self._lessons, self._lessons_per_step, self._lessons_weight, dropout)
        return loss

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.tagger.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.tagger.from_bytes(data)
        self._share_with_vocab()
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        tagger = self.tagger
        return type(self), (self.vocab, self.name, self.model, tagger.evidence, tagger.noise), self.__dict__

    def _share_with_vocab(self) -> None:
        for label in self.labels:
            self.vocab.strings.add(label)
        if isinstance(self.vocab.vectors, TableVectors) and self.tagger.vectors is not None:
            self.vocab.vectors.borrow(self.tagger.vectors)
