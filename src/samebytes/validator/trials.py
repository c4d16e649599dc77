"""Putting a question to a target, and judging what comes back."""

import time
from typing import Any, NamedTuple

from samebytes.reference.operations import Input
from samebytes.validator.conditions import Conditions, expected_of
from samebytes.validator.protocol import Reply
from samebytes.validator.targets.target import GaveUp, Target, patiently
from samebytes.validator.verdicts import PASS, verdict_of

# Further questions end once both of the first two are spent, or either of the last two.
_LEAST_QUESTIONS = 300
_LEAST_SECONDS = 3
_MOST_QUESTIONS = 20_000
_MOST_SECONDS = 30
_BYTES_AS_A_QUESTION = 50_000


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


class Inquiry:
    """Further questions, within a budget. None is put twice, and none can fail the run."""

    def __init__(self, examiner: Examiner, asked: list[Trial], seconds: float = 0) -> None:
        self.trials = {trial.key: trial for trial in asked}
        self.is_live = examiner.target.restart is not None
        # One of its own, so that the crashes that are sought here do not count against the run.
        self._examiner = Examiner(examiner.target, examiner.conditions)
        self._seconds = max(seconds, _LEAST_SECONDS)
        self._started = time.monotonic()
        self._questions = 0.0

    def begin(self) -> None:
        """Start the budget anew."""
        self._started, self._questions = time.monotonic(), 0

    @property
    def is_spent(self) -> bool:
        seconds = time.monotonic() - self._started
        return (
            (self._questions >= _LEAST_QUESTIONS and seconds >= self._seconds)
            or self._questions >= _MOST_QUESTIONS
            or seconds >= _MOST_SECONDS
        )

    def ask(self, op: str, given: Input) -> Trial | None:
        """None if it cannot be asked."""
        key = key_of(op, given)
        if key not in self.trials and not self.is_spent and (trial := self.again(op, given)):
            self.trials[key] = trial
        return self.trials.get(key)

    def again(self, op: str, given: Input) -> Trial | None:
        if not self.is_live:
            return None
        try:
            trial = self._examiner.attempt("further-question", op, given)
        except GaveUp:
            self.is_live = False
            return None
        # A breakdown costs a restart, and a time-out far more.
        cost = {None: 1, "timeout": _MOST_QUESTIONS}.get(trial.reply.failure, 10)
        self._questions += cost + trial.size / _BYTES_AS_A_QUESTION
        return trial

    def restart(self) -> None:
        if restart := self._examiner.target.restart:
            restart()
