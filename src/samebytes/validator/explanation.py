"""Why a target failed: what it refuses outright, its known faults, and witnesses for the rest."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from samebytes.reference.outcome import REFUSED
from samebytes.validator.causes import (
    LARGEST_MODELLED,
    Causes,
    causes_among,
    confirmed_causes,
    faults_in,
    reproduces,
)
from samebytes.validator.follow_ups import FollowUps
from samebytes.validator.refusals import refused_types, type_of
from samebytes.validator.trials import NOT_ASKED, Judge, Key, Trial
from samebytes.validator.witnesses import Witness, witnesses_of


class Explanation(NamedTuple):
    notices: list[str]
    causes: Causes
    witnesses: list[Witness]


def explain(
    judge: Judge,
    trials: Sequence[Trial],
    large: Sequence[Trial],
    settled: Collection[Key],
    suspects: Collection[str],
    seconds: float,
) -> Explanation:
    """`trials` holds the right answers too. `large` are failures too large to diagnose.

    No witness is sought for the `settled` ones.
    """
    follow_ups = FollowUps(judge, [*trials, *large], seconds)
    notices, types = refused_types(trials, follow_ups)
    evidence = [t for t in trials if not (t.reply.outcome is REFUSED and type_of(t) in types)]
    causes = confirmed_causes(evidence, follow_ups, {*suspects, *judge.conditions.accept})
    faults = faults_in(causes)
    causes |= causes_among(faults, large)

    def needs_witness(trial: Trial) -> bool:
        is_silent = trial.verdict == "timeout" or trial.reply == NOT_ASKED
        is_told = trial.key in causes or trial.key in settled or _crashed_for_a_refusal(trial)
        return trial.failed and not (is_told or is_silent)

    if any(map(_crashed_for_a_refusal, trials)):
        how = "print an empty line" if judge.conditions.by_lines else "refuse it"
        notices.append(f"It crashes on some invalid input. Catch the error, and {how}.")

    failures = sorted(filter(needs_witness, trials), key=lambda trial: (trial.size, trial.op))
    # A large input tells little that is new of an operation that already fails on less.
    failing_ops = {trial.op for trial in failures if trial.expected is not REFUSED}
    for trial in filter(needs_witness, large):
        if trial.op not in failing_ops and not (faults and trial.size > LARGEST_MODELLED):
            failures.append(trial)
        failing_ops.add(trial.op)
    follow_ups.renew_budget()
    witnesses = witnesses_of(failures, follow_ups, lambda trial: reproduces(faults, trial))
    return Explanation(notices, causes, witnesses)


def _crashed_for_a_refusal(trial: Trial) -> bool:
    return trial.verdict == "crash" and trial.expected is REFUSED
