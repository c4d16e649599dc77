"""Strings that match a schema's `pattern`.

The libraries that do this choose at random, and differently in each process even when seeded.
"""

import re
import string
from collections.abc import Iterator
from re import _parser  # type: ignore[attr-defined]
from typing import Any

MAX_LENGTH = 100_000
_ALPHABET = string.ascii_letters + string.digits + "_-" + string.punctuation + " \n"
_CATEGORIES = {
    "CATEGORY_DIGIT": r"\d",
    "CATEGORY_NOT_DIGIT": r"\D",
    "CATEGORY_SPACE": r"\s",
    "CATEGORY_NOT_SPACE": r"\S",
    "CATEGORY_WORD": r"\w",
    "CATEGORY_NOT_WORD": r"\W",
}
# JavaScript's property classes, which Python lacks, as the ASCII that each of them holds.
_PROPERTIES = {"L": "a-zA-Z", "Ll": "a-z", "Lu": "A-Z", "N": "0-9", "Nd": "0-9", "P": "!,.?"}
_PROPERTY = re.compile(r"\\p\{(\w+)\}")
_CLASS_OR_ESCAPE = re.compile(r"\[(?:\\.|[^\]\\])*\]|\\p\{\w+\}|\\.")


def in_python(pattern: str) -> str:
    """JSON Schema's patterns are JavaScript's."""

    def without_properties(found: re.Match[str]) -> str:
        text = f"[{found[0]}]" if _PROPERTY.fullmatch(found[0]) else found[0]
        return _PROPERTY.sub(lambda named: _PROPERTIES.get(named[1], named[0]), text)

    return re.sub(r"\(\?<(?=\w)", "(?P<", _CLASS_OR_ESCAPE.sub(without_properties, pattern))


def strings_like(pattern: str, min_length: int) -> Iterator[str]:
    """Short ones first. Lookarounds are passed over, so the caller has to check each."""
    parsed = _parser.parse(in_python(pattern))
    for repeats in (1, 0, 2, 3, 4, 8, min_length // 2, min_length - 1, min_length):
        for choice in range(4):
            yield _Writer(repeats, choice).write(parsed)
        yield _Writer(repeats, 0, stride=27).write(parsed)  # for "needs a capital and a digit"


class _Writer:
    """Repeats each part about `repeats` times, and takes option number `choice` where it can."""

    def __init__(self, repeats: int, choice: int, stride: int = 0) -> None:
        self._repeats, self._choice, self._stride = repeats, choice, stride
        self._groups: dict[int, str] = {}
        self._parts_left = MAX_LENGTH

    def write(self, parts: Any) -> str:
        self._parts_left -= 1 + len(parts)
        if self._parts_left < 0:
            raise OverflowError
        return "".join(self._write_part(kind.name, detail) for kind, detail in parts)

    def _write_part(self, kind: str, detail: Any) -> str:
        match kind:
            case "LITERAL":
                return chr(detail)
            case "ANY":
                return self._choose(_ALPHABET)
            case "NOT_LITERAL":
                return self._choose(_ALPHABET.replace(chr(detail), ""))
            case "IN":
                return self._choose(_members(detail))
            case "BRANCH":
                return self.write(detail[1][self._choice % len(detail[1])])
            case "SUBPATTERN":
                self._groups[detail[0]] = self.write(detail[-1])
                return self._groups[detail[0]]
            case "GROUPREF":
                return self._groups.get(detail, "")
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, part = detail
                times = max(least, min(self._repeats, most))
                return "".join(self.write(part) for _ in range(times))
        return ""

    def _choose(self, characters: str) -> str:
        self._choice += self._stride
        return characters[self._choice % len(characters)] if characters else ""


def _members(character_class: list[tuple[Any, Any]]) -> str:
    """Those in our alphabet, or else the first of each range."""
    inside, firsts = "", ""
    for kind, detail in character_class:
        if kind.name == "NEGATE":
            inside += "^"
        elif kind.name == "CATEGORY":
            inside += _CATEGORIES[detail.name]
        else:
            first, last = map(chr, detail if kind.name == "RANGE" else (detail, detail))
            inside += f"{re.escape(first)}-{re.escape(last)}"
            firsts += first
    return "".join(re.findall(f"[{inside}]", _ALPHABET)) or firsts
