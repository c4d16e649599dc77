"""The fingerprints in a service's log, whatever its format: JSON, logfmt or plain text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from samebytes.traffic.explaining.causes import DIGEST

NO_DIGEST = "no digest"  # stands for the text, which may be a prompt

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_NULLS = ("null", "None", "nil", "<nil>")
# Quoted, perhaps inside other strings; or bare.
_VALUE = r"""(?:\\*(?P<quote>["'])(?P<quoted>[^"'\\]{0,200})|(?P<bare>[^\s,;"'\\)\]}]{1,200}))"""


class Logged(NamedTuple):
    value: str | None  # None for a null
    case: str | None


def _pattern(name: str) -> re.Pattern[str]:
    # The name comes before the look at what precedes it, so that a search can skip ahead.
    name = re.escape(name)
    word = rf"{name}(?:(?<!\w{name})|(?<=\\[nt]{name}))(?!\w)"
    return re.compile(rf"""{word}(?P<sign>\\*["']?\s*(?:=>|[:=])\s*|\s+(?:is\s+)?){_VALUE}""")


class ValueFinder:
    def __init__(self, name: str) -> None:
        self._name = name.encode(errors="surrogateescape")
        self._values, self._cases = _pattern(name), _pattern("case")

    def values_in(self, line: bytes) -> list[Logged]:
        if self._name not in line:
            return []
        text = _COLOUR.sub("", line.decode(errors="replace"))
        values = list(_values(_outermost(self._values, text)))
        labels = [found for found in _outermost(self._cases, text) if _is_member(found)]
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
