"""From a value to its canonical form.

msgspec writes a copy of the value, in which each part that it would miswrite has been replaced
by that part's finished bytes (a `Raw`).
"""

import re
from typing import Any

import rfc8785
from msgspec import Raw

from samebytes._fast import codec
from samebytes.reference.canonical import checked
from samebytes.reference.parse import MAX_DEPTH

# ECMAScript writes these magnitudes in full, and msgspec with an exponent.
_SPELLED_IN_FULL = re.compile(rb"e(?:-6|\+1[6-9]|\+20),")
_UNSIGNED_EXPONENT = re.compile(rb"e(?!-)")
_LONG_ARRAY = 16


def from_value(value: object) -> bytearray | None:
    try:
        return codec.write(_prepared(value, 0), sort=True)
    except codec.FAILURES:
        return None


def _prepared(value: Any, depth: int) -> object:
    kind = type(value)  # exactly, since a subclass may override anything
    if kind is dict and depth < MAX_DEPTH:
        return _object(value, depth)
    if (kind is list or kind is tuple) and depth < MAX_DEPTH:
        return _array(value, depth)
    if kind is str or kind is bool or value is None:
        return value
    if kind is int and abs(value) <= codec.EXACT_INTEGERS:
        return value
    if kind is float and (number := codec.writable_number(value)) is not None:
        return number
    return _by_reference(value, depth)


def _object(value: dict[Any, Any], depth: int) -> object:
    copy = value.copy()
    sorts_rightly = len(value) <= codec.MOST_NAMES
    for name, item in value.items():
        if type(name) is not str:
            return _by_reference(value, depth)
        if not name.isascii():
            sorts_rightly = False
        if type(item) is not str:
            copy[name] = _prepared(item, depth + 1)
    if sorts_rightly:
        return copy
    names = sorted(copy, key=lambda name: name.encode("utf-16-be"))  # KEY-1
    members = (codec.dumps(name) + b":" + codec.dumps(copy[name], sort=True) for name in names)
    return Raw(b"{" + b",".join(members) + b"}")


def _array(value: list[Any] | tuple[Any, ...], depth: int) -> object:
    if len(value) >= _LONG_ARRAY and set(map(type, value)) == {float}:
        return _floats(value, depth)
    return [_prepared(item, depth + 1) for item in value]


def _floats(value: object, depth: int) -> Raw:
    """An array of floats, such as an embedding, has no strings: its text can be fixed in bulk."""
    text = codec.dumps(value)[1:-1] + b","
    if b"n" in text:  # null, for NaN or infinity
        return _by_reference(value, depth)
    text = text.replace(b".0,", b",").replace(b"-0,", b"0,")
    text = _UNSIGNED_EXPONENT.sub(b"e+", text)
    pieces, done = [b"["], 0
    for exponent in _SPELLED_IN_FULL.finditer(text):
        start, end = text.rfind(b",", 0, exponent.start()) + 1, exponent.end() - 1
        pieces += text[done:start], rfc8785.dumps(float(text[start:end]))
        done = end
    return Raw(b"".join([*pieces, text[done:-1], b"]"]))


def _by_reference(value: object, depth: int) -> Raw:
    return Raw(rfc8785.dumps(checked(value, (0,) * depth)))
