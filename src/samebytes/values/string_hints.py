"""The usual reasons why two strings differ, and the stretch to show."""

import unicodedata
from collections.abc import Callable

from samebytes.reference.errors import InputError
from samebytes.values.exact_json import decode, dump

_BEFORE, _AFTER = 30, 50


def _as_json(text: str) -> bytes | str:
    try:
        return dump(decode(text), sort=True) if text.lstrip().startswith(("{", "[")) else text
    except InputError:
        return text


# A hint applies when its function makes the two strings equal. The first that does is given.
_HINTS: dict[str, Callable[[str], object]] = {
    "trailing-newline": lambda text: text.rstrip("\r\n"),
    "line-ends": lambda text: text.replace("\r\n", "\n"),
    "json-spelling": _as_json,
    "white-space": lambda text: " ".join(text.split()),
    "unicode-normalization": lambda text: unicodedata.normalize("NFC", text),
}


def hint_for(old: str, new: str) -> str | None:
    return next((hint for hint, plain in _HINTS.items() if plain(old) == plain(new)), None)


def excerpt(text: str, offset: int) -> str:
    start, end = max(0, offset - _BEFORE), offset + _AFTER
    return f'{"..." if start else ""}"{text[start:end]}"{"..." if end < len(text) else ""}'
