"""From a reply to a verdict."""

from collections.abc import Mapping
from typing import Any

from samebytes.reference.canonical import canonicalize
from samebytes.reference.outcome import REFUSED
from samebytes.targets.target import Reply

PASS = "pass"
WRONG_ANSWERS = ("wrong-output", "refused-valid", "accepted-invalid")
_LARGEST_VECTOR = 100_000  # bytes


def is_size_limit(result: Mapping[str, Any]) -> bool:
    """CONF-4: a target may refuse a large input, or be too slow for it, and that is no failure."""
    is_large = result.get("bytes", 0) > _LARGEST_VECTOR
    return is_large and result["verdict"] in ("refused-valid", "timeout")


def is_failure(result: Mapping[str, Any]) -> bool:
    return result["verdict"] != PASS and not is_size_limit(result)


def verdict_of(reply: Reply, expected: Any) -> str:
    if reply.failure:
        return reply.failure
    if expected is REFUSED:
        return PASS if reply.outcome is REFUSED else "accepted-invalid"
    if reply.outcome is REFUSED:
        return "refused-valid"
    if isinstance(expected, bytes | str):
        return PASS if reply.outcome == expected else "wrong-output"
    # As JSON values, since Python holds that True equals 1.
    return PASS if canonicalize(reply.outcome) == canonicalize(expected) else "wrong-output"
