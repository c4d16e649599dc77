"""Every difference between two JSON values."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from samebytes._fast import canonicalize
from samebytes.reference.errors import pointer_to
from samebytes.system.printable import clip, first_difference
from samebytes.values.alignment import align
from samebytes.values.exact_json import decode, dump
from samebytes.values.string_hints import excerpt, hint_for
from samebytes.values.user_data import without_user_names

_WORD = re.compile(rb"[\w\x80-\xff]+")
_WEIGHED_BYTES = 20_000
_ABSENT: Any = object()


class Difference(NamedTuple):
    pointer: str  # into the new value; into the old one for what was removed
    kind: str
    old: Any = _ABSENT
    new: Any = _ABSENT
    origin: str | None = None  # where a moved element was

    def row(self, show_text: bool) -> dict[str, Any]:
        shown = str if show_text else without_user_names
        row: dict[str, Any] = {"pointer": shown(self.pointer), "kind": self.kind}
        if self.origin is not None:
            row["from"] = shown(self.origin)
        if isinstance(self.old, str) and isinstance(self.new, str):
            row["offset"] = first_difference(self.old, self.new)
            if hint := hint_for(self.old, self.new):
                row["hint"] = hint
        for side, value in (("old", self.old), ("new", self.new)):
            if show_text and isinstance(value, str):
                row[side] = excerpt(value, row.get("offset", 0))
            elif show_text and value is not _ABSENT:
                row[side] = clip(dump(value).decode(), 100)
        return row


def differences(old: Any, new: Any, was_at: str = "", at: str = "") -> Iterator[Difference]:
    """Both values come from `decode`, and have a canonical form."""
    if type(old) is type(new) and old == new and (isinstance(old, str) or dump(old) == dump(new)):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from _in_objects(old, new, was_at, at)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _in_arrays(old, new, was_at, at)
    else:
        share_a_double = type(old) is type(new) is int and float(old) == float(new)
        yield Difference(at, "precision" if share_a_double else "changed", old, new)


def fingerprint_differences(old: Any, new: Any) -> list[Difference]:
    """Only those that move a fingerprint, between values from any parser. May raise InputError."""
    found = differences(decode(dump(old)), decode(dump(new)))
    return [each for each in found if each.kind not in ("key-order", "precision")]


def _in_objects(
    old: dict[str, Any], new: dict[str, Any], was_at: str, at: str
) -> Iterator[Difference]:
    old_order = [name for name in old if name in new]
    new_order = [name for name in new if name in old]
    if old_order != new_order:
        yield Difference(at, "key-order", old_order, new_order)
    for name in {**old, **new}:
        step = pointer_to([name])
        if name not in new:
            yield Difference(was_at + step, "removed", old=old[name])
        elif name not in old:
            yield Difference(at + step, "added", new=new[name])
        else:
            yield from differences(old[name], new[name], was_at + step, at + step)


def _in_arrays(old: list[Any], new: list[Any], was_at: str, at: str) -> Iterator[Difference]:
    old_forms, new_forms = list(map(canonicalize, old)), list(map(canonicalize, new))

    @cache
    def words(form: bytes) -> set[bytes]:
        return set(_WORD.findall(form, 0, _WEIGHED_BYTES))

    def likeness(i: int, j: int) -> float:
        ours, theirs = words(old_forms[i]), words(new_forms[j])
        return len(ours & theirs) / (len(ours | theirs) or 1)

    for i, j, moved in align(old_forms, new_forms, likeness):
        if i is not None and j is not None:
            if moved:
                yield Difference(f"{at}/{j}", "moved", origin=f"{was_at}/{i}")
            yield from differences(old[i], new[j], f"{was_at}/{i}", f"{at}/{j}")
        elif i is not None:
            yield Difference(f"{was_at}/{i}", "removed", old=old[i])
        elif j is not None:
            yield Difference(f"{at}/{j}", "added", new=new[j])
