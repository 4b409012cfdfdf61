"""Spans over tokens, over characters, and as the dicts of a result."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from shelftag.text.tokenizer import Tokens

Span = dict[str, Any]
"""start, end, label, text, score and value, as in a result."""


class SpanTable(NamedTuple):
    """The spans of several texts, in order, one entry each. A dict costs as much as tagging a token."""

    owners: NDArray[np.integer]
    starts: NDArray[np.integer]
    ends: NDArray[np.integer]
    labels: NDArray[np.object_]
    scores: NDArray[np.float64]

    @classmethod
    def of(cls, by_text: Iterable[list[Span]]) -> Self:
        """A span with no score counts as sure."""
        rows = [
            (owner, span["start"], span["end"], span["label"], span.get("score") or 1)
            for owner, spans in enumerate(by_text)
            for span in spans
        ]
        columns = np.array(rows, "i8, i4, i4, O, f8")
        return cls(*(columns[name] for name in columns.dtype.names or ()))

    @classmethod
    def joined(cls, tables: Sequence["SpanTable"]) -> Self:
        return cls(*map(np.concatenate, zip(*tables, strict=True))) if tables else cls.of([])

    def only(self, chosen: NDArray) -> Self:
        return type(self)(*(column[chosen] for column in self))

    def by_text(self, texts: Sequence[str]) -> list[list[Span]]:
        found: list[list[Span]] = [[] for _ in texts]
        for owner, start, end, label, score in zip(*(column.tolist() for column in self), strict=True):
            found[owner].append(
                {
                    "start": start,
                    "end": end,
                    "label": label,
                    "text": texts[owner][start:end],
                    "score": score,
                    "value": None,
                }
            )
        return found


class TokenSpans(NamedTuple):
    """Spans in the order of their tokens, one entry each."""

    firsts: NDArray[np.integer]
    lasts: NDArray[np.integer]
    labels: NDArray[np.integer]
    scores: NDArray[np.floating]

    def table(self, tokens: Tokens, names: Sequence[str], first_text: int = 0) -> SpanTable:
        return SpanTable(
            tokens.owners[self.firsts] + first_text,
            tokens.starts[self.firsts],
            tokens.ends[self.lasts],
            np.array(names, object)[self.labels],
            self.scores.astype(np.float64).round(4),
        )


def spans_of_tags(tags: NDArray[np.integer]) -> TokenSpans:
    """The spans of legal BIO tags, each with a score of 1."""
    firsts = np.flatnonzero(tags % 2)
    continued = np.append((tags[1:] > 0) & (tags[1:] % 2 == 0), False)
    return TokenSpans(
        firsts, np.flatnonzero((tags > 0) & ~continued), tags[firsts] // 2, np.ones(len(firsts))
    )
