"""Putting inputs to a target, and judging what comes back."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.suite.select import Case
from samebytes.system.problem import Problem
from samebytes.targets.protocol import request_id
from samebytes.targets.secrets import for_display
from samebytes.targets.session import Request, Session
from samebytes.targets.target import GaveUp, Reply, Target
from samebytes.validator.conditions import Conditions, refusal_of
from samebytes.validator.verdicts import PASS, verdict_of

GAVE_UP = "Gave up on the implementation"
NOT_ASKED = Reply(failure="error", detail="not asked: the run had given up")

Key = tuple[str, bytes | str]
_UNKNOWN: Any = object()


class Question(NamedTuple):
    id: str
    op: str
    input: Input
    expected: Any = _UNKNOWN  # by default, what the reference gives


class Trial(NamedTuple):
    op: str
    input: Input
    subject: Input  # what the answer is about: the input, unless there are conditions
    expected: Any
    reply: Reply
    verdict: str

    @property
    def size(self) -> int:
        return len(self.key[1])

    @property
    def key(self) -> Key:
        return key_of(self.op, self.input)

    @property
    def text(self) -> str:
        """The input's JSON text, if it has one."""
        text = self.input if isinstance(self.input, bytes) else self.input.get("json")
        return repr(self.input) if text is None else text.decode(errors="replace")

    @property
    def has_model(self) -> bool:
        """Whether a known fault could give it: none gives a breakdown, bad base64 or an outline."""
        if self.op == "canonicalize":
            return self.reply.outcome is REFUSED or isinstance(self.reply.outcome, bytes)
        return not self.reply.failure and self.op != "outline"

    @property
    def failed(self) -> bool:
        return self.verdict != PASS


def question_of(case: Case) -> Question:
    return Question(request_id(case.vector["id"], case.op), case.op, case.input, case.expected)


def key_of(op: str, given: Input) -> Key:
    return op, given if isinstance(given, bytes) else repr(given)


def failing_like(failure: Trial) -> Callable[[Trial], bool]:
    """The same verdict, on input that the reference accepts too, or refuses for the same reason."""

    def kind(trial: Trial) -> tuple[str, str | None]:
        is_valid = trial.expected is not REFUSED
        return trial.verdict, None if is_valid else refusal_of(trial.op, trial.subject)

    wanted = kind(failure)
    return lambda trial: kind(trial) == wanted


class Judge:
    """Asks a target under the conditions."""

    def __init__(self, target: Target, conditions: Conditions) -> None:
        self.target, self.conditions = target, conditions
        self.problems: list[str] = []  # why it gave up, if it did
        self._session = Session(target)

    def chosen_ops(self, wanted: Sequence[str]) -> tuple[str, ...]:
        offered = self.target.hello.ops
        if missing := ", ".join(op for op in wanted if op not in offered):
            raise Problem(f"{missing} is not offered; the target has {', '.join(offered)}")
        return tuple(op for op in offered if op in wanted or not wanted)

    def ask_all(self, questions: Sequence[Question]) -> Iterator[Trial]:
        """A trial for each, in order, unless the target has to be given up on."""
        if self.problems:
            return
        requests = [Request(q.id, q.op, self.conditions.sent(q.input)) for q in questions]
        try:
            yield from map(self.judged, questions, self._session.ask_all(requests))
        except GaveUp as gave_up:
            self.problems.append(for_display(f"{GAVE_UP}: {gave_up}", self.target.secrets))

    def ask(self, question: Question) -> Trial:
        return next(self.ask_all([question]), None) or self.judged(question, NOT_ASKED)

    def judged(self, question: Question, reply: Reply) -> Trial:
        _, op, given, expected = question
        subject = self.conditions.subject(given)
        if expected is _UNKNOWN or subject != given:
            expected = right_outcome(op, subject)
        if op == "fingerprint":
            reply = reply._replace(outcome=self.conditions.respelled(reply.outcome))
        return Trial(op, given, subject, expected, reply, verdict_of(reply, expected))
