"""One run of the vectors and the size probes against a target."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from samebytes.reference.operations import OPERATIONS
from samebytes.reference.outcome import REFUSED
from samebytes.suite.load import Suite, load_suite
from samebytes.suite.select import Case, cases_of, selected, selected_probes
from samebytes.system.printable import visible
from samebytes.system.problem import Problem
from samebytes.targets.protocol import Reply, for_display, request_id
from samebytes.targets.target import NOT_ASKED, GaveUp, Target, chosen_ops
from samebytes.validator.conditions import Conditions
from samebytes.validator.known_failures import Entry, stale_entries
from samebytes.validator.reports.document import Report, Result, findings_of, result_of, target_of
from samebytes.validator.size_probes import probe_trials
from samebytes.validator.trials import Examiner, Trial
from samebytes.validator.verdicts import FAILS_A_PROBE, PASS


@dataclass(frozen=True)
class Selection:
    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    ops: Sequence[str] = ()
    strict: bool = False
    known_failures: Sequence[Entry] = ()

    def binds(self, case: Case) -> bool:
        return self.strict or case.vector["level"] == "must"


def check(
    target: Target,
    suite: Suite,
    selection: Selection,
    conditions: Conditions,
    done: Callable[[float], None],
    jobs: int = 1,
) -> Report:
    ops = chosen_ops(target, selection.ops)
    offered = cases_of(suite, ops)
    chosen = selected(suite, ops, selection.only, selection.skip, or_probes=target.is_live)
    cases = [case for case in chosen if conditions.can_stand(case.input)]
    if chosen and not cases:
        raise Problem("none of the selected vectors can stand inside that request")

    examiner, started = Examiner(target, conditions), time.monotonic()
    trials, gave_up = _ask_all(examiner, cases, done, jobs)
    seconds = time.monotonic() - started
    wanted = selected_probes(suite, selection.only, selection.skip, len(chosen) == len(offered))
    probed = list(probe_trials(examiner, ops, wanted if target.is_live and not gave_up else ()))
    if not (trials or probed):
        raise Problem(f"no vector of {', '.join(ops)} is selected")

    results = [result_of(c.vector, t, target.secrets) for c, t in zip(cases, trials, strict=True)]
    probe_results = [result for _, result in probed]
    wrong_probes = [pair for pair in probed if pair[0].verdict in FAILS_A_PROBE]
    failures = [pair for pair in zip(trials, results, strict=True) if pair[0].failed]
    failures += wrong_probes
    _excuse(failures, selection.known_failures, examiner)
    too_large = [trial for trial, _ in wrong_probes]
    findings = findings_of(examiner, trials, too_large, failures, seconds=seconds / 2)

    passed = {(r["id"], r["op"]): r["verdict"] == PASS for r in results + probe_results}
    stale = [visible(line) for line in stale_entries(selection.known_failures, suite, passed)]
    problems = [*stale, *target.stray_lines]
    if gave_up:
        problems.append(for_display(f"Gave up on the implementation: {gave_up}", target.secrets))
    unexcused = [
        r for _, r in failures if (selection.strict or r["level"] == "must") and not r["known"]
    ]
    if not (unexcused or problems):
        every = [*zip(trials, results, strict=True), *probed]
        problems = _why_nothing_is_shown(examiner, every)
    conforms = (
        suite.unverified is None
        and not (wrong_probes or conditions.qualifications())
        and {case.op for case in cases} == set(ops)
        and all(passed.get((c.vector["id"], c.op)) for c in offered if selection.binds(c))
    )
    return {
        "format": 1,
        "suite": {"version": suite.version, "digest": suite.digest, "unverified": suite.unverified},
        **target_of(target, conditions),
        "ops": list(ops),
        "not_offered": [op for op in OPERATIONS if op not in target.hello.ops],
        "strict": selection.strict,
        "skipped": len(offered) - len(chosen),
        "cannot_stand": len(chosen) - len(cases),
        "ok": not unexcused and not problems,
        "conforms": conforms,
        "problems": problems,
        **findings,
        "probes": probe_results,
        "results": results,
    }


def _why_nothing_is_shown(examiner: Examiner, judged: list[tuple[Trial, Result]]) -> list[str]:
    """A run in which no must vector fails may still prove nothing."""
    if all(trial.failed and not result.get("known") for trial, result in judged):
        return ["Nothing passed, so the run shows nothing."]
    trials = [trial for trial, _ in judged]
    answered = {trial.op for trial in trials if _is_valid_and_answered(trial)}
    # A script that cannot start ends as a refusal does.
    doubtful = {trial.op for trial in trials if trial.reply.outcome is REFUSED or not answered}
    return [
        f"It answered no valid input to {op}, so the run shows nothing: {why}"
        for op in sorted(doubtful - answered)
        if (why := _why_unanswered(examiner, op))
    ]


def _is_valid_and_answered(trial: Trial) -> bool:
    return not trial.reply.failure and REFUSED not in (trial.expected, trial.reply.outcome)


def _why_unanswered(examiner: Examiner, op: str) -> str | None:
    """Ask one valid vector, which need not be among those selected."""
    case = next(case for case in cases_of(load_suite(), [op]) if case.expected is not REFUSED)
    try:
        trial = examiner.attempt(request_id(case.vector["id"], op), op, case.input)
    except GaveUp as gave_up:
        return for_display(str(gave_up), examiner.target.secrets)
    why = f"{case.vector['id']} is {trial.verdict} ({trial.reply.detail})"
    return None if _is_valid_and_answered(trial) else for_display(why, examiner.target.secrets)


def _ask_all(
    examiner: Examiner, cases: list[Case], done: Callable[[float], None], jobs: int
) -> tuple[list[Trial], GaveUp | None]:
    def attempt(case: Case) -> Trial:
        name = request_id(case.vector["id"], case.op)
        return examiner.attempt(name, case.op, case.input, case.expected)

    trials: list[Trial] = []
    pool = ThreadPoolExecutor(jobs)
    try:
        for trial in (pool.map if jobs > 1 else map)(attempt, cases):
            trials.append(trial)
            done(len(trials) / len(cases))
    except GaveUp as gave_up:
        unasked = Reply(failure="error", detail=NOT_ASKED)
        trials += [
            examiner.judged(c.op, c.input, unasked, c.expected) for c in cases[len(trials) :]
        ]
        return trials, gave_up
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return trials, None


def _excuse(
    failures: Sequence[tuple[Trial, Result]], entries: Sequence[Entry], examiner: Examiner
) -> None:
    seen: set[str] = set()
    for trial, result in failures:
        result["faults"] = list(examiner.excuse(trial, seen))
        seen.update(result["faults"])
        listed = any(entry.covers(result["id"], trial.op) for entry in entries)
        result["known"] = listed or bool(result["faults"])
