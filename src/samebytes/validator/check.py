"""One run of the vectors and the size probes against a target."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from samebytes.reference.operations import ALL_OPERATIONS, Input
from samebytes.reference.outcome import REFUSED
from samebytes.reports.known_failures import Entry, Name, stale_entries
from samebytes.suite.load import Suite, load_suite
from samebytes.suite.probes import PROBE_IDS, probes
from samebytes.suite.select import Case, cases_of, selected, selected_probes
from samebytes.system.problem import Problem
from samebytes.targets.protocol import request_id
from samebytes.targets.secrets import for_display
from samebytes.validator.report.document import Judged, Report, findings_of, result_of, target_of
from samebytes.validator.trials import NOT_ASKED, Judge, Question, Trial
from samebytes.validator.verdicts import FAILS_A_PROBE, PASS


@dataclass(frozen=True)
class Selection:
    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    ops: Sequence[str] = ()
    strict: bool = False
    known_failures: Sequence[Entry] = ()


def check(
    judge: Judge, suite: Suite, selection: Selection, on_trial: Callable[[Trial, float], None]
) -> Report:
    """`on_trial` takes each vector's trial, and the share that is done."""
    target, conditions = judge.target, judge.conditions
    ops = judge.chosen_ops(selection.ops)
    if not (suite.vectors["outline"] or selection.ops):  # a suite from before the outline
        ops = tuple(op for op in ops if op != "outline") or ops
    offered = cases_of(suite, ops)
    chosen = selected(suite, ops, selection.only, selection.skip, or_probes=target.is_live)
    cases = [case for case in chosen if conditions.can_ask(case.input)]
    if chosen and not cases:
        raise Problem("none of the selected vectors can stand inside that request or on a line")

    started = time.monotonic()
    vectors = _ask_vectors(judge, cases, on_trial)
    seconds = time.monotonic() - started
    wanted = selected_probes(suite, selection.only, selection.skip, len(chosen) == len(offered))
    probed = list(_ask_probes(judge, ops, wanted)) if wanted and target.is_live else []
    if not (vectors or probed):
        raise Problem(f"no vector of {', '.join(ops)} is selected")

    failed_probes = [each for each in probed if each.trial.verdict in FAILS_A_PROBE]
    failures = [each for each in vectors if each.trial.failed] + failed_probes
    _mark_known(failures, selection.known_failures, judge)
    trials, too_large = [each.trial for each in vectors], [each.trial for each in failed_probes]
    findings = findings_of(judge, trials, too_large, failures, seconds=seconds / 2)

    passed: dict[Name, bool] = {(r["id"], r["op"]): not t.failed for t, r in vectors + probed}
    problems = [*_stale(selection.known_failures, suite, passed), *target.stray_lines]
    problems += judge.problems
    has_new_failure = any(
        (selection.strict or result["level"] == "must") and not result["known"]
        for _, result in failures
    )
    if not (has_new_failure or problems):
        problems = _why_nothing_is_shown(judge, vectors + probed)
    binding = [
        case
        for case in offered
        if case.vector["level"] == "must" or (selection.strict and conditions.can_ask(case.input))
    ]
    conforms = (
        suite.unverified is None
        and not (failed_probes or conditions.qualifications() or judge.problems)
        and {case.op for case in cases} == set(ops)
        and all(passed.get((case.vector["id"], case.op)) for case in binding)
    )
    return {
        "format": 1,
        "suite": {"version": suite.version, "digest": suite.digest, "unverified": suite.unverified},
        **target_of(judge),
        "ops": list(ops),
        "not_offered": [op for op in ALL_OPERATIONS if op not in target.hello.ops],
        "strict": selection.strict,
        "skipped": len(offered) - len(chosen),
        "cannot_stand": len(chosen) - len(cases),
        "ok": not has_new_failure and not problems,
        "conforms": conforms,
        "problems": problems,
        **findings,
        "probes": [each.result for each in probed],
        "results": [each.result for each in vectors],
    }


