"""Further questions to a target, beyond those that it is judged on."""

import time
from collections.abc import Callable

from samebytes.diagnosis.shrinking import Enough, shrunk
from samebytes.reference.operations import Input
from samebytes.targets.target import GaveUp
from samebytes.validator.trials import Examiner, Trial, failing_like, key_of

# Further questions end once both of the first two are spent, or either of the last two.
_LEAST_QUESTIONS = 300
_LEAST_SECONDS = 3
_MOST_QUESTIONS = 20_000
_MOST_SECONDS = 30
_BYTES_AS_A_QUESTION = 50_000


class Inquiry:
    """It keeps to a budget, remembers each answer, and cannot fail the run."""

    def __init__(self, examiner: Examiner, asked: list[Trial], seconds: float = 0) -> None:
        self.trials = {trial.key: trial for trial in asked}
        self.is_live = examiner.target.is_live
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

    def shrunk(
        self, failure: Trial, is_explained: Callable[[Trial], bool] = lambda _: False
    ) -> Trial:
        """The smallest input that fails in the same way, as far as the budget goes."""
        op, is_like = failure.op, failing_like(failure)

        def fails(given: Input) -> bool:
            trial = self.ask(op, given)
            if trial is None:
                raise Enough
            return is_like(trial) and not is_explained(trial)

        return self.ask(op, shrunk(failure.input, fails)) or failure

    def restart(self) -> None:
        if restart := self._examiner.target.restart:
            restart()
