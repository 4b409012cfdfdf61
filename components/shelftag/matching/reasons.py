"""A verdict's reason in words, such as "size differs: 128 GB, 256 GB". The left title comes first."""

import re

import numpy as np
from numpy.typing import NDArray

from shelftag.layers.kernels import first_rows
from shelftag.matching import facts
from shelftag.matching.differences import DIFFERENCES
from shelftag.matching.overlap import CLUES
from shelftag.matching.scoring import BY_BARCODE, BY_BLANK, BY_LABEL, Verdicts
from shelftag.matching.words import ACCESSORY, EDITION, FLAVOUR, ORDINARY

_WORD = re.compile(r"[^\s,;()\[\]/|]*")
_BREAK = re.compile(r"[,;()\[\]/|]| - ")
_UNSTATED = {"quantity": "1", "condition": "new"}
_NAMES = {"color": "colour", "fits": "what it fits"}
_QUOTED = {"model": "code", "wording": "word", "edition": "edition", "number": "number"}
_NAMING, _MOST_WORDS = {ORDINARY, EDITION, ACCESSORY, FLAVOUR}, 3
_EDITION, _WORDING = DIFFERENCES.index("edition"), DIFFERENCES.index("wording")
_CLUE = {name: place for place, name in enumerate(CLUES)}


def reasons(verdicts: Verdicts, cut: float) -> list[str]:
    """`cut` is the logit from which a pair is the same product."""
    is_same, count = verdicts.logits >= cut, len(DIFFERENCES)
    rules, has_rivals = verdicts.evidence.rules, verdicts.evidence.pairs["rivals"] > 0
    # A doubtful difference explains only a pair that was rejected.
    ranks = 2 * verdicts.evidence.certain[:, :count] + rules[:, :count] * ~is_same[:, None]
    # Two kinds of thing are a surer reason than the guess that one goes with the other.
    ranks[:, 0] -= (ranks[:, 0] == 1) & has_rivals.any(1)
    # "Chocolate, Vanilla" says more than "none, Vanilla".
    ranks[has_rivals.all(1) & rules[:, _WORDING], _EDITION] = 0
    first = np.where(ranks.any(1), ranks.argmax(1), -1)
    parts = (verdicts.decided.tolist(), is_same.tolist(), first.tolist())
    return list(map(_Explainer(verdicts).reason, range(len(first)), *parts))


