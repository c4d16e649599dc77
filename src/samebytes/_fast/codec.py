"""msgspec, and what has to be known about it.

It sorts names by code point, and RFC 8785 by UTF-16 unit, so it is left to sort only ASCII names.
"""

from msgspec import json

EXACT_INTEGERS = 2**53
# msgspec's quicksort takes quadratic time on names in an unlucky order.
MOST_NAMES = 1000
# ValueError covers InputError, and text that is not JSON or holds a lone surrogate.
FAILURES = (ValueError, TypeError, RecursionError)
_SPARE_BYTES = 64  # msgspec asks for a little more room than it fills
_WRITERS = {False: json.Encoder().encode_into, True: json.Encoder(order="sorted").encode_into}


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


def writable_number(number: float) -> int | float | None:
    """The same number in a form that msgspec spells as RFC 8785 does, if there is one."""
    size = abs(number)
    if not size < EXACT_INTEGERS or 1e-6 <= size < 1e-5:
        return None
    return int(number) if number.is_integer() else number
