"""Currency signs, codes and names, and which currency each can stand for."""

import re
from functools import lru_cache

from shelftag.text.folding import fold, plain
from shelftag.text.word_lists import languages, word_list
from shelftag.values.locales import parse_locale

# Codes that are also everyday words, and mostly mean those.
_WORDS = {"all", "top", "try", "cup", "mad", "pen", "bob", "sos", "gel", "mop", "amd", "bam", "rub", "ron"}


class Currencies:
    def __init__(self, lang: str | None, locale: str | None) -> None:
        self.local = _local_currency(locale)
        self.meanings: dict[str, list[str]] = {code.lower(): [code] for code in _iso_codes()}
        self.scales: dict[str, str] = {}
        self.cents: dict[str, str] = {}
        """Each name of a hundredth, with the sign of its currency, or "" if many have it."""
        spoken = lang or (parse_locale(locale).language if locale else None)
        for language in [lang] if lang else languages():
            for sign, key in word_list(language, "money").items():
                for spelling in (fold(sign), plain(sign) if len(sign) > 2 else fold(sign)):
                    if key.startswith("cent"):
                        # "kr" is a kuruş only in Turkish.
                        if language == spoken or spelling not in self.meanings:
                            self.cents[spelling] = key.removeprefix("cent").strip()
                    elif key.isupper():
                        self.meanings[spelling] = key.split()
                    else:
                        self.scales[spelling] = key
        if locale and self.local:
            own = parse_locale(locale).currency_symbols.get(self.local, self.local)
            self.meanings.setdefault(fold(own), [self.local])
        self._longest = max(map(len, self.meanings))

    def around(self, before: str, after: str, text: str) -> list[str]:
        """The signs that touch an amount, from the folded text on each side of it."""
        leading = self._touching(before.rstrip(" .:")[::-1], backwards=True)
        after = re.sub(r"^(?:[.,/]-+|,)? ?\(?", "", after)
        trailing = self._touching(after, backwards=False)
        # In "$5 €4" and "8000 (USD 2179)" the second sign has an amount of its own.
        if trailing and leading and after[len(trailing) :].lstrip(" .")[:1].isdecimal():
            trailing = None
        return [sign for sign in (leading, trailing) if sign and (sign not in _WORDS or _is_code(sign, text))]

    def _touching(self, text: str, backwards: bool) -> str | None:
        for length in range(min(self._longest, len(text)), 0, -1):
            sign = text[:length][::-1] if backwards else text[:length]
            if sign in self.meanings and not _inside_word(text[length - 1 : length + 1]):
                return sign
        return None

    def settle(self, signs: list[str]) -> str | None:
        """The one currency that the signs can stand for, or the locale's if it is among them."""
        choices = [self.meanings[sign] for sign in signs]
        for choice in choices:
            if len(choice) == 1:
                return choice[0]
        return self.local if any(self.local in choice for choice in choices) else None


currencies = lru_cache(maxsize=16)(Currencies)


@lru_cache(maxsize=1000)
def decimals(currency: str | None) -> int:
    """How many a price in this currency has: 0 for the đồng, and 3 where a thousandth is a coin."""
    from babel.numbers import get_currency_precision

    return get_currency_precision(currency) if currency else 2


def _is_code(word: str, text: str) -> bool:
    """ "Top 10" and "TRY 5 FLAVOURS" name no currency, but "Price: TRY 50" and "50 TRY" do."""
    return word.upper() in text and (not text.isupper() or sum(map(str.isalpha, text)) == len(word))


def _inside_word(pair: str) -> bool:
    # Chinese and Japanese put no spaces between words.
    return len(pair) == 2 and pair.isalpha() and max(pair) < "\u3000"


def _local_currency(locale: str | None) -> str | None:
    if not locale or not (territory := parse_locale(locale).territory):
        return None
    from babel.numbers import get_territory_currencies

    return next(iter(get_territory_currencies(territory)), None)


def _iso_codes() -> set[str]:
    """Those in use since 2000, from CLDR."""
    from babel.core import get_global

    return {
        code
        for used in get_global("territory_currencies").values()
        for code, _, end, is_tender in used
        if is_tender and (end is None or end[0] >= 2000)
    }
