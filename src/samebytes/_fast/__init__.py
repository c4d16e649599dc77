"""The bytes of reference/canonical.py, sooner.

msgspec reads JSON text (text.py) and writes nearly every value as RFC 8785 does (values.py). The
reference writes what is left, reads any text in doubt, and words every refusal.

orjson writes faster, and cannot be held to the reference: 3.13 reads two names with one 64-bit hash
as one, and can write past its buffer.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, cast

from samebytes.reference import canonical as reference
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


def _of_value(value: object) -> bytes | bytearray:
    return _routes().from_value(value) or reference.canonicalize(value)


def _of_text(text: bytes | str) -> bytes | bytearray:
    return _routes().from_text(text) or _of_value(parse(text))


def _hashed(canonical: bytes | bytearray) -> str:
    return reference.fingerprint_of(cast(bytes, canonical))  # hashlib takes either, with no copy


class _Routes(NamedTuple):
    """Each gives the canonical form, or None to leave it to the reference."""

    from_value: Callable[[object], bytearray | None]
    from_text: Callable[[bytes | str], bytearray | None]


@cache
def _routes() -> _Routes:
    # Imported at the first call, because msgspec takes as long as the rest of `import samebytes`.
    from samebytes._fast import codec, text, values

    if codec.spells_as_expected():
        return _Routes(values.from_value, text.from_text)
    return _Routes(lambda _: None, lambda _: None)
