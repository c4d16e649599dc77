"""Any value is written from a copy, which has a stand-in for all that msgspec would miswrite."""

import re
from itertools import chain
from typing import Any

import rfc8785
from msgspec import Raw

from samebytes._fast import codec
from samebytes._fast.codec import EXACT_INTEGERS, MOST_NAMES
from samebytes.reference.canonical import checked
from samebytes.reference.parse import MAX_DEPTH

# ECMAScript writes these magnitudes in full, and msgspec with an exponent.
_SPELLED_IN_FULL = re.compile(rb"e(?:-6|\+1[6-9]|\+20),")
_WITHOUT_SIGN = re.compile(rb"e(?!-)")
_BULK_LENGTH = 16


def write(value: object) -> tuple[bytearray, object]:
    """The canonical form, and the value again if it needed no stand-in."""
    objects: list[dict[str, Any]] = []
    [ready] = _array([value], -1, objects)
    # Names of a subclass can be unequal with the same text.
    if not set(map(type, chain.from_iterable(objects))) <= {str}:
        raise TypeError("a name is not exactly a str")
    names = set().union(*objects)
    # Up to U+FFFF, msgspec's order of code points is the order of UTF-16 units.
    if len(names) <= MOST_NAMES and max("".join(names), default="") <= "\uffff":
        written = codec.write(ready, sort=True)
    else:
        written = codec.write(_in_order(ready))
    return written, value if ready is value else None


def _in_order(ready: Any) -> object:
    if type(ready) is list:
        return list(map(_in_order, ready))
    if type(ready) is dict:
        names = sorted(ready, key=None if "".join(ready).isascii() else _units)
        return {name: _in_order(ready[name]) for name in names}
    return ready


def _units(name: str) -> bytes:
    return name.encode("utf-16-be")


# Each loop copies its container only if something in it has to be replaced. They repeat their
# dispatch, because a call for each item would double their time.
def _object(value: dict[str, Any], depth: int, objects: list[dict[str, Any]]) -> object:
    if depth >= MAX_DEPTH:
        return _by_reference(value, depth)
    objects.append(value)
    ready = value
    for name in value:
        item = value[name]
        if type(item) is str:
            continue
        if type(item) is dict:
            new = _object(item, depth + 1, objects)
        elif type(item) is list:
            new = _array(item, depth + 1, objects)
        else:
            new = _other(item, depth + 1, objects)
        if new is not item:
            if ready is value:
                ready = value.copy()
            ready[name] = new
    return ready


def _array(value: list[Any], depth: int, objects: list[dict[str, Any]]) -> Any:
    if depth >= MAX_DEPTH:
        return _by_reference(value, depth)
    if len(value) >= _BULK_LENGTH and type(value[0]) is float and set(map(type, value)) == {float}:
        return _floats(value, depth)
    ready, index = value, -1
    for item in value:
        index += 1  # most arrays are so short that enumerate() is the slower way
        if type(item) is str:
            continue
        if type(item) is dict:
            new = _object(item, depth + 1, objects)
        elif type(item) is list:
            new = _array(item, depth + 1, objects)
        else:
            new = _other(item, depth + 1, objects)
        if new is not item:
            if ready is value:
                ready = value.copy()
            ready[index] = new
    return ready


def _other(value: object, depth: int, objects: list[dict[str, Any]]) -> object:
    if type(value) is int:
        if -EXACT_INTEGERS <= value <= EXACT_INTEGERS:
            return value
    elif type(value) is float:
        if codec.spells_rightly(value):
            return value
        if (whole := codec.as_int_if_whole(value)) is not value:
            return whole
    elif value is None or type(value) is bool:
        return value
    elif type(value) is tuple:
        return _array(list(value), depth, objects)
    return _by_reference(value, depth)


def _floats(value: list[float], depth: int) -> object:
    """An array of floats has no strings to get in the way, so its text can be mended in bulk."""
    text = codec.dumps(value)[1:-1] + b","
    if b"n" in text:  # null, for NaN or infinity
        return _by_reference(value, depth)
    text = text.replace(b".0,", b",").replace(b"-0,", b"0,")
    text = _WITHOUT_SIGN.sub(b"e+", text)
    pieces, done = [b"["], 0
    for exponent in _SPELLED_IN_FULL.finditer(text):
        start, end = text.rfind(b",", 0, exponent.start()) + 1, exponent.end() - 1
        pieces += text[done:start], rfc8785.dumps(float(text[start:end]))
        done = end
    return Raw(b"".join([*pieces, text[done:-1], b"]"]))


def _by_reference(value: object, depth: int) -> object:
    return Raw(rfc8785.dumps(checked(value, (0,) * depth)))
