"""Texts to results, a chunk at a time, with no Doc wherever the pipeline's components allow it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from shelftag.errors import ShelftagError
from shelftag.extraction.certainty import check_min_score, keep_sure
from shelftag.extraction.loading import DEFAULT_PIPELINE, language_of, load, shipped_names
from shelftag.extraction.names import brands_by_text, with_names
from shelftag.pipes.docs import Result, read_result
from shelftag.pipes.result_pipe import ResultPipe, collection_paused
from shelftag.pipes.tagger import TaggerPipe
from shelftag.pipes.values import ValuesPipe
from shelftag.taggers.decoding import with_doubtful_spans
from shelftag.taggers.spans import SpanTable
from shelftag.values.title_records import TitleRecords

CHUNK_SIZE = 1024

Pipeline = str | Path | Language

# Only shipped pipelines are kept between calls: a folder may have been trained again since.
_load_shipped = lru_cache(maxsize=2)(load)


class Extractor:
    """Holds a pipeline, and gives the results of one chunk of texts."""

    def __init__(
        self,
        pipeline: Pipeline = DEFAULT_PIPELINE,
        *,
        locale: str | None = None,
        min_score: float | None = None,
        names: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        """For a call to take `brands`, `names` must have a list for BRAND, if only an empty one."""
        check_min_score(min_score)
        self.min_score = min_score
        if not isinstance(pipeline, Language):
            pipeline = _load_shipped(pipeline) if pipeline in shipped_names() else load(pipeline)
        if names is not None:
            pipeline, self._names = with_names(pipeline, names)
        self.nlp = pipeline
        self.locale = locale
        self.lang = language_of(self.nlp)
        self._components: list[Any] = [
            pipe.for_locale(locale) if locale and isinstance(pipe, ResultPipe) else pipe
            for _, pipe in self.nlp.pipeline
        ]

    @property
    def labels(self) -> list[str]:
        return list(
            dict.fromkeys(label for pipe in self._components for label in getattr(pipe, "labels", ()))
        )

    @property
    def columns(self) -> dict[str, Any]:
        """The record's keys and their types."""
        return {key: kind for pipe in self._components for key, kind in getattr(pipe, "columns", {}).items()}

    @property
    def title_records(self) -> TitleRecords | None:
        """What builds the records, if they are those of product titles."""
        builders = [getattr(pipe, "records", None) for pipe in reversed(self._components)]
        return next((records for records in builders if isinstance(records, TitleRecords)), None)

    def __call__(self, texts: list[str], brands: Sequence[object] | None = None) -> list[Result]:
        if brands is not None:
            self._names.own_brands = brands_by_text(texts, brands)
        if self.min_score is None:
            return self._annotated(texts)
        with with_doubtful_spans():
            results = self._annotated(texts)
        keep_sure(results, self.min_score, self._components)
        return results

    def span_table(self, texts: list[str]) -> SpanTable:
        """Every span, for a caller that needs few of them as results."""
        match self._components:
            case [TaggerPipe() as tagger, ValuesPipe()]:
                return tagger.span_table(texts)
        return SpanTable.of(result["spans"] for result in self._annotated(texts))

    def _annotated(self, texts: list[str]) -> list[Result]:
        if not all(isinstance(pipe, ResultPipe) for pipe in self._components):
            with self.nlp.memory_zone():
                docs: Iterable[Doc] = map(self.nlp.make_doc, texts)
                for pipe in self._components:
                    docs = pipe.pipe(docs) if hasattr(pipe, "pipe") else map(pipe, docs)
                return list(map(read_result, docs))
        with collection_paused():
            results = [{"text": text, "spans": []} for text in texts]
            for pipe in self._components:
                pipe.annotate(results)
        return results


def extract(
    texts: Iterable[str | None],
    pipeline: Pipeline = DEFAULT_PIPELINE,
    *,
    locale: str | None = None,
    min_score: float | None = None,
    names: Mapping[str, Iterable[str]] | None = None,
) -> Iterator[Result]:
    """One result for each text, lazily and in order. A missing text (None or NaN) counts as an empty one.

    With `min_score`, spans below it move to `unsure`, and a result's `score` is that of its least sure span.
    `names` has lists that the tagger leans towards, such as {"BRAND": ["Acme"]}.
    """
    if isinstance(texts, str):
        raise ShelftagError("`extract` takes many texts. For one, pass a list: extract([text]).")
    return _results(iter(texts), Extractor(pipeline, locale=locale, min_score=min_score, names=names))


def _results(texts: Iterator[Any], extractor: Extractor) -> Iterator[Result]:
    while chunk := list(islice(texts, CHUNK_SIZE)):
        # The last chunk's results are freed in the pause, which spares a stream its collections.
        with collection_paused():
            results = extractor([text if type(text) is str else _as_text(text) for text in chunk])
        yield from results


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    if value is None or (isinstance(value, float) and value != value):
        return ""
    raise ShelftagError(f"`extract` takes strings, but got the {type(value).__name__} {value!r:.40}.")