def _question(case: Case) -> Question:
    return Question(request_id(case.vector["id"], case.op), case.op, case.input, case.expected)


def _ask_vectors(
    judge: Judge, cases: list[Case], on_trial: Callable[[Trial, float], None]
) -> list[Judged]:
    questions = list(map(_question, cases))
    in_turn = questions
    if judge.conditions.by_lines:
        in_turn = sorted(questions, key=lambda question: _upsets_line_readers(question.input))
    trials: dict[str, Trial] = {}
    for question, trial in zip(in_turn, judge.ask_all(in_turn), strict=False):
        trials[question.id] = trial
        on_trial(trial, len(trials) / len(cases))
    every = (trials.get(question.id) or judge.judged(question, NOT_ASKED) for question in questions)
    return [
        Judged(trial, result_of(case.vector, trial, judge.target.secrets))
        for case, trial in zip(cases, every, strict=True)
    ]


def _upsets_line_readers(text: Input) -> bool:
    assert isinstance(text, bytes)
    return not text.strip() or text.decode(errors="ignore").encode() != text


def _ask_probes(judge: Judge, ops: Collection[str], wanted: Collection[str]) -> Iterator[Judged]:
    too_slow: set[str] = set()
    for probe in probes(ops):
        if probe.id not in wanted or probe.op in too_slow:
            continue
        question = Question(request_id(probe.id, probe.op), probe.op, probe.input, probe.expected)
        for trial in judge.ask_all([question]):
            if trial.verdict == "timeout":  # a larger one would only take longer
                too_slow.add(probe.op)
            note = f"Input of {probe.size:,} bytes, as spec/probes.md builds it."
            vector = {"id": probe.id, "level": "must", "note": note, "clauses": []}
            result = result_of(vector, trial, judge.target.secrets)
            yield Judged(trial, result | {"bytes": probe.size})


def _mark_known(failures: Sequence[Judged], entries: Sequence[Entry], judge: Judge) -> None:
    seen: set[str] = set()
    for trial, result in failures:
        result["faults"] = list(judge.accepted_faults(trial, seen))
        seen.update(result["faults"])
        listed = any(entry.covers(result["id"], trial.op) for entry in entries)
        result["known"] = listed or bool(result["faults"])


def _stale(entries: Sequence[Entry], suite: Suite, passed: dict[Name, bool]) -> Iterator[str]:
    existing = [(case.vector["id"], case.op) for case in cases_of(suite, ALL_OPERATIONS)]
    # A file that was right when a vector was withdrawn must go on working.
    existing += product([*PROBE_IDS, *suite.withdrawn], ALL_OPERATIONS)
    return stale_entries(entries, existing, passed)


def _why_nothing_is_shown(judge: Judge, judged: list[Judged]) -> list[str]:
    """A run in which no must vector fails may still prove nothing."""
    if not any(result["verdict"] == PASS or result.get("known") for _, result in judged):
        return ["Nothing passed, so the run shows nothing."]
    trials = [each.trial for each in judged]
    answered = {trial.op for trial in trials if _is_valid_and_answered(trial)}
    # A script that cannot start ends as a refusal does.
    doubtful = {trial.op for trial in trials if trial.reply.outcome is REFUSED or not answered}
    return [
        f"It answered no valid input to {op}, so the run shows nothing: {why}"
        for op in sorted(doubtful - answered)
        if (why := _why_unanswered(judge, op))
    ]


def _is_valid_and_answered(trial: Trial) -> bool:
    return not trial.reply.failure and REFUSED not in (trial.expected, trial.reply.outcome)


def _why_unanswered(judge: Judge, op: str) -> str | None:
    """Ask one valid vector, which need not be among those selected."""
    case = next(case for case in cases_of(load_suite(), [op]) if case.expected is not REFUSED)
    trial = judge.ask(_question(case))
    why = f"{case.vector['id']} is {trial.verdict} ({trial.reply.detail})"
    return None if _is_valid_and_answered(trial) else for_display(why, judge.target.secrets)
