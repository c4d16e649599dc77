"""Further questions to a target, beyond those that it is judged on."""

import time
from collections.abc import Callable, Iterable

from samebytes.diagnosis.shrinking import Enough, shrunk
from samebytes.reference.operations import Input
from samebytes.validator.trials import Judge, Question, Trial, failing_like, key_of

_LEAST_QUESTIONS = 300  # for a slow target, these are asked even after the usual time
_USUAL_SECONDS = 3
_BREAKDOWN_AS_QUESTIONS = 10  # it costs a restart


class FollowUps:
    """They keep to a budget, are remembered, and cannot fail the run."""

    def __init__(
        self,
        judge: Judge,
        asked: Iterable[Trial],
        seconds: float = 0,
        most_questions: int = 20_000,
        most_seconds: float = 30,
    ) -> None:
        self.trials = {trial.key: trial for trial in asked}
        self.target, self.conditions = judge.target, judge.conditions
        self.is_live = judge.target.is_live
        # One of its own, so that the crashes that are sought here do not count against the run.
        self._judge = Judge(judge.target, judge.conditions)
        self._seconds = max(seconds, _USUAL_SECONDS)
        self._most_questions, self._most_seconds = most_questions, most_seconds
        self.renew_budget()

    def renew_budget(self) -> None:
        self._started, self._questions = time.monotonic(), 0

    @property
    def is_spent(self) -> bool:
        seconds = time.monotonic() - self._started
        return (
            (self._questions >= _LEAST_QUESTIONS and seconds >= self._seconds)
            or self._questions >= self._most_questions
            or seconds >= self._most_seconds
        )

    def ask(self, op: str, given: Input) -> Trial | None:
        """None if it cannot be asked."""
        key = key_of(op, given)
        if key not in self.trials and not self.is_spent and (trial := self.again(op, given)):
            self.trials[key] = trial
        return self.trials.get(key)

    def again(self, op: str, given: Input) -> Trial | None:
        if not self.is_live or not self.conditions.can_ask(given):
            return None
        trial = self._judge.ask(Question("further-question", op, given))
        if self._judge.problems:
            self.is_live = False
            return None
        self._questions += _BREAKDOWN_AS_QUESTIONS if trial.reply.failure else 1
        if trial.verdict == "timeout":
            self._questions = self._most_questions
        return trial

    def shrunk(
        self, failure: Trial, is_explained: Callable[[Trial], bool] = lambda _: False
    ) -> Trial:
        """The smallest input that fails in the same way, as far as the budget goes."""
        op, is_like = failure.op, failing_like(failure)

        def fails(given: Input) -> bool:
            if trial := self.ask(op, given):
                return is_like(trial) and not is_explained(trial)
            if self.is_spent or not self.is_live:
                raise Enough
            return False

        given = failure.input
        if isinstance(given, bytes) or op != "outline":
            return self.ask(op, shrunk(given, fails)) or failure
        text = shrunk(given["json"], lambda text: fails({**given, "json": text}))
        return self.ask(op, {**given, "json": text}) or failure
