"""JSON values as the commands that read logs compare them.

There are five readers of JSON here, and they differ on purpose:

    Reader                      Numbers            A repeated name     Used for
    reference/parse.py          doubles            refused             what is hashed or checked
    _fast/                      doubles            refused             the same, sooner
    this one                    whole ones exact   refused in a body   logs, and comparing bodies
    faults/model/perform.py     as a fault says    as a fault says     imitating a wrong service
    the json module             as Python has      the last wins       responses, and our own files

So only this one tells a seed of 2^53 from 2^53 + 1. Like the reference, it keeps what the spec
refuses, such as NaN, until the value is hashed or written.
"""

import json
import math
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from typing import Any

from samebytes._fast.codec import dumps
from samebytes.reference.canonical import checked
from samebytes.reference.errors import InputError
from samebytes.reference.parse import MAX_DEPTH, RepeatedName, parse


class _NotFinite(float):
    """msgspec would write a plain NaN or infinity as null. It refuses a subclass."""


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 300 or math.isfinite(float(digits)) else _NotFinite("inf")


def _fraction(spelling: str) -> int | float:
    double = float(spelling)
    if not double.is_integer():
        return double if math.isfinite(double) else _NotFinite(double)
    if abs(double) < 2**53:
        return int(double)
    exact = int(Decimal(spelling))
    # Dropping a fraction can land on a tie, which would round the other way.
    return exact if float(exact) == double else int(double)


class RepeatedMembers(RepeatedName):
    """A body may not repeat a name, but a logger's line around it may."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(Counter(name for name, _ in pairs).most_common(1)[0][0])
        self.pairs = pairs


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any] | RepeatedMembers:
    members = dict(pairs)
    return members if len(members) == len(pairs) else RepeatedMembers(pairs)


DECODER = json.JSONDecoder(
    parse_int=_integer, parse_float=_fraction, parse_constant=_NotFinite, object_pairs_hook=_members
)


def decode(text: str | bytes) -> Any:
    """One JSON text. Its canonical form, or refusal, is the one that the reference gives."""
    try:
        return DECODER.decode(
            text.removeprefix("\ufeff") if isinstance(text, str) else text.decode("utf-8-sig")
        )
    except (ValueError, RecursionError):
        return parse(text)  # which raises the refusal in the reference's words


def decode_if_object(value: Any) -> Any:
    """The object, if `value` is the JSON text of one. Anything else is left as it is."""
    if isinstance(value, str) and value.lstrip("\ufeff \t\r\n").startswith("{"):
        with suppress(InputError):
            return decode(value)
    return value


def dump(value: Any, sort: bool = False) -> bytes:
    """Compact JSON that differs when the values do. Records keep digests of these bytes.

    What the spec refuses is an InputError, but only sorting takes the time to measure depth.
    """
    try:
        return dumps(with_sorted_names(value) if sort else value)
    except (ValueError, TypeError, RecursionError):
        return dumps(checked(value), sort)  # which raises the refusal


def dump_even_if_refused(value: Any) -> bytes:
    """As `dump`, but what the spec refuses is written as a text that it refuses alike."""
    try:
        return dump(value)
    except InputError:
        return json.dumps(value, default=_WithRepeats).encode()


class _WithRepeats(dict[str, Any]):
    """The json module writes whatever `items` gives."""

    def __init__(self, repeated: RepeatedMembers) -> None:
        super().__init__(repeated.pairs)
        self._pairs = repeated.pairs

    def items(self) -> Any:
        return self._pairs


def with_sorted_names(value: Any, depth: int = 0) -> Any:
    """msgspec can sort too, but takes quadratic time on names in an unlucky order."""
    if not isinstance(value, (dict, list, tuple)):
        return value
    if depth == MAX_DEPTH:
        raise RecursionError
    if not isinstance(value, dict):
        return [with_sorted_names(item, depth + 1) for item in value]
    members = {}
    for name in sorted(value):
        item = value[name]  # mostly a string, which needs no call
        members[name] = item if type(item) is str else with_sorted_names(item, depth + 1)
    return members
