"""msgspec, and what has to be known about it."""

import re
from typing import Any

from msgspec import json

Utf8 = bytes | bytearray

EXACT_INTEGERS = 2**53
# msgspec's quicksort takes quadratic time on names in an unlucky order.
MOST_NAMES = 1000
_ESCAPED_COLON = re.compile(rb"\\u003([aA])")
_MOST_FLOATS = 200  # past which they are quicker in bulk
# msgspec's own parser of floats caps an exponent, which is wrong where digits make up for it.
_LONG_NUMBER = b"0" * 300
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_SPARE_BYTES = 64  # msgspec asks for a little more room than it fills
_WRITERS = {False: json.Encoder().encode_into, True: json.Encoder(order="sorted").encode_into}


class _UnusualFloatsError(Exception):
    pass


def write(value: object, sort: bool = False, likely_size: int = 0) -> bytearray:
    """What msgspec writes. Its own `encode` crashes when memory runs out; this raises."""
    buffer = bytearray(likely_size + _SPARE_BYTES)
    _WRITERS[sort](value, buffer)
    return buffer


def dumps(value: object, sort: bool = False) -> bytes:
    return bytes(write(value, sort))


def spells_as_expected() -> bool:
    """A release that spells floats in another way is left unused."""
    spelling = dumps([9.5e-7, 1e-6, 9.5e-6, 1e-5, -0.0, 9.5e15, 1e16, 9.5e20, 1e21])
    return spelling == b"[9.5e-7,1e-6,9.5e-6,0.00001,-0.0,9500000000000000.0,1e16,9.5e20,1e21]"


def spells_rightly(number: float) -> bool:
    size = abs(number)
    return not number.is_integer() and (1e-5 <= size < EXACT_INTEGERS or size < 1e-6)


def as_int_if_whole(number: float) -> int | float:
    return int(number) if number.is_integer() and abs(number) < EXACT_INTEGERS else number


def read(text: bytes) -> tuple[Any, int | None]:
    """The value, and the text's length with its floats in their canonical form.

    The length is None unless the floats are few, and ready to be written as they are.
    """
    growth: list[int] = []

    def read_float(spelling: str) -> int | float:
        number = as_int_if_whole(float(spelling))
        if len(growth) == _MOST_FLOATS or (type(number) is float and not spells_rightly(number)):
            raise _UnusualFloatsError
        growth.append(len(json.encode(number)) - len(spelling))
        return number

    try:
        return json.Decoder(float_hook=read_float).decode(text), len(text.rstrip()) + sum(growth)
    except _UnusualFloatsError:
        has_long_number = _LONG_NUMBER in text.translate(_DIGITS_AS_ZERO)
        return json.Decoder(float_hook=float if has_long_number else None).decode(text), None


def kept_every_member(text: Utf8, written: Utf8) -> bool:
    """Whether it is certain that no name was repeated in `text`, given its value written again.

    A member that a repeated name displaces takes its colon along, and only an escape adds one.
    What merely looks like that escape is counted too, which can only raise a doubt.
    """
    has_escapes = text.rfind(b"\\u003") >= 0  # twice as fast as the pattern, or as find()
    escaped = len(_ESCAPED_COLON.findall(text)) if has_escapes else 0
    return _colons(written) == _colons(text) + escaped


def _colons(text: Utf8) -> int:
    return len(text) - len(bytes(text).replace(b":", b""))  # twice as fast as count()
