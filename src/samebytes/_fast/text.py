"""From JSON text to its canonical form.

msgspec reads the text, and drops a repeated name unseen. So what is written counts only with a
proof that no member was lost: by its length where the text is compact, or else by its colons.
"""

import re
from typing import Any

from msgspec import json

from samebytes._fast import codec
from samebytes._fast.values import from_value
from samebytes.reference.parse import MAX_DEPTH, MAX_TEXT_BYTES

_MOST_FLOATS = 200  # past which they are quicker in bulk
_ESCAPED_COLON = re.compile(rb"\\u003([aA])")
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_LONG_NUMBER = 300  # digits


class _UnusualFloatsError(Exception):
    pass


def from_text(text: bytes | str) -> bytearray | None:
    if type(text) not in (bytes, str, bytearray) or len(text) > MAX_TEXT_BYTES:
        return None
    try:
        data = text.encode() if isinstance(text, str) else bytes(text)
        return _canonical(data) if len(data) <= MAX_TEXT_BYTES else None
    except codec.FAILURES:
        return None


def _canonical(text: bytes) -> bytearray | None:
    try:
        value, length = _read_usual(text)
    except _UnusualFloatsError:
        value, length = _read_any(text), None
    if length is None or not _can_be_written_as_it_is(value):
        written = from_value(value)
    else:
        written = codec.write(value, sort=True, likely_size=length)
        # Floats aside, nothing is written longer than it was read, to make up for a lost member.
        if len(written) == length:
            return written
    return written if written and _kept_every_member(text, written) else None


def _read_usual(text: bytes) -> tuple[Any, int]:
    """The value with its floats ready to write, and the text's length if they were so spelled."""
    growth: list[int] = []

    def read_float(spelling: str) -> int | float:
        number = codec.writable_number(float(spelling))
        if number is None or len(growth) == _MOST_FLOATS:
            raise _UnusualFloatsError
        growth.append(len(json.encode(number)) - len(spelling))
        return number

    value = json.Decoder(float_hook=read_float).decode(text)
    return value, len(text.rstrip()) + sum(growth)


def _read_any(text: bytes) -> Any:
    """msgspec's parser of floats caps an exponent, which is wrong where digits make up for it."""
    has_long_number = b"0" * _LONG_NUMBER in text.translate(_DIGITS_AS_ZERO)
    return json.Decoder(float_hook=float if has_long_number else None).decode(text)


def _can_be_written_as_it_is(value: object) -> bool:
    """Whether its depth, its integers and its names are all ones that msgspec gets right."""
    names: set[str] = set()
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH):
        inside: list[Any] = []
        for item in level:
            if type(item) is str:
                continue
            if type(item) is dict:
                names.update(item)
                inside += item.values()
            elif type(item) is list:
                inside += item
            elif type(item) is int and abs(item) > codec.EXACT_INTEGERS:
                return False
        if not inside:
            return len(names) <= codec.MOST_NAMES and "".join(names).isascii()
        level = inside
    return False


def _kept_every_member(text: bytes | bytearray, written: bytes | bytearray) -> bool:
    """Whether it is certain that no name was repeated in `text`, given its value written again.

    A member that a repeated name displaces takes its colon along, and only an escape adds one.
    What merely looks like that escape is counted too, which can only raise a doubt.
    """
    has_escapes = text.rfind(b"\\u003") >= 0  # twice as fast as the pattern, or as find()
    escaped = len(_ESCAPED_COLON.findall(text)) if has_escapes else 0
    return _colons(written) == _colons(text) + escaped


def _colons(text: bytes | bytearray) -> int:
    return len(text) - len(bytes(text).replace(b":", b""))  # twice as fast as count()
