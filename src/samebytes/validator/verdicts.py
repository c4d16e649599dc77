"""From a reply to a verdict."""

from typing import Any

from samebytes.reference.canonical import canonicalize
from samebytes.reference.outcome import REFUSED
from samebytes.targets.target import Reply

PASS = "pass"
WRONG_ANSWERS = ("wrong-output", "refused-valid", "accepted-invalid")
FAILS_A_PROBE = ("wrong-output", "crash", "error")  # CONF-4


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
