"""Putting a question to a target, and judging what comes back."""

from typing import Any, NamedTuple

from samebytes.reference.operations import Input
from samebytes.validator.conditions import Conditions, expected_of
from samebytes.validator.protocol import Reply
from samebytes.validator.targets.target import Target, patiently
from samebytes.validator.verdicts import PASS, verdict_of


class Trial(NamedTuple):
    id: str
    op: str
    input: Input
    subject: Input  # what the answer is about: the input, unless there are conditions
    expected: Any
    reply: Reply
    verdict: str

    @property
    def size(self) -> int:
        return len(self.input if isinstance(self.input, bytes) else repr(self.input))

    @property
    def key(self) -> tuple[str, bytes | str]:
        return key_of(self.op, self.input)

    @property
    def failed(self) -> bool:
        return self.verdict != PASS


def key_of(op: str, given: Input) -> tuple[str, bytes | str]:
    return op, given if isinstance(given, bytes) else repr(given)


_UNKNOWN: Any = object()


class Examiner:
    def __init__(self, target: Target, conditions: Conditions) -> None:
        self.target, self.conditions = target, conditions
        self._ask = patiently(target)

    def attempt(self, name: str, op: str, given: Input, expected: Any = _UNKNOWN) -> Trial:
        """`expected` is for the input alone. Raises GaveUp."""
        reply = self._ask(name, op, self.conditions.sent(given))
        return self.judged(name, op, given, reply, expected)

    def judged(
        self, name: str, op: str, given: Input, reply: Reply, expected: Any = _UNKNOWN
    ) -> Trial:
        subject = self.conditions.subject(given)
        if expected is _UNKNOWN or subject is not given:
            expected = expected_of(op, subject)
        if op == "fingerprint":
            reply = reply._replace(outcome=self.conditions.respelled(reply.outcome))
        return Trial(name, op, given, subject, expected, reply, verdict_of(reply, expected))
