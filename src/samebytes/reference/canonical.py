"""`canonicalize` and `fingerprint` (spec/canonical-form.md, spec/rulings.md).

The rfc8785 package writes the bytes (the KEY, NUM, STR and ARR clauses). This module adds the
rulings, and gives each refusal a code and a place.
"""

import hashlib
import math
from typing import Any

import rfc8785

from samebytes.reference.errors import InputError, Place, pointer_to, utf8
from samebytes.reference.parse import MAX_DEPTH, TOO_DEEP, RepeatedName, parse


def canonicalize(value: object) -> bytes:
    return rfc8785.dumps(checked(value))


def fingerprint(value: object) -> str:
    return fingerprint_of(canonicalize(value))


def canonicalize_json(text: bytes | str) -> bytes:
    return canonicalize(parse(text))


def fingerprint_json(text: bytes | str) -> str:
    return fingerprint(parse(text))


def fingerprint_of(canonical: bytes) -> str:
    """FP-1"""
    return "sha256:" + hashlib.sha256(canonical).hexdigest()


def checked(value: object, place: Place = ()) -> Any:
    """A copy of `value` made of plain JSON types, with every number a double; or a refusal."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return utf8(value, place).decode()
    if isinstance(value, int | float):
        return _double(value, place)
    if isinstance(value, RepeatedName):
        raise _repeated(value.name, place)
    if not isinstance(value, dict | list | tuple):
        message = f"a value of type {type(value).__name__} is not JSON"
        raise InputError("not-json", message, pointer_to(place))
    if len(place) >= MAX_DEPTH:  # RULE-4
        raise InputError("too-deep", f"{TOO_DEEP}, or a value holds itself", pointer_to(place))
    if isinstance(value, dict):
        return _members(value, place)
    return [checked(item, (*place, index)) for index, item in enumerate(value)]


def _double(number: int | float, place: Place) -> float:
    """RULE-1: an integer rounds to the nearest double, ties to even. REF-2: it must be finite."""
    try:
        # The base type's own method, since a subclass may have a __float__ of its own.
        double = int.__float__(number) if isinstance(number, int) else float.__float__(number)
    except OverflowError:
        double = math.inf
    if not math.isfinite(double):
        message = "NaN, infinity and numbers past 1.7976931348623157e+308 have no canonical form"
        raise InputError("non-finite-number", message, pointer_to(place))
    return double


def _members(value: dict[Any, Any], place: Place) -> dict[str, Any]:
    members = {}
    for key, member in value.items():
        if not isinstance(key, str):
            message = f"a name must be a string, not {type(key).__name__}"
            raise InputError("not-json", message, pointer_to(place))
        name = utf8(key, (*place, key)).decode()
        if name in members:  # str subclasses can be unequal with the same text
            raise _repeated(name, place)
        members[name] = checked(member, (*place, name))
    return members


def _repeated(name: str, place: Place) -> InputError:
    """REF-3"""
    return InputError("duplicate-name", "an object repeats this name", pointer_to((*place, name)))
