"""A usual value is written as it is, after a look at its types, a whole level at a time."""

import math
import re
from gc import get_referents
from typing import Any

from samebytes._fast import codec
from samebytes.reference.parse import MAX_DEPTH

_NUMBERS = {int, float}
_PLAIN = {str, dict, list, tuple, bool, type(None), *_NUMBERS}
# This bounds msgspec's sort (see stand_ins.py), and the levels of a value that holds itself.
_WIDEST_LEVEL = 4000
_USUAL_ITEM_BYTES = 100
# The end of every whole float. The spaces rule out most of its likenesses inside strings.
_POINT_ZERO = re.compile(rb"\.0(?=[,\]}])(?<! \d\.0)(?!, )")
# The first UTF-8 bytes of U+E000 to U+FFFF, and of the characters above. Only between these two
# does msgspec's order of code points differ from the order of UTF-16 units.
_HIGH, _ABOVE = b"\xee\xef", b"\xf0\xf1\xf2\xf3\xf4"


def write(value: object) -> codec.Utf8 | None:
    """The canonical form, or None if the value may need stand-ins."""
    if not _COLLECTOR_SHOWS_ALL or (found := _survey(value)) is None:
        return None
    numbers, items = found
    whole_floats = 0
    for number in numbers:
        if not abs(number) < codec.EXACT_INTEGERS:
            return None
        if type(number) is float and not codec.spells_rightly(number):
            if not number.is_integer() or (number == 0 and math.copysign(1, number) < 0):
                return None
            whole_floats += 1
    written: codec.Utf8 = codec.write(value, True, items * _USUAL_ITEM_BYTES)
    if whole_floats:
        written, cuts = _POINT_ZERO.subn(b"", written)
        if cuts != whole_floats:  # one was inside a string
            return None
    return written if _order_is_certain(written) else None


def write_parsed(value: object, likely_size: int) -> codec.Utf8 | None:
    """The same for a value from `codec.read`, whose types and floats need no look."""
    level = [value]
    for _ in range(MAX_DEPTH if _COLLECTOR_SHOWS_ALL else 0):
        if len(level) > _WIDEST_LEVEL:
            return None
        for item in level:
            if type(item) is int and abs(item) > codec.EXACT_INTEGERS:
                return None
        if not (level := get_referents(*level)):
            written = codec.write(value, True, likely_size)
            return written if _order_is_certain(written) else None
    return None


def _survey(value: object) -> tuple[list[Any], int] | None:
    """The value's numbers, and how many items it has. None unless all its types are plain."""
    numbers: list[Any] = []
    level, items = [value], 0
    for _ in range(MAX_DEPTH):
        if len(level) > _WIDEST_LEVEL or not (kinds := set(map(type, level))) <= _PLAIN:
            return None
        if int in kinds or float in kinds:
            numbers += [item for item in level if type(item) in _NUMBERS]
        items += len(level)
        if not (level := get_referents(*level)):
            return numbers, items
    return None


def _order_is_certain(written: codec.Utf8) -> bool:
    if written.isascii() or not any(map(written.__contains__, _ABOVE)):
        return True
    for first_byte in _HIGH:
        start = 0
        while (at := written.find(first_byte, start)) >= 0:
            if (end := written.find(b'":', at)) < 0:
                break
            # The character is in no name if the next name opens after it.
            start = written.rfind(b'"', at, end)
            if start < 0 or written[start - 1] not in b",{":
                return False
    return True


def _collector_shows_all() -> bool:
    """Whether `get_referents` lists all items of a container, and any name of a subclass.

    That is up to the interpreter: Python 3.13.0 shows nothing of an instance's `__dict__`.
    """

    class Name(str):
        pass

    class Holder:
        def __init__(self) -> None:
            self.member = 0.5

    holder = Holder()
    shown = get_referents(vars(holder), {"a": 1}, {Name("b"): 2}, [3], (4,))
    return set(shown) >= {0.5, 1, "b", 2, 3, 4}


_COLLECTOR_SHOWS_ALL = _collector_shows_all()
