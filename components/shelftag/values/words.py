"""Looking up a span's words in a language's lists, whatever their case and diacritics."""

import re
from collections.abc import Iterable
from functools import cache

from shelftag.text.folding import fold_words, strip_diacritics
from shelftag.text.word_lists import word_list

# Vowel signs of Indic scripts are no word characters to `re`, so a word is what isn't a separator.
WORD = re.compile(r"[^\s\d!-/:-@\[-`{-~\ufffd]+|\d+|[+&]")


class Words:
    """Some of a language's lists as one. Where they share a phrase, the first list wins."""

    def __init__(self, lang: str, *names: str) -> None:
        entries = {phrase: key for name in reversed(names) for phrase, key in word_list(lang, name).items()}
        phrases = [" ".join(WORD.findall(phrase)) for phrase in fold_words(list(entries))]
        bare = strip_diacritics("\n".join(phrases)).split("\n") if phrases else []
        # Text with diacritics must have the right ones, since "đỏ" is red and "độ" a degree.
        self.keys = dict(zip(bare + phrases, 2 * list(entries.values()), strict=True))
        self.keys.pop("", None)
        self._longest: dict[str, int] = {}
        for first, *others in sorted(map(str.split, self.keys), key=len):
            self._longest[first] = 1 + len(others)

    def find(self, folded: str) -> list[str]:
        """The key of each listed phrase in a folded text, in order. The longest phrase wins."""
        if folded in self.keys:
            return [self.keys[folded]]
        words, found, place = WORD.findall(folded), [], 0
        while place < len(words):
            for length in range(min(self._longest.get(words[place], 0), len(words) - place), 0, -1):
                key = self.keys.get(" ".join(words[place : place + length]))
                if key is not None:
                    found.append(key)
                    place += length - 1
                    break
            place += 1
        return found

    def starts(self, folded: str) -> str | None:
        """The key of the phrase that a folded text begins with."""
        words = WORD.findall(folded)
        return self._first_key(words[:length] for length in range(len(words), 0, -1))

    def ends(self, folded: str) -> str | None:
        """The key of the longest phrase that a folded text ends with."""
        words = WORD.findall(folded)
        return self._first_key(words[start:] for start in range(len(words)))

    def _first_key(self, phrases: Iterable[list[str]]) -> str | None:
        return next((self.keys[phrase] for phrase in map(" ".join, phrases) if phrase in self.keys), None)

    def find_loosely(self, folded: str) -> list[str]:
        """For a text known to hold such a phrase, where a wrong diacritic is a slip."""
        return self.find(folded) or ([] if folded.isascii() else self.find(strip_diacritics(folded)))


words = cache(Words)


@cache
def grammar(lang: str, role: str) -> tuple[str, ...]:
    """The phrases with one role in grammar.txt, in order: the language's own come last."""
    return tuple(phrase for phrase, key in word_list(lang, "grammar").items() if key == role)


def head_is_first(lang: str) -> bool:
    return grammar(lang, "head")[-1] == "first"
