"""The canonical form, and the fingerprint."""

import hashlib
import json
from typing import Any

import rfc8785


class Refusal(ValueError):
    """The input is invalid. The message never quotes it, so it is safe to log."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code  # the spec's name for the reason, such as "lone-surrogate"

    def __str__(self) -> str:
        return str(self.args[1])


def canonicalize(text: bytes | str) -> bytes:
    """The RFC 8785 bytes of one JSON text."""
    return write(read(text))


def fingerprint(text: bytes | str) -> str:
    """`sha256:` and the digest of the canonical bytes (FP-1)."""
    return fingerprint_of(read(text))


def fingerprint_of(value: object) -> str:
    return f"sha256:{hashlib.sha256(write(value)).hexdigest()}"


def read(text: bytes | str) -> object:
    """The text's value, with every number a float. `write` makes the rest of the refusals."""
    data = utf8(text) if isinstance(text, str) else text
    try:
        return json.loads(
            data.decode("utf-8-sig"),  # REF-5: given bytes, json would accept UTF-16 too.
            parse_int=float,  # RULE-1: rfc8785 refuses a large int, but not its nearest double.
            object_pairs_hook=_object,
        )
    except UnicodeDecodeError:
        raise Refusal("invalid-json", "the text is not UTF-8") from None
    except json.JSONDecodeError as error:  # REF-4
        raise Refusal("invalid-json", f"the text is not JSON: {error}") from None
    except RecursionError:  # RULE-4
        raise Refusal("too-deep", "nesting is too deep") from None


def write(value: Any) -> bytes:
    try:
        return rfc8785.dumps(value)
    except rfc8785.FloatDomainError:  # REF-2
        raise Refusal("non-finite-number", "a number is not finite") from None
    except (rfc8785.CanonicalizationError, UnicodeEncodeError):  # REF-1, in a value or a name
        raise Refusal("lone-surrogate", "a string has a lone surrogate") from None
    except RecursionError:  # RULE-4
        raise Refusal("too-deep", "nesting is too deep") from None


def utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise Refusal("lone-surrogate", "a string has a lone surrogate") from None


def _object(members: list[tuple[str, object]]) -> dict[str, object]:
    by_name = dict(members)
    if len(by_name) < len(members):  # REF-3
        raise Refusal("duplicate-name", "an object repeats a name")
    return by_name
