"""Making span scores mean what they say, and checking that spans can be chosen by them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from shelftag.layers.lattice import Lattice
from shelftag.taggers.decoding import best_path_spans, likely_spans
from shelftag.taggers.labelled import Labelled
from shelftag.taggers.neural import token_batches
from shelftag.taggers.spans import TokenSpans
from shelftag.training.evaluation import Evaluation

_TEMPERATURES = np.geomspace(0.7, 4, 26).round(3).tolist()
_CHANCE_GAP = 1.0

_Decoder = Callable[[Lattice], TokenSpans]


def calibrate(nlp: Language, dev: Sequence[Labelled]) -> None:
    """Give each tagger the temperature at which its best paths' spans have the least log loss on `dev`."""
    for name, pipe in nlp.pipeline:
        if tagger := getattr(pipe, "tagger", None):
            tagger.temperature = 1.0
            evaluate = _evaluator(tagger, dev)
            losses = {t: _log_loss(evaluate(best_path_spans, t)) for t in _TEMPERATURES}
            tagger.temperature = best = min(losses, key=lambda t: (losses[t], abs(t - 1)))
            if not getattr(tagger, "best_path", True):
                # A tagger that is seldom sure, as after very few labels, would give too few likely spans.
                path, likely = (evaluate(way, best).overall.f1 for way in (best_path_spans, likely_spans))
                tagger.best_path = nlp.get_pipe_config(name)["best_path"] = path > likely + _CHANCE_GAP


def _evaluator(tagger: Any, dev: Sequence[Labelled]) -> Callable[[_Decoder, float], Evaluation]:
    """The network runs once, for every way of decoding and every temperature."""
    batches = [(tokens, tagger.lattice(tokens)) for tokens in token_batches([row.text for row in dev])]

    def evaluate(decode: _Decoder, temperature: float) -> Evaluation:
        found = (
            {"spans": spans}
            for tokens, lattice in batches
            for spans in decode(lattice.softened(temperature))
            .table(tokens, tagger.labels)
            .by_text(tokens.texts)
        )
        return Evaluation.of(dev, found)

    return evaluate


def _log_loss(evaluation: Evaluation) -> float:
    chances = [score if right else 1 - score for score, right in evaluation.scored_spans()]
    return float(-np.log(np.clip(chances, 1e-4, None)).sum())
