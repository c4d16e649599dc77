"""The bytes of reference/canonical.py, sooner.

msgspec reads JSON text, and writes nearly every value as RFC 8785 does. as_is.py proves that of a
usual value, and stand_ins.py mends any other. The reference writes what is left, reads any text in
doubt, and words every refusal. docs/performance.md says why orjson is not used.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, cast

from samebytes.reference import canonical as plain
from samebytes.reference.parse import parse


def canonicalize(value: object) -> bytes:
    """The RFC 8785 form of a value. Raises `InputError`."""
    return bytes(_of_value(value))


def fingerprint(value: object) -> str:
    """`sha256:` and the hex digest of a value's canonical form. Raises `InputError`."""
    return _hashed(_of_value(value))


def canonicalize_json(text: bytes | str) -> bytes:
    """The RFC 8785 form of one JSON text. Raises `InputError`."""
    return bytes(_of_text(text))


def fingerprint_json(text: bytes | str) -> str:
    """The fingerprint of one JSON text. Raises `InputError`."""
    return _hashed(_of_text(text))


def read_and_fingerprint(text: bytes | str) -> tuple[Any, str] | None:
    """A text's value, with whole numbers as ints, and its fingerprint. None on any doubt."""
    canonical, value = _routes().from_text(text) or (b"", None)
    return None if value is None else (value, _hashed(canonical))


def _of_value(value: object) -> bytes | bytearray:
    return _routes().from_value(value) or plain.canonicalize(value)


def _of_text(text: bytes | str) -> bytes | bytearray:
    found = _routes().from_text(text)
    return found[0] if found else _of_value(parse(text))


def _hashed(canonical: bytes | bytearray) -> str:
    return plain.fingerprint_of(cast(bytes, canonical))  # hashlib takes either, with no copy


class _Routes(NamedTuple):
    from_value: Callable[[object], bytes | bytearray | None]
    from_text: Callable[[bytes | str], tuple[bytes | bytearray, Any] | None]


@cache
def _routes() -> _Routes:
    # Imported at the first call, because msgspec takes as long as the rest of `import samebytes`.
    from samebytes._fast import codec, routes

    if codec.spells_as_expected():
        return _Routes(routes.from_value, routes.from_text)
    return _Routes(lambda _: None, lambda _: None)
