"""`shelftag.match` and `shelftag.group`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from shelftag.errors import ShelftagError
from shelftag.extraction.bulk import Pipeline
from shelftag.matching.catalogue import look_up
from shelftag.matching.grouping import Grouping
from shelftag.matching.listings import Listing
from shelftag.matching.matcher import Matcher, check_training, listing_of, read_label
from shelftag.matching.prices import column_currency, read_prices
from shelftag.pipes.result_pipe import collection_paused
from shelftag.tables.cells import Row, as_json, as_text


@collection_paused()
def match(
    items: Iterable[Any],
    pipeline: Pipeline | None = None,
    *,
    against: Mapping[Any, Any] | None = None,
    train: Iterable[Any] | None = None,
    save: str | Path | None = None,
    model: str | Path | None = None,
    ignore: str | Iterable[str] = (),
    lang: str | None = None,
    locale: str | None = None,
) -> list[Row]:
    """`score`, `same` and `reason` for each pair: `(left, right)` or `{"left", "right"}`.

    A side is a title, or a dict with `title` and any of `brand` and `barcode`. With `against`, a catalogue
    of ids and their titles, `items` are titles and each gets its `match`. `train` has labelled pairs:
    `(left, right, label)` or `{"left", "right", "match"}`.
    """
    check_training(train is not None, save is not None, model is not None)
    matcher = Matcher(pipeline, lang=lang, locale=locale, model=model, ignore=ignore)
    if train is not None:
        examples = [_parts(item, "left", "right", "match") for item in train]
        matcher.train([(_listing(a), _listing(b), read_label(label, "`train`")) for a, b, label in examples])
    if save is not None:
        matcher.model.save(save)
    if against is None:
        pairs = (_parts(item, "left", "right") for item in _many(items))
        return matcher.match([(_listing(left), _listing(right)) for left, right in pairs])
    if not hasattr(against, "items"):
        raise ShelftagError('Give `against` as ids with their titles, as in {"A1": "Acme mug"}.')
    catalogue = dict(against.items())
    rows = list(map(_listing, _many(items)))
    return list(look_up(matcher, rows, list(map(_listing, catalogue.values())), list(catalogue)))


@collection_paused()
def group(
    items: Iterable[Any],
    pipeline: Pipeline | None = None,
    *,
    model: str | Path | None = None,
    ignore: str | Iterable[str] = (),
    lang: str | None = None,
    locale: str | None = None,
    currency: str | None = None,
    workers: int = 1,
) -> list[Row]:
    """`group`, `group_size`, `group_title`, `score` and the merged `record` for each item, in order.

    An item is a title, or a dict with `title` and any of `shop`, `price`, `currency`, `brand` and `barcode`.
    `currency`, such as "GBP", is that of prices which leave theirs open.
    """
    usual = column_currency("", currency, locale)
    matcher = Matcher(pipeline, lang=lang, locale=locale, model=model, ignore=ignore, workers=workers)
    rows = [item if isinstance(item, Mapping) else {"title": item} for item in _many(items)]
    shops, prices = [as_text(row.get("shop")).strip() for row in rows], None
    if any("price" in row for row in rows):
        stated = (as_text(row.get("currency")).strip() or usual for row in rows)
        prices = read_prices([row.get("price") for row in rows], stated, shops, matcher.lang, locale)
    grouping = Grouping(matcher, list(map(_listing, rows)), shops if any(shops) else None, prices)
    return list(map(_unshared, grouping.results()))


def _unshared(result: Row) -> Row:
    """A group's rows share one record, and each result gets a copy of its own."""
    if result["group_size"] > 1:
        result["record"] = orjson.loads(as_json(result["record"]))
    return result


def _many(items: Iterable[Any]) -> Iterable[Any]:
    if isinstance(items, str | Mapping) or hasattr(items, "columns"):
        raise ShelftagError(
            'Give a list of titles, pairs or dicts. For a data frame, use to_dict("records").'
        )
    return items


def _parts(item: Any, *keys: str) -> Sequence[Any]:
    if type(item) is tuple and len(item) == len(keys):
        return item
    if isinstance(item, Mapping) and all(key in item for key in keys):
        return [item[key] for key in keys]
    if not isinstance(item, str | Mapping) and hasattr(item, "__len__") and len(item) == len(keys):
        return list(item)
    raise ShelftagError(f"{item!r:.60} is no pair. Give a list of tuples or dicts of {', '.join(keys)}.")


def _listing(item: Any) -> Listing:
    if type(item) is str:
        return Listing(item.strip())
    fields = item if isinstance(item, Mapping) else {"title": item}
    title = fields.get("title", fields.get("text", ()))
    if not isinstance(title, str | float | None):
        raise ShelftagError(f"{item!r:.60} is no title. Give a string, or a dict with the key 'title'.")
    return listing_of(title, fields.get("brand"), fields.get("barcode"))
