"""Which pairs to ask, and what to expect of them, after `--distinct` and `--ignore`."""

import json
from collections.abc import Sequence
from typing import Any

from samebytes.suite.pairs import Pair, Request
from samebytes.system.printable import first_difference
from samebytes.system.problem import Problem
from samebytes.values.pointers import is_ignored, steps_of, without


def usual_request(pairs: Sequence[Pair]) -> Request:
    """The smallest request of the API, which any target should answer."""
    return next(pair.a for pair in pairs if pair.change == "again")


def chosen(pairs: Sequence[Pair], distinct: Sequence[str], ignore: Sequence[str]) -> list[Pair]:
    for pointer in distinct:
        if is_ignored(pointer, ignore):
            raise Problem(f"--distinct {pointer} is also ignored; give one or the other")
    pairs = [*pairs, _large_pair(pairs)]
    kept = [
        pair._replace(expect="different") if _is_made_distinct(pair, distinct) else pair
        for pair in pairs
        if not (ignore and _is_ignored(pair, ignore))
    ]
    for pointer in distinct:
        if not any(
            pair.expect == "different" and is_ignored(pair.pointer, [pointer]) for pair in kept
        ):
            kept.append(_pair_at(pointer, usual_request(pairs)))
    return kept


def _large_pair(pairs: Sequence[Pair]) -> Pair:
    """Too large to store: a long text, with over a MiB more before its difference."""
    longest = next(pair for pair in pairs if pair.id.endswith("/user-text-inside-12000-characters"))
    at = first_difference(longest.a.body, longest.b.body)
    a, b = (
        side._replace(body=side.body[:at] + "a and " * 200_000 + side.body[at:])
        for side in (longest.a, longest.b)
    )
    return longest._replace(id="large/past-1-mib", a=a, b=b)


def _is_ignored(pair: Pair, ignore: Sequence[str]) -> bool:
    """Whether all that differs is ignored, as in two images that are swapped."""
    a, b = (json.loads(side.body) for side in (pair.a, pair.b))
    is_equal_without = json.dumps(without(a, ignore)) == json.dumps(without(b, ignore))
    return is_ignored(pair.pointer, ignore) or (is_equal_without and a != b)


def _is_made_distinct(pair: Pair, distinct: Sequence[str]) -> bool:
    """Two spellings of one value, such as null and absent, stay free."""
    has_two_values = pair.change not in ("null", "default")
    return pair.expect == "free" and has_two_values and is_ignored(pair.pointer, distinct)


def _pair_at(pointer: str, usual: Request) -> Pair:
    """For a member of the user's own, such as /metadata/tenant."""
    steps, body = steps_of(pointer), json.loads(usual.body)
    if steps[0] in body or "*" in steps:
        raise Problem(f"--distinct {pointer}: no pair differs there")
    sides = []
    for text in ("one", "two"):
        value: Any = text
        for step in reversed(steps):
            value = {step: value}
        sides.append(usual._replace(body=json.dumps(body | value, separators=(",", ":"))))
    return Pair(f"distinct{pointer}", "different", "value", pointer, sides[0], sides[1])
