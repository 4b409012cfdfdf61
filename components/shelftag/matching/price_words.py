"""What the words beside an amount in a price cell say of it. They are in each language's prices.txt."""

import re
from functools import cache
from itertools import pairwise

from shelftag.text.folding import fold, strip_diacritics
from shelftag.text.word_lists import languages, own_entries
from shelftag.values.words import WORD

Tokens = tuple[str, ...]

PERCENT = re.compile(r"(\d{1,2}) ?%|% ?(\d{1,2})")
_TOKEN = re.compile(rf"{WORD.pattern}|[/*(),;|%]|(?<!\S)-(?!\S)")
_BREAKS = frozenset("(),;|%-")
# These keys give no role by themselves.
_JOINTS = ("per", "item", "bundle", "times", "to")


def tokens(text: str, signs: list[str]) -> Tokens:
    """The words and marks of the folded text between two amounts, without their currency signs."""
    text = PERCENT.sub(" % ", text)
    for sign in signs:
        text = re.sub(
            rf"(?<![^\W\d]){re.escape(sign)}(?![^\W\d])" if sign.isalpha() else re.escape(sign), " ", text
        )
    found = _TOKEN.findall(text)
    # The word in "20% discount £8" is the percentage's.
    return tuple(word for last, word in pairwise(["", *found]) if last != "%" or not means((word,), "saving"))


@cache
def _phrases() -> dict[Tokens, set[str]]:
    """Shops of any language may stand in one file."""
    phrases: dict[Tokens, set[str]] = {("-",): {"to"}, ("/",): {"per", "bundle"}, ("*",): {"bundle", "times"}}
    for lang in languages():
        for phrase, key in own_entries(lang, "prices"):
            for spelling in (fold(phrase), strip_diacritics(fold(phrase))):
                phrases.setdefault(tuple(_TOKEN.findall(spelling)), set()).add(key)
    return phrases


def means(gap: Tokens, key: str) -> bool:
    return key in _phrases().get(gap, ())


def cue(gap: Tokens, side: str) -> str | None:
    """The role that the longest phrase touching a sum gives it. `side` is "<" before the sum, or ">"."""
    for length in range(min(len(gap), 5), 0, -1):
        for key in sorted(_phrases().get(gap[-length:] if side == "<" else gap[:length], ())):
            if (role := key.removeprefix(side)).isalpha() and role not in _JOINTS:
                return role
    return None


def cue_after(gap: Tokens, count_follows: bool) -> str | None:
    """As `cue`, and what "per" or "/" makes of the sum."""
    # "£10 (ex VAT)".
    if gap[:1] == ("(",) and ")" in gap:
        gap = gap[1:]
    if not means(gap[:1], "per"):
        return cue(gap, ">")
    if len(gap) == 1:
        return "rate" if count_follows else None
    return "each" if means(gap[1:2], "item") or means(gap[1:3], "item") else "rate"


def is_known(gap: Tokens) -> bool:
    """Whether it has only marks and listed words."""
    if not gap:
        return True
    lengths = range(min(len(gap), 5), 0, -1)
    length = next((n for n in lengths if gap[:n] in _phrases()), int(gap[0] in _BREAKS))
    return len(gap) < 40 and length > 0 and is_known(gap[length:])


def is_phrase(gap: Tokens) -> bool:
    return gap in _phrases()
