"""JSON values as the traffic tools compare them.

The reference's parser rounds big integers, and orjson's drops repeated names. Here every whole
number is an exact int, however it was spelled, and nothing that the spec refuses is lost.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import orjson

from samebytes.reference.canonical import checked
from samebytes.reference.parse import RepeatedName, parse

_LONGEST_FINITE_INTEGER = 310
_NOT_SPACE = re.compile(r"[^ \t\r\n]")


class _NotFinite(float):
    """orjson would write a plain NaN or infinity as null. It refuses a subclass."""


class InOrder:
    """A part of a value whose key order `dump` keeps even while it sorts the rest."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) <= _LONGEST_FINITE_INTEGER else _NotFinite("inf")


def _fraction(spelling: str) -> int | float:
    double = float(spelling)
    if not double.is_integer():
        return double if math.isfinite(double) else _NotFinite(double)
    if abs(double) < 2**53:
        return int(double)
    exact = int(Decimal(spelling))
    # Dropping a fraction can land on a tie, which would round the other way.
    return exact if float(exact) == double else int(double)


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any] | RepeatedName:
    if len(members := dict(pairs)) == len(pairs):
        return members
    names = Counter(name for name, _ in pairs)
    return RepeatedName(max(names, key=names.__getitem__))


DECODER = json.JSONDecoder(
    parse_int=_integer, parse_float=_fraction, parse_constant=_NotFinite, object_pairs_hook=_members
)


def decode(text: str | bytes) -> Any:
    """One JSON text. Its canonical form, or refusal, is the one that the reference gives."""
    try:
        return DECODER.decode(
            text.removeprefix("\ufeff") if isinstance(text, str) else text.decode("utf-8-sig")
        )
    except (ValueError, RecursionError):
        return parse(text)  # which raises the refusal in the reference's words


def after_space(text: str, position: int) -> int:
    found = _NOT_SPACE.search(text, position)
    return found.start() if found else len(text)


def dump(value: Any, *, sort: bool = False, sort_all: bool = False) -> bytes:
    """Compact JSON that differs when the values do. What the spec refuses is an InputError."""
    option = orjson.OPT_SORT_KEYS if sort or sort_all else 0
    default = _unwrapped if sort_all else _as_sent
    try:
        return orjson.dumps(value, default, option)
    except orjson.JSONEncodeError:
        checked(_without_wrappers(value))
        return orjson.dumps(_with_integers_spelled(value), default, option)


def _unwrapped(part: InOrder) -> Any:
    return part.value


def _as_sent(part: InOrder) -> orjson.Fragment:
    return orjson.Fragment(orjson.dumps(part.value))


def _without_wrappers(value: Any, depth: int = 0) -> Any:
    if isinstance(value, InOrder):
        return value.value
    if depth > 255:  # `checked` refuses it long before this
        return value
    if isinstance(value, dict):
        return {name: _without_wrappers(member, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        return [_without_wrappers(item, depth + 1) for item in value]
    return value


def _with_integers_spelled(value: Any) -> Any:
    """orjson writes no integer past 64 bits by itself."""
    if isinstance(value, InOrder):
        return InOrder(_with_integers_spelled(value.value))
    if isinstance(value, dict):
        return {name: _with_integers_spelled(member) for name, member in value.items()}
    if isinstance(value, list):
        return list(map(_with_integers_spelled, value))
    return orjson.Fragment(str(value)) if type(value) is int else value


def dig(value: Any, names: Iterable[str]) -> Any:
    """The member at the end of a path of names, or None."""
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value
