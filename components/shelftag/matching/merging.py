"""One record for a group, from those of its listings."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

Record = dict[str, Any]

_CONTENTS = ("quantity", "weight_g", "volume_ml", "total")
_KEYS = {"size": ("sizes", *_CONTENTS[1:]), "quantity": ("quantity", "total"), "color": ("colors",)}
_KEYS |= {"material": ("materials",), "age": ("age", "min_age_months", "max_age_months")}
_VOTERS = 25


def merge(records: list[Record], ignore: Collection[str]) -> Record:
    """Each key's commonest value; the first record breaks ties.

    Where listings may differ, as `ignore` allows, a list has every value, and other keys only an agreed one.
    """
    if len(records) == 1:
        return records[0]
    varying = {key for name in ignore for key in _KEYS.get(name, (name,))}
    merged: Record = {}
    for (key, first), values in zip(
        records[0].items(), zip(*map(dict.values, records), strict=True), strict=True
    ):
        if key in varying and isinstance(first, list):
            merged[key] = list(dict.fromkeys(chain(*values)))
        elif values.count(first) == len(values):
            merged[key] = first
        elif key in varying:
            merged[key] = None
        else:
            merged[key] = _commonest(values, first)
    if merged["quantity"] and merged["total"]:
        # A title that doesn't state the count may have taken one of them for all.
        totals = [record["total"] for record in records if record["quantity"] == merged["quantity"]]
        merged["total"] = _commonest(totals, None)
    return merged


def _commonest(values: Sequence[Any], default: Any) -> Any:
    stated = [value for value in values[:_VOTERS] if value not in (None, [])]
    return max(stated, key=stated.count, default=default)
