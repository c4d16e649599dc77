"""Putting a question to a target, and judging what comes back."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.targets.protocol import Reply
from samebytes.targets.target import Target, patiently
from samebytes.validator.conditions import Conditions, refusal_of
from samebytes.validator.verdicts import PASS, verdict_of


class Trial(NamedTuple):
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


def failing_like(failure: Trial) -> Callable[[Trial], bool]:
    """The same verdict, on input that the reference accepts too, or refuses for the same reason."""
    refusal = refusal_of(failure.op, failure.subject)

    def is_like(trial: Trial) -> bool:
        return trial.verdict == failure.verdict and refusal == (
            refusal_of(trial.op, trial.subject) if trial.expected is REFUSED else None
        )

    return is_like


_UNKNOWN: Any = object()


class Examiner:
    def __init__(self, target: Target, conditions: Conditions) -> None:
        self.target, self.conditions = target, conditions
        self._ask = patiently(target)

    def attempt(self, name: str, op: str, given: Input, expected: Any = _UNKNOWN) -> Trial:
        """`expected` is for the input alone. Raises GaveUp."""
        reply = self._ask(name, op, self.conditions.sent(given))
        return self.judged(op, given, reply, expected)

    def judged(self, op: str, given: Input, reply: Reply, expected: Any = _UNKNOWN) -> Trial:
        subject = self.conditions.subject(given)
        if expected is _UNKNOWN or subject is not given:
            expected = right_outcome(op, subject)
        if op == "fingerprint":
            reply = reply._replace(outcome=self.conditions.respelled(reply.outcome))
        return Trial(op, given, subject, expected, reply, verdict_of(reply, expected))

    def excuse(self, trial: Trial, seen: Collection[str] = ()) -> tuple[str, ...]:
        """The accepted faults behind a wrong answer. A breakdown has no excuse."""
        if trial.reply.failure:
            return ()
        return self.conditions.excuse(trial.op, trial.subject, trial.reply.outcome, seen)
