"""JSON values as the traffic tools compare them.

The reference's parser rounds big integers, and msgspec's drops repeated names. Here every whole
number is an exact int, however it was spelled, and nothing that the spec refuses is lost.
"""

import gc
import json
import math
import re
from collections import Counter
from decimal import Decimal
from typing import Any

import msgspec

from samebytes._fast.codec import MOST_NAMES, dumps, kept_every_member, write
from samebytes.reference.canonical import checked
from samebytes.reference.parse import MAX_DEPTH, RepeatedName, parse

# Past this, the copies that check a quick reading cost too much memory.
MAX_QUICK_BYTES = 32 * 2**20
_CONTAINERS = frozenset({dict, list})
_REFUSALS = (ValueError, TypeError, RecursionError)
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_NOT_SPACE = re.compile(r"[^ \t\r\n]")


class _NotFinite(float):
    """msgspec would write a plain NaN or infinity as null. It refuses a subclass."""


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
_QUICK_DECODER = msgspec.json.Decoder(float_hook=_fraction)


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
    """What DECODER would read, by way of msgspec. None if there is any doubt of that."""
    if len(text) > MAX_QUICK_BYTES:
        return None
    try:
        data = text.encode() if isinstance(text, str) else text
        if _may_overflow(data):
            return None
        value = _QUICK_DECODER.decode(data)
        return value if kept_every_member(data, write(value, False, len(data))) else None
    except (*_REFUSALS, msgspec.DecodeError):
        return None


def _may_overflow(data: bytes | bytearray) -> bool:
    """An integer too large for a double has 309 digits, so 19 in a row of every 16th byte."""
    return b"0" * 19 in data[::16].translate(_DIGITS_AS_ZERO)


def after_space(text: str, position: int) -> int:
    found = _NOT_SPACE.search(text, position)
    return found.start() if found else len(text)


def dump(value: Any, sort: bool = False) -> bytes:
    """Compact JSON that differs when the values do. Records keep digests of these bytes.

    What the spec refuses is an InputError, but only sorting takes the time to measure depth.
    """
    try:
        if sort and not is_narrow_and_shallow(value) and _is_wide_or_deep(value):
            checked(value)
            return dumps(_sorted(value))
        return dumps(value, sort)
    except _REFUSALS:
        return dumps(checked(value), sort)  # which raises the refusal


def is_narrow_and_shallow(value: Any) -> bool:
    """Whether it is certain that no part of a value needs `dump`'s care to be sorted."""
    level = [value]
    for _ in range(MAX_DEPTH // 2):
        if not (level := gc.get_referents(*level)) or len(level) > MOST_NAMES:
            break
    return not level


def _is_wide_or_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        if not (level := [item for item in level if type(item) in _CONTAINERS]):
            return False
        if max(map(len, level)) > MOST_NAMES:
            break
        level = gc.get_referents(*level)  # their elements and members' values, all at once
    return True


def _sorted(value: Any) -> Any:
    if type(value) is dict:
        return {name: _sorted(value[name]) for name in sorted(value)}
    return list(map(_sorted, value)) if type(value) is list else value
