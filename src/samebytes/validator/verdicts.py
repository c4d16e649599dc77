"""From a reply to a verdict, and from many wrong replies to their causes."""

from collections.abc import Collection, Sequence
from typing import Any

from samebytes._fast import canonicalize
from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED
from samebytes.validator.protocol import Reply

PASS = "pass"
WRONG_ANSWERS = ("wrong-output", "refused-valid", "accepted-invalid")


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


def causes_of(
    exchanges: Sequence[tuple[str, Input, Reply]], suspects: Collection[str] = ()
) -> list[tuple[str, ...]]:
    """For each operation, input and reply of one implementation, the known faults behind it."""
    # Imported here, so that a run with nothing to explain never builds the catalogue.
    from samebytes.faults.diagnosis.diagnose import Observation, diagnose

    evidence = {
        index: Observation(op, given, reply.outcome)
        for index, (op, given, reply) in enumerate(exchanges)
        if not reply.failure
        and (op != "canonicalize" or reply.outcome is REFUSED or isinstance(reply.outcome, bytes))
    }
    found = dict(zip(evidence, diagnose(list(evidence.values()), suspects), strict=True))
    return [found.get(index, ()) for index in range(len(exchanges))]
