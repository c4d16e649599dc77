"""JSON values as the traffic tools compare them.

The reference's parser rounds big integers, and orjson's drops repeated names. Here every whole
number is an exact int, however it was spelled, and nothing that the spec refuses is lost.
"""

import gc
import json
import math
import re
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from typing import Any

import orjson

from samebytes.reference.canonical import checked
from samebytes.reference.parse import MAX_DEPTH, RepeatedName, parse

# orjson sets aside many times the size of a text.
MAX_QUICK_BYTES = 8 * 2**20
_ESCAPED_COLON = re.compile(rb"\\u003[aA]")
_NOT_SPACE = re.compile(r"[^ \t\r\n]")


class _NotFinite(float):
    """orjson would write a plain NaN or infinity as null. It refuses a subclass."""


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 300 or math.isfinite(float(digits)) else _NotFinite("inf")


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
    if (value := quickly(text)) is not None:
        return value
    try:
        return DECODER.decode(
            text.removeprefix("\ufeff") if isinstance(text, str) else text.decode("utf-8-sig")
        )
    except (ValueError, RecursionError):
        return parse(text)  # which raises the refusal in the reference's words


def quickly(text: str | bytes | bytearray) -> Any:
    """What DECODER would read, by way of orjson. None if there is any doubt of that."""
    if len(text) > MAX_QUICK_BYTES:
        return None
    try:
        data = text.encode() if isinstance(text, str) else text
        holder = [orjson.loads(data)]
        written = orjson.dumps(holder)
    except (ValueError, TypeError, MemoryError):
        return None
    # A member that a repeated name displaced takes its colon along. Only an escape adds one.
    if _colons(data) != _colons(written) or _ESCAPED_COLON.search(data):
        return None
    return holder[0] if _made_whole(holder) else None


def _colons(data: bytes | bytearray) -> int:
    return len(data) - len(data.replace(b":", b""))  # three times as fast as count()


def _made_whole(holder: list[Any]) -> bool:
    """Turns whole floats into ints, in place. False if one is so large that digits may be lost."""
    level: list[Any] = [holder]
    # The elements and members' values of a whole level at once, with no loop in Python.
    while below := gc.get_referents(*level):
        if float in set(map(type, below)):
            for parent in level:
                kind = type(parent)
                if kind is dict or kind is list:
                    for key, item in parent.items() if kind is dict else enumerate(parent):
                        if type(item) is float and item.is_integer():
                            if abs(item) >= 2**53:
                                return False
                            parent[key] = int(item)
        level = below
    return True


def after_space(text: str, position: int) -> int:
    found = _NOT_SPACE.search(text, position)
    return found.start() if found else len(text)


def dump(value: Any, sort: bool = False) -> bytes:
    """Compact JSON that differs when the values do. What the spec refuses is an InputError."""
    option = orjson.OPT_SORT_KEYS if sort else 0
    try:
        return orjson.dumps(value, None, option)
    except orjson.JSONEncodeError:
        pass
    with suppress(orjson.JSONEncodeError):
        return orjson.dumps(_with_integers_spelled(value, MAX_DEPTH), None, option)
    return dump(checked(value))  # which raises the refusal


def _with_integers_spelled(value: Any, depth: int) -> Any:
    """orjson writes no integer past 64 bits by itself."""
    if isinstance(value, dict) and depth:
        return {name: _with_integers_spelled(item, depth - 1) for name, item in value.items()}
    if isinstance(value, list) and depth:
        return [_with_integers_spelled(item, depth - 1) for item in value]
    return orjson.Fragment(str(value)) if type(value) is int else value
