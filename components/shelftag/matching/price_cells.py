"""Which amount in a shop's price cell is what one item sells for. Where that is open, none is."""

import re
from itertools import pairwise

from shelftag.matching.price_words import PERCENT, Tokens, cue, cue_after, is_known, is_phrase, means, tokens
from shelftag.values.money import Sum, fold_money, scan_sums

CAUSES = {
    "none": "no price",
    "several": "several amounts, and no word for which is the price",
    "range": "a range, or one end of it",
    "bundle": "a price for several, or in instalments",
    "rate": "a price per measure or period",
    "old": "a former or list price",
    "saving": "a saving",
    "extra": "a charge or a threshold",
    "member": "a price with a condition",
    "untaxed": "a price before tax",
    "unclear": "a number that may be no price",
}
_SELLING = ("now", "plain", "usual", "each")
_MOST_SUMS = 12
_TAG = re.compile(r"<(del|s|strike)\b[^<>]{0,200}>.{0,300}?</\1>|</?[a-z][^<>]{0,200}>", re.IGNORECASE)
# Shops hide a price as "1.x90.000đ".
_MASKED = re.compile(r"\d[.,]?(?:x+|\?+)[.,]?\d*[.,]\d{3}|\d[.,]?xx")
_MINUS = re.compile(r"(?<![^\s(])-[^\w\s]?$")
_TWO_DECIMALS = re.compile(r"[.,]\d\d$")


def selling_price(text: str, locale: str | None, mark: str | None) -> tuple[Sum, str] | str:
    """The sum and its digits as written, or else a key of CAUSES."""
    folded = fold_money(_TAG.sub(" ", text))
    sums = list(scan_sums(folded, text, None, locale, mark))
    if not sums or len(sums) > _MOST_SUMS or _MASKED.search(folded):
        return "unclear" if sums else "none"
    roles = _roles(folded, sums)
    for wanted in _SELLING:
        if found := [one for one, role in zip(sums, roles, strict=True) if role == wanted]:
            savings = [one.amount for one, role in zip(sums, roles, strict=True) if role == "saving"]
            if (chosen := _one_of(found, savings, folded)) is None:
                return "several"
            former = (one.amount for one, role in zip(sums, roles, strict=True) if role in ("old", "usual"))
            if wanted == "plain" and chosen.amount > max(former, default=chosen.amount):
                return "several"
            digits = folded[chosen.start : chosen.end]
            if not chosen.signs and (signed := next((one for one in sums if one.signs), None)):
                chosen = chosen._replace(signs=signed.signs, currency=signed.currency)
            # Those who write "0.95p" mean 95p.
            is_odd = chosen.scale < 1 and not re.fullmatch(r"\d+\D+", digits)
            return "unclear" if is_odd else (chosen, digits) if chosen.amount else "none"
    return next(filter(None, roles), "unclear")


def _one_of(sums: list[Sum], savings: list[float], folded: str) -> Sum | None:
    """A conversion leaves the first amount standing, and a discount that fits two picks the lower."""
    first = sums[0]
    rivals = [one for one in sums if not (one.currency and first.signs) or one.currency == first.currency]
    low, high = min(rivals, key=lambda one: one.amount), max(one.amount for one in rivals)
    if low.amount == high:
        return first
    cuts = (int(before or after) for before, after in PERCENT.findall(folded))
    fits = any(abs(100 - 100 * low.amount / high - cut) <= 1 for cut in cuts)
    fits = fits or any(abs(high - low.amount - saving) < 0.005 for saving in savings)
    return low if fits and len({one.amount for one in rivals}) == 2 else None


def _roles(folded: str, sums: list[Sum]) -> list[str | None]:
    """One of _SELLING or CAUSES for each sum, or None for a number that is no money."""
    edges = [0, *(edge for one in sums for edge in (one.start, one.end)), len(folded)]
    texts = [folded[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    signs = sorted({sign for one in sums for sign in one.signs}, key=len, reverse=True)
    gaps = [tokens(text, signs) for text in texts]
    is_money = [_is_money(place, sums, texts, gaps) for place in range(len(sums))]
    before = [cue(gap, "<") for gap in gaps[:-1]]
    after = [cue_after(gap, is_money[place + 1 : place + 2] == [False]) for place, gap in enumerate(gaps[1:])]
    no_amounts = set()
    for left, right in pairwise(range(len(sums))):
        gap, text, count = gaps[right], texts[right], sums[left].amount
        if means(gap, "to") or (not gap and re.search("[-~]", text) and not _MINUS.search(f"0{text}")):
            after[left] = before[right] = "range"
        elif not is_money[left] and means(gap, "bundle") and count > 1 and count % 1 == 0:
            before[right] = "bundle"
            no_amounts.add(left)
        elif not is_money[right] and (after[left] == "rate" or means(gap, "times")) and len(gap) == 1:
            after[left] = after[left] or "bundle"
            no_amounts.add(right)
        elif not (is_money[right] or gap or gaps[right + 1]) and sums[right].end - sums[right].start == 2:
            # Raised cents that lost their mark, or a count.
            after[left] = "unclear"
            no_amounts.add(right)
        elif after[left] and after[left] == before[right] and is_phrase(gap):
            # "£450 RRP £599" and "£150 delivery £5": the words go with one side.
            if ":" in text or (sums[right].amount > count) == (after[left] in ("old", "plain")):
                after[left] = None
            else:
                before[right] = None
        elif after[left] == "saving" and is_phrase(gap):
            before[right] = before[right] or "extra"
    is_alone = not any(is_money) and all(map(is_known, gaps))
    roles: list[str | None] = []
    for place, one in enumerate(sums):
        is_minus = _MINUS.search(f"0{texts[place]}" if place else texts[0])
        cues = filter(None, (before[place], after[place], is_minus and "saving"))
        is_labelled = before[place] == "now" and is_known(gaps[place + 1])
        has_cents = _TWO_DECIMALS.search(folded, one.start, one.end) and is_known(gaps[place])
        counts = (is_money[place] or is_alone or is_labelled or has_cents) and place not in no_amounts
        roles.append(min(cues, key=_rank, default="plain") if counts else None)
    return roles


def _is_money(place: int, sums: list[Sum], texts: list[str], gaps: list[Tokens]) -> bool:
    """The sign between two numbers is one's only: "300 TL 3 x 100 TL", "Pack of 6 £3"."""
    one, before, after = sums[place], texts[place], texts[place + 1]
    if not one.signs:
        return one.scale != 1 and (is_known(gaps[place]) or cue(gaps[place], "<") is not None)
    sign = one.signs[0]
    leads, trails = before.rstrip(" .:").endswith(sign), after.lstrip(" .,-").startswith(sign)
    if one.scale != 1 or leads == trails:
        return True
    if trails:
        return after != f" {sign}" or place + 1 == len(sums)
    was_led = place > 0 and texts[place - 1].rstrip(" .:").endswith(sign)
    return place == 0 or was_led or before.lstrip() != f"{sign} "


def _rank(role: str) -> int:
    """Any doubt outweighs a word for the price."""
    return {"now": 1, "usual": 2, "each": 2, "plain": 3}.get(role, 0)
