"""The bytes of reference/canonical.py, sooner.

orjson writes nearly every value as RFC 8785 does. One pass finds the rest (some numbers, objects
with a name above U+FFFF, any type that is not exactly a built-in) and has the reference write
those. The reference also words every refusal.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import rfc8785

from samebytes.reference import canonical as plain
from samebytes.reference.errors import InputError
from samebytes.reference.parse import MAX_DEPTH, parse

_EXACT_INTEGERS = 2**53
# ECMAScript writes these magnitudes in full, and orjson with an exponent.
_SPELLED_IN_FULL = re.compile(rb"e(?:-6|\+1[6-9]|\+20),")
_BULK_LENGTH = 16
_LONGEST_TEXT = 2**22


def canonicalize(value: object) -> bytes:
    """The RFC 8785 form of a value. Raises `InputError`."""
    orjson = _orjson()
    try:
        if orjson.spells_as_expected:
            [ready] = _array([value], -1)
            return orjson.dumps(ready, option=orjson.sort_keys)
    # orjson raises TypeError, and a name that is no string AttributeError.
    except (InputError, TypeError, AttributeError):
        pass
    return plain.canonicalize(value)


def fingerprint(value: object) -> str:
    """`sha256:` and the hex digest of a value's canonical form. Raises `InputError`."""
    return plain.fingerprint_of(canonicalize(value))


def canonicalize_json(text: bytes | str) -> bytes:
    """The RFC 8785 form of one JSON text. Raises `InputError`."""
    orjson = _orjson()
    if orjson.spells_as_expected and type(text) in (bytes, str) and len(text) <= _LONGEST_TEXT:
        try:
            data = text.encode() if isinstance(text, str) else text
            canonical = canonicalize(orjson.loads(data))
            # An object that repeats a name loses a member, and so a colon.
            escaped = data.count(b"\\u003a") + data.count(b"\\u003A")
            if canonical.count(b":") == data.count(b":") + escaped:
                return canonical
        except ValueError:
            pass
    return canonicalize(parse(text))


def fingerprint_json(text: bytes | str) -> str:
    """The fingerprint of one JSON text. Raises `InputError`."""
    return plain.fingerprint_of(canonicalize_json(text))


class _Orjson(NamedTuple):
    dumps: Callable[..., bytes]
    loads: Callable[[bytes], Any]
    fragment: Callable[[bytes], object]
    sort_keys: int
    spells_as_expected: bool


@cache
def _orjson() -> _Orjson:
    # Imported at the first call, because it takes longer than the rest of `import samebytes`.
    import orjson

    # Its releases differ in how they spell floats. One that we do not know is left unused.
    spelling = orjson.dumps([9.5e-7, 1e-6, 9.5e-6, 1e-5, -0.0, 9.5e15, 1e16, 9.5e20, 1e21])
    expected = b"[9.5e-7,1e-6,9.5e-6,0.00001,-0.0,9500000000000000.0,1e+16,9.5e+20,1e+21]"
    known = spelling == expected
    return _Orjson(orjson.dumps, orjson.loads, orjson.Fragment, orjson.OPT_SORT_KEYS, known)


# Each loop copies its container only if something in it has to be replaced. They repeat their
# dispatch, because a call for each item would double their time.
def _object(value: dict[str, Any], depth: int) -> object:
    if depth >= MAX_DEPTH:
        return _by_reference(value, depth)
    ready = value
    for name in value:
        # Up to U+FFFF, orjson's order of code points is the order of UTF-16 units.
        if not name.isascii() and max(name) > "\uffff":
            return _by_reference(value, depth)
        item = value[name]
        if type(item) is str:
            continue
        if type(item) is dict:
            new = _object(item, depth + 1)
        elif type(item) is list:
            new = _array(item, depth + 1)
        else:
            new = _other(item, depth + 1)
        if new is not item:
            if ready is value:
                ready = value.copy()
            ready[name] = new
    return ready


def _array(value: list[Any], depth: int) -> Any:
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
            new = _object(item, depth + 1)
        elif type(item) is list:
            new = _array(item, depth + 1)
        else:
            new = _other(item, depth + 1)
        if new is not item:
            if ready is value:
                ready = value.copy()
            ready[index] = new
    return ready


def _other(value: object, depth: int) -> object:
    if type(value) is int:
        if -_EXACT_INTEGERS <= value <= _EXACT_INTEGERS:
            return value
    elif type(value) is float:
        size = abs(value)
        if value.is_integer():
            if size <= _EXACT_INTEGERS:
                return int(value)
            if size >= 1e21:
                return value
        elif 1e-5 <= size < 1e16 or size < 1e-6:  # false for NaN and infinity
            return value
    elif value is None or type(value) is bool:
        return value
    elif type(value) is tuple:
        return _array(list(value), depth)
    return _by_reference(value, depth)


def _floats(value: list[float], depth: int) -> object:
    """An array of floats has no strings to get in the way, so its text can be mended in bulk."""
    text = _orjson().dumps(value)[1:-1] + b","
    if b"n" in text:  # null, for NaN or infinity
        return _by_reference(value, depth)
    text = text.replace(b".0,", b",").replace(b"-0,", b"0,")
    pieces, done = [b"["], 0
    for exponent in _SPELLED_IN_FULL.finditer(text):
        start, end = text.rfind(b",", 0, exponent.start()) + 1, exponent.end() - 1
        pieces += text[done:start], rfc8785.dumps(float(text[start:end]))
        done = end
    return _orjson().fragment(b"".join([*pieces, text[done:-1], b"]"]))


def _by_reference(value: object, depth: int) -> object:
    return _orjson().fragment(rfc8785.dumps(plain.checked(value, (0,) * depth)))
