"""From JSON text to a value (spec/canonical-form.md, spec/rulings.md)."""

import json
from collections import Counter
from typing import Any

from samebytes.reference.errors import InputError

MAX_DEPTH = 200
MAX_TEXT_BYTES = 256 * 2**20
TOO_DEEP = f"nesting goes past {MAX_DEPTH} containers"
TOO_LARGE = f"one JSON text may hold at most {MAX_TEXT_BYTES // 2**20} MiB"


class RepeatedName:
    """Stands in for an object that repeats a name, until `canonicalize` finds its place."""

    def __init__(self, name: str) -> None:
        self.name = name


def parse(text: bytes | str) -> Any:
    """Read one JSON text. Refusals that have a place in the value are left to `canonicalize`."""
    try:
        return _DECODER.decode(_decode(text).removeprefix("\ufeff"))
    except json.JSONDecodeError as error:  # REF-4
        reason = error.msg.removesuffix(" at")
        message = f"{reason} at line {error.lineno}, column {error.colno}"
        raise InputError("invalid-json", message) from error
    except RecursionError:
        raise InputError("too-deep", TOO_DEEP) from None


def _decode(text: bytes | str) -> str:
    if not isinstance(text, str | bytes | bytearray):
        raise InputError("not-json", f"JSON text is bytes or str, not {type(text).__name__}")
    if _size(text) > MAX_TEXT_BYTES:
        raise InputError("too-large", TOO_LARGE)
    try:
        return text if isinstance(text, str) else text.decode()
    except UnicodeDecodeError as error:  # REF-5
        raise InputError("invalid-json", f"not UTF-8 at byte {error.start}") from None


def _size(text: bytes | bytearray | str) -> int:
    # A character takes one to four bytes, so only a text near the limit needs counting.
    if isinstance(text, str) and MAX_TEXT_BYTES // 4 < len(text) <= MAX_TEXT_BYTES:
        return len(text.encode(errors="surrogatepass"))
    return len(text)


def _integer(digits: str) -> int | float:
    """NUM-1, RULE-1: every number is a double. Up to 15 digits, an int is the same value."""
    return int(digits) if len(digits) <= 15 else float(digits)


def _object(members: list[tuple[str, Any]]) -> dict[str, Any] | RepeatedName:
    """REF-3: names are compared after their escapes are read."""
    by_name = dict(members)
    if len(by_name) == len(members):
        return by_name
    return RepeatedName(Counter(name for name, _ in members).most_common(1)[0][0])


_DECODER = json.JSONDecoder(parse_int=_integer, object_pairs_hook=_object)
