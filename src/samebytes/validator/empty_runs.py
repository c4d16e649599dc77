"""A run in which no must vector fails may still show nothing, and then it does not pass."""

from collections.abc import Sequence

from samebytes.reference.outcome import REFUSED
from samebytes.suite.load import load_suite
from samebytes.suite.select import cases_of
from samebytes.targets.secrets import for_display
from samebytes.validator.report.document import Judged
from samebytes.validator.trials import Judge, Trial, question_of


def why_nothing_is_shown(judge: Judge, judged: Sequence[Judged]) -> list[str]:
    if all(trial.failed and not result.get("known") for trial, result in judged):
        return ["Nothing passed, so the run shows nothing."]
    trials = [each.trial for each in judged]
    answered = {trial.op for trial in trials if _is_valid_and_answered(trial)}
    # A script that cannot start ends as a refusal does.
    doubtful = {trial.op for trial in trials if trial.reply.outcome is REFUSED or not answered}
    problems = []
    for op in sorted(doubtful - answered):
        case = next(case for case in cases_of(load_suite(), [op]) if case.expected is not REFUSED)
        trial = judge.ask(question_of(case))
        if not _is_valid_and_answered(trial):
            why = f"{case.vector['id']} is {trial.verdict} ({trial.reply.detail})"
            problem = f"It answered no valid input to {op}, so the run shows nothing: {why}"
            problems.append(for_display(problem, judge.target.secrets))
    return problems


def _is_valid_and_answered(trial: Trial) -> bool:
    return not trial.reply.failure and REFUSED not in (trial.expected, trial.reply.outcome)
