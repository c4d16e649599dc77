"""The bytes of reference/canonical.py, sooner.

msgspec reads JSON text, and writes nearly every value as RFC 8785 does. One pass finds the rest
(some numbers, any type that is not exactly a built-in) and has the reference write those. The
reference also reads any text in doubt, and words every refusal.

orjson writes faster, but is not exact: docs/performance.md has the reasons.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import rfc8785

from samebytes.reference import canonical as plain
from samebytes.reference.parse import MAX_DEPTH, MAX_TEXT_BYTES, parse

_EXACT_INTEGERS = 2**53
# ECMAScript writes these magnitudes in full, and msgspec with an exponent.
_SPELLED_IN_FULL = re.compile(rb"e(?:-6|\+1[6-9]|\+20),")
_ESCAPED_COLON = re.compile(rb"\\u003([aA])")
_BULK_LENGTH = 16
# msgspec's quicksort takes quadratic time on names in an unlucky order.
_MOST_NAMES = 1000
# ValueError covers InputError, and text that is not UTF-8 or holds a lone surrogate.
_DOUBTS = (ValueError, TypeError, RecursionError)


def canonicalize(value: object) -> bytes:
    """The RFC 8785 form of a value. Raises `InputError`."""
    if _codec().spells_as_expected:
        try:
            objects: list[dict[str, Any]] = []
            [ready] = _array([value], -1, objects)
            # Names of a subclass can be unequal with the same text.
            if set(map(type, chain.from_iterable(objects))) <= {str}:
                return _write(ready, objects)
        except _DOUBTS:
            pass
    return plain.canonicalize(value)


def fingerprint(value: object) -> str:
    """`sha256:` and the hex digest of a value's canonical form. Raises `InputError`."""
    return plain.fingerprint_of(canonicalize(value))


def canonicalize_json(text: bytes | str) -> bytes:
    """The RFC 8785 form of one JSON text. Raises `InputError`."""
    return _without_the_reference(text) or canonicalize(parse(text))


def fingerprint_json(text: bytes | str) -> str:
    """The fingerprint of one JSON text. Raises `InputError`."""
    return plain.fingerprint_of(canonicalize_json(text))


def dumps(value: object, sort: bool = False) -> bytes:
    """What msgspec writes. Its own `encode` crashes when memory runs out; this raises."""
    buffer = bytearray()
    _codec().writers[sort](value, buffer)
    return bytes(buffer)


def kept_every_member(text: bytes | bytearray, written: bytes) -> bool:
    """Whether it is certain that no name was repeated in `text`, given its value written again.

    A member that a repeated name displaces takes its colon along, and only an escape adds one.
    What merely looks like that escape is counted too, which can only raise a doubt.
    """
    return _colons(written) == _colons(text) + len(_ESCAPED_COLON.findall(text))


def _colons(text: bytes | bytearray) -> int:
    return len(text) - len(text.replace(b":", b""))  # twice as fast as count()


def _without_the_reference(text: bytes | bytearray | str) -> bytes | None:
    codec = _codec()
    if type(text) not in (bytes, str, bytearray) or not codec.spells_as_expected:
        return None
    try:
        data = text.encode() if isinstance(text, str) and len(text) <= MAX_TEXT_BYTES else text
        if isinstance(data, str) or len(data) > MAX_TEXT_BYTES:
            return None
        objects: list[dict[str, Any]] = []
        [ready] = _array([codec.read(data)], -1, objects)
        written = _write(ready, objects)
    except (*_DOUBTS, codec.refusal):
        return None
    return written if kept_every_member(data, written) else None


class _Codec(NamedTuple):
    read: Callable[[bytes | bytearray], Any]
    writers: dict[bool, Callable[[Any, bytearray], None]]  # by whether they sort
    verbatim: Callable[[bytes], object]
    refusal: type[Exception]
    spells_as_expected: bool


@cache
def _codec() -> _Codec:
    # Imported at the first call, because it takes as long as the rest of `import samebytes`.
    from msgspec import MsgspecError, Raw, json

    # A release that spells floats in another way is left unused.
    spelling = json.encode([9.5e-7, 1e-6, 9.5e-6, 1e-5, -0.0, 9.5e15, 1e16, 9.5e20, 1e21])
    known = spelling == b"[9.5e-7,1e-6,9.5e-6,0.00001,-0.0,9500000000000000.0,1e16,9.5e20,1e21]"
    writers = {False: json.Encoder().encode_into, True: json.Encoder(order="sorted").encode_into}
    return _Codec(json.Decoder().decode, writers, Raw, MsgspecError, known)


def _write(ready: object, objects: list[dict[str, Any]]) -> bytes:
    names = set().union(*objects)
    if len(names) <= _MOST_NAMES:
        letters = "".join(names)
        # Up to U+FFFF, msgspec's order of code points is the order of UTF-16 units.
        if letters.isascii() or max(letters) <= "\uffff":
            return dumps(ready, sort=True)
    return dumps(_in_order(ready))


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
        if -_EXACT_INTEGERS <= value <= _EXACT_INTEGERS:
            return value
    elif type(value) is float:
        size = abs(value)
        if value.is_integer():
            if size <= _EXACT_INTEGERS:
                return int(value)
        elif 1e-5 <= size < 1e16 or size < 1e-6:  # false for NaN and infinity
            return value
    elif value is None or type(value) is bool:
        return value
    elif type(value) is tuple:
        return _array(list(value), depth, objects)
    return _by_reference(value, depth)


def _floats(value: list[float], depth: int) -> object:
    """An array of floats has no strings to get in the way, so its text can be mended in bulk."""
    text = dumps(value)[1:-1] + b","
    if b"n" in text:  # null, for NaN or infinity
        return _by_reference(value, depth)
    text = text.replace(b".0,", b",").replace(b"-0,", b"0,")
    if b"e" in text:
        text = text.replace(b"e", b"e+").replace(b"+-", b"-")
    pieces, done = [b"["], 0
    for exponent in _SPELLED_IN_FULL.finditer(text):
        start, end = text.rfind(b",", 0, exponent.start()) + 1, exponent.end() - 1
        pieces += text[done:start], rfc8785.dumps(float(text[start:end]))
        done = end
    return _codec().verbatim(b"".join([*pieces, text[done:-1], b"]"]))


def _by_reference(value: object, depth: int) -> object:
    return _codec().verbatim(rfc8785.dumps(plain.checked(value, (0,) * depth)))
