"""The fingerprints in a service's log, whatever its format: JSON, logfmt or plain text."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from samebytes.logs.hashes import DIGEST

NO_DIGEST = "no digest"  # stands for the text, which may be a prompt

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_NULLS = ("null", "None", "nil", "<nil>")
# Quoted, perhaps inside other strings; or bare.
_VALUE = r"""(?:\\*(?P<quote>["'])(?P<quoted>[^"'\\]{0,200})|(?P<bare>[^\s,;"'\\)\]}]{1,200}))"""
_STRING = re.compile(r""""(?:[^"\\]|\\.)*+"?|(?<!\w)'(?:[^'\\]|\\.)*+'?""")
_AFTER_A_WORD = re.compile(r"\b[A-Za-z][a-z]* $")


class Logged(NamedTuple):
    value: str | None  # None for a null
    case: str | None


def _pattern(name: str) -> re.Pattern[str]:
    # The name comes before the look at what precedes it, so that a search can skip ahead.
    name = re.escape(name)
    word = rf"{name}(?:(?<!\w{name})|(?<=\\[nt]{name}))(?!\w)"
    sign = r"""\\*["']?(?:\]?\s*=>|\s*[:=])\s*|\s+(?:is\s+)?"""
    return re.compile(f"{word}(?P<sign>{sign}){_VALUE}")


class ValueFinder:
    def __init__(self, name: str) -> None:
        self._name = name.encode(errors="surrogateescape")
        self._values, self._cases = _pattern(name), _pattern("case")

    def values_in(self, line: bytes) -> list[Logged]:
        if self._name not in line:
            return []
        text = _COLOUR.sub("", line.decode(errors="replace"))
        named = _outermost(self._values, text)
        values = list(_values(named))
        labels = _labels(_outermost(self._cases, text), named, text)
        cases = [found["quoted"] or found["bare"] for found in labels]
        if len(cases) != len(values):
            return [Logged(value, None) for value in values]
        return [
            Logged(value, None if case in _NULLS else case)
            for value, case in zip(values, cases, strict=True)
        ]


def _outermost(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """A line of JSON may hold a prompt that uses the name too."""
    found = list(pattern.finditer(text))
    return [each for each in found if each["sign"].startswith('"')] or found


def _labels(
    cases: list[re.Match[str]], values: list[re.Match[str]], text: str
) -> list[re.Match[str]]:
    """Not a `case` in prose, nor one in a string, unless a value stands there in the same form."""
    if not cases:
        return []
    edges = [edge for string in _STRING.finditer(text) for edge in string.span()]

    def setting(found: re.Match[str]) -> tuple[int, str] | None:
        sign = found["sign"].rstrip()
        edges_before = bisect(edges, found.start("sign") + len(sign) - 1)
        return (edges_before, sign) if edges_before % 2 else None

    def is_prose(found: re.Match[str]) -> bool:
        word = _AFTER_A_WORD.search(text, max(found.start() - 40, 0), found.start())
        return bool(word) and found["sign"].strip() == ":"

    settings = {None, *map(setting, values)}
    return [c for c in cases if _is_member(c) and setting(c) in settings and not is_prose(c)]


def _is_member(found: re.Match[str]) -> bool:
    return found["sign"].rstrip().endswith((":", "=", ">"))


def _values(matches: list[re.Match[str]]) -> Iterator[str | None]:
    """Prose and source code use the name as well, so a bare word counts only if it is telling."""
    for found in matches:
        text = found["quoted"] if found["quote"] else found["bare"].rstrip(".")
        if DIGEST.fullmatch(text):
            yield text
        elif not _is_member(found):
            continue
        elif not text or (text in _NULLS and not found["quote"]):
            yield None
        elif found["quote"] or text in ("undefined", "[object") or text.startswith("sha256:"):
            yield NO_DIGEST