class _Explainer:
    """Its arrays have the left title first. They are read through memory views, which give plain numbers."""

    def __init__(self, verdicts: Verdicts) -> None:
        pairs = verdicts.evidence.pairs
        self.listings = listings = pairs.listings

        def as_given(sides: NDArray) -> memoryview:
            return np.where(pairs.swapped, sides[:, ::-1].T, sides.T).T.data

        clues = pairs.clues.copy()
        # The two rival codes are those that one side found.
        code, their_code = pairs.clue("code"), pairs.clue("their_code")
        clues[..., _CLUE["code"]] = np.where(
            code[:, :1] >= 0,
            np.column_stack([code[:, 0], their_code[:, 0]]),
            np.column_stack([their_code[:, 1], code[:, 1]]),
        )
        self.fitting = pairs["has_fits"].argmax(1) ^ pairs.swapped
        self.places, self.clues = as_given(pairs.pairs), as_given(clues)
        self.facts, self.states = as_given(pairs.shown.swapaxes(1, 2)), pairs.states.data
        self.shares = pairs["found"].mean(1).tolist()
        self.found, words = pairs.found.data, listings.words
        self.found_starts = as_given(first_rows(pairs.word_sizes.ravel()).reshape(-1, 2))
        self.roles, self.sorts, self.meanings = (words[name].data for name in ("role", "sort", "meaning"))
        self.bounds, self.offsets = listings.bounds.data, listings.words["offset"].data
        self.span_starts, self.span_ends = listings.words["span_start"].data, listings.words["span_end"].data

    def reason(self, row: int, decided: int, same: bool, difference: int) -> str:
        if decided == BY_BLANK:
            return "a title is empty"
        if decided == BY_LABEL:
            return f"labelled as {'the same' if same else 'different'}"
        if decided == BY_BARCODE:
            ours, theirs = (f"{self.listings.barcodes[self.places[row, side]]:013}" for side in (0, 1))
            return f"same barcode: {ours}" if same else f"barcode differs: {ours}, {theirs}"
        found = self._difference(row, DIFFERENCES[difference]) if difference >= 0 else None
        if same:
            return f"{self._agreement(row)}, although {found}" if found else self._agreement(row)
        if found:
            return found
        ours, theirs = self._both(row, "word")
        own = f"; they differ in {ours}, {theirs}" if ours and theirs else f"; only one has {ours or theirs}"
        return f"{self.shares[row]:.0%} of the words in common{own if ours or theirs else ''}"

    def _agreement(self, row: int) -> str:
        parts = [f"same model: {code}" for code in self._both(row, "shared_code") if code][:1]
        for attribute in (facts.SIZE, facts.QUANTITY, facts.COLOR):
            if self.states[row, attribute] == facts.AGREES:
                name, shown = facts.ATTRIBUTES[attribute], self.listings.shown[self.facts[row, 0, attribute]]
                parts.append(f"same {_NAMES.get(name, name)}: {shown}")
        return "; ".join([*parts, f"{self.shares[row]:.0%} of the words in common"])

    def _difference(self, row: int, name: str) -> str | None:
        if name == "accessory":
            named = (*self._both(row, "accessory"), self._word(row, self.fitting[row], "product"))
            return f"one is an accessory: {next(filter(None, named), '')}"
        ours, theirs = self._stated(row, 0, name), self._stated(row, 1, name)
        said = f"{_NAMES.get(name, name)} differs: {ours or 'none'}, {theirs or 'none'}"
        return said if ours or theirs else None

    def _stated(self, row: int, side: int, name: str) -> str | None:
        if name in _QUOTED:
            return self._word(row, side, _QUOTED[name])
        if name in facts.ATTRIBUTES:
            place = self.facts[row, side, facts.ATTRIBUTES.index(name)]
            return self.listings.shown[place] if place >= 0 else _UNSTATED[name]
        return self._name(row, side, name)

    def _name(self, row: int, side: int, clue: str) -> str:
        """The span around a word, spelt as in a record."""
        listing = self.places[row, side]
        word = self.bounds[listing] + self.clues[row, side, _CLUE[clue]]
        written = self.listings.items[listing].text[self.span_starts[word] : self.span_ends[word]]
        return self.listings.readings[clue.upper()][written].shown

    def _both(self, row: int, clue: str) -> list[str]:
        return [self._word(row, 0, clue), self._word(row, 1, clue)]

    def _word(self, row: int, side: int, clue: str) -> str:
        """As written, with what is glued to it."""
        listing, place = self.places[row, side], self.clues[row, side, _CLUE[clue]]
        if place < 0:
            return ""
        start, text = self.bounds[listing], self.listings.items[listing].text
        first, last = self._phrase(row, side, place) if clue in ("word", "accessory") else (place, place)
        quoted = [self.offsets[start + at] for at in (first, place, last)]
        if _BREAK.search(text, quoted[0], quoted[2]):
            quoted = quoted[1:2]
        found = _WORD.match(text, quoted[-1])
        return text[quoted[0] : found.end()].rstrip(".:-") if found else ""

    def _phrase(self, row: int, side: int, place: int) -> tuple[int, int]:
        """The first and last place of the name that a word is part of: "Door Seal", "giải khát"."""
        listing, found = self.places[row, side], self.found_starts[row, side]
        start, size = self.bounds[listing], self.bounds[listing + 1] - self.bounds[listing]
        role, meaning = self.roles[start + place], self.meanings[start + place]

        def belongs(at: int) -> bool:
            if not 0 <= at < size or self.meanings[start + at] != meaning:
                return False
            is_own = self.found[found + at] == 0 and self.roles[start + at] == role
            return bool(meaning) or (is_own and self.sorts[start + at] in _NAMING)

        first = last = place
        while last - first + 1 < _MOST_WORDS and belongs(first - 1):
            first -= 1
        while last - first + 1 < _MOST_WORDS and belongs(last + 1):
            last += 1
        return first, last
