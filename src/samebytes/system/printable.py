"""Other people's text, made safe and legible for a terminal or a report."""

import unicodedata
from collections.abc import Sequence

# Controls, format characters, surrogates, private use, unassigned, separators, combining marks.
_UNSEEN_CATEGORIES = {"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp", "Zs", "Mn", "Me"}
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
_STRIDES = (4096, 64, 1)


def visible(text: str) -> str:
    """`text` on one line, with each invisible character spelled out, as in `<U+200B>`.

    A backslash escape would be mistaken for one that is really in the JSON.
    """
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_visible_character, text))


def visible_bytes(data: bytes) -> str:
    """The same for UTF-8, with each stray byte spelled out, as in `<0xFF>`."""
    return "".join(
        f"<0x{ord(character) - 0xDC00:02X}>"
        if "\udc80" <= character <= "\udcff"
        else _visible_character(character)
        for character in data.decode(errors="surrogateescape")
    )


def _visible_character(character: str) -> str:
    unseen = unicodedata.category(character) in _UNSEEN_CATEGORIES or character in _BLANK_LETTERS
    return f"<U+{ord(character):04X}>" if unseen and character != " " else character


def first_difference(old: Sequence[object], new: Sequence[object]) -> int:
    """How many characters, or bytes, the two have in common at the start."""
    start, end = 0, min(len(old), len(new))
    for stride in _STRIDES:
        while start + stride <= end and old[start : start + stride] == new[start : start + stride]:
            start += stride
    return start


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def width(text: str) -> int:
    """The columns that `visible` text takes in a terminal."""
    return sum(2 if unicodedata.east_asian_width(each) in ("W", "F") else 1 for each in text)
