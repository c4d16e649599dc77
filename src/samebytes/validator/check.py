"""One run of the vectors and the size probes against a target."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from samebytes.logs.sample import Sample
from samebytes.reference.operations import ALL_OPERATIONS, Input
from samebytes.reports.known_failures import Entry, Name, stale_entries
from samebytes.suite.load import Suite
from samebytes.suite.probes import PROBE_IDS, probes
from samebytes.suite.select import Case, cases_of, group_of, selected, selected_probes
from samebytes.system.problem import Problem
from samebytes.targets.protocol import request_id
from samebytes.validator.empty_runs import why_nothing_is_shown
from samebytes.validator.findings import Findings
from samebytes.validator.logged_bodies import GROUP, ask_bodies, explain_bodies, ops_for_bodies
from samebytes.validator.report.document import Judged, Report, result_of, target_of
from samebytes.validator.spelling import is_misspelt, spelling_notices
from samebytes.validator.trials import GAVE_UP, NOT_ASKED, Judge, Question, Trial, question_of
from samebytes.validator.verdicts import is_failure


@dataclass(frozen=True)
class Selection:
    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    ops: Sequence[str] = ()
    strict: bool = False
    known_failures: Sequence[Entry] = ()
    log: Sample | None = None
    show_text: bool = False

    def binds(self, level: str) -> bool:
        return self.strict or level == "must"


def check(
    judge: Judge, suite: Suite, selection: Selection, done: Callable[[float], None]
) -> Report:
    target, conditions, known = judge.target, judge.conditions, selection.known_failures
    ops = judge.chosen_ops(selection.ops)
    if not (suite.vectors["outline"] or selection.ops):  # a suite from before the outline
        ops = tuple(op for op in ops if op != "outline") or ops
    body_ops = ops_for_bodies(ops) if selection.log else []
    offered = cases_of(suite, ops)
    chosen = selected(suite, ops, selection.only, selection.skip, or_probes=target.is_live)
    cases = [case for case in chosen if conditions.can_ask(case.input)]
    if chosen and not cases:
        raise Problem("none of the selected vectors can stand inside that request or on a line")

    # One wrong spelling would cost minutes, or bury the notice under hundreds of failures.
    is_plain = not (known or conditions.accept or conditions.digest)
    may_stop = is_plain and target.kind in ("filter", "lines")
    started = time.monotonic()
    vectors = _ask_vectors(judge, cases, may_stop, done)
    seconds = time.monotonic() - started
    skipped = len(offered) - len(chosen) + len(cases) - len(vectors)
    wanted = selected_probes(suite, selection.only, selection.skip, is_whole=not skipped)
    probed = list(_ask_probes(judge, ops, wanted)) if wanted and target.is_live else []
    if not (vectors or probed):
        raise Problem(f"no vector of {', '.join(ops)} is selected")

    findings, trials = Findings(), [each.trial for each in vectors]
    failures = _failures(vectors + probed, known, judge)
    large = [trial for trial, result in probed if is_failure(result)]
    findings.explain(judge, failures, trials, large, seconds=seconds / 2)
    findings.notices += spelling_notices(judge, (t for t, r in failures if not r["known"]))
    if len(vectors) < len(cases):
        judge.problems.append(f"{GAVE_UP}: with that spelling, every other answer would fail too")

    # The log comes last, so that none of its text can turn up in what is said of a vector.
    logged: list[Judged] = []
    if selection.log and not judge.problems:
        judge = Judge(target, replace(conditions, within=None))  # its bodies are whole requests
        logged = ask_bodies(judge, body_ops, selection.log.bodies, selection.show_text)
        failures += (wrong := _failures(logged, known, judge))
        explain_bodies(findings, judge, logged, wrong, selection.show_text)

    judged = vectors + probed + logged
    passed: dict[Name, bool] = {(r["id"], r["op"]): not trial.failed for trial, r in judged}
    problems = [*_stale(known, suite, passed), *target.stray_lines, *judge.problems]
    has_new_failure = any(selection.binds(r["level"]) and not r["known"] for _, r in failures)
    if not (has_new_failure or problems):
        problems = why_nothing_is_shown(judge, judged)
    conforms = (
        suite.unverified is None
        and not (conditions.qualifications() or judge.problems)
        and not any(selection.binds(result["level"]) for _, result in failures)
        and {case.op for case in cases} == set(ops)
        and all(
            (case.vector["id"], case.op) in passed
            for case in offered
            if case.vector["level"] == "must"
            or (selection.strict and conditions.can_ask(case.input))
        )
    )
    report = {
        "format": 1,
        "suite": {"version": suite.version, "digest": suite.digest, "unverified": suite.unverified},
        **target_of(judge),
        "ops": list(ops),
        "not_offered": [op for op in ALL_OPERATIONS if op not in target.hello.ops],
        "strict": selection.strict,
        "skipped": skipped,
        "cannot_stand": len(chosen) - len(cases),
        "ok": not has_new_failure and not problems,
        "conforms": conforms,
        "problems": problems,
        **findings.as_members(target.language),
        "probes": [each.result for each in probed],
        "results": [each.result for each in vectors],
    }
    if selection.log:
        report["logged"] = [each.result for each in logged]
        report["log"] = {"distinct": selection.log.distinct, "sampled": len(selection.log.bodies)}
    return report


def _ask_vectors(
    judge: Judge, cases: list[Case], may_stop: bool, done: Callable[[float], None]
) -> list[Judged]:
    questions = list(map(question_of, cases))
    in_turn = questions
    if judge.conditions.by_lines:
        in_turn = sorted(questions, key=lambda question: _upsets_line_readers(question.input))
    trials: dict[str, Trial] = {}
    musts = {
        q.id for q, case in zip(questions, cases, strict=True) if case.vector["level"] == "must"
    }
    for question, trial in zip(in_turn, judge.ask_all(in_turn), strict=False):
        trials[question.id] = trial
        done(len(trials) / len(cases))
        if may_stop and question.id in musts and is_misspelt(trial):
            questions = questions[: len(trials)]
            break
    every = (trials.get(question.id) or judge.judged(question, NOT_ASKED) for question in questions)
    return [
        Judged(trial, result_of(case.vector, trial, judge.target.secrets))
        for case, trial in zip(cases, every, strict=False)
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


def _failures(judged: Sequence[Judged], entries: Sequence[Entry], judge: Judge) -> list[Judged]:
    """Each is marked as known or not."""
    failures = [each for each in judged if is_failure(each.result)]
    seen: set[str] = set()
    for trial, result in failures:
        result["faults"] = list(judge.accepted_faults(trial, seen))
        seen.update(result["faults"])
        listed = any(entry.covers(result["id"], trial.op) for entry in entries)
        result["known"] = listed or bool(result["faults"])
    return failures


def _stale(entries: Sequence[Entry], suite: Suite, passed: dict[Name, bool]) -> Iterator[str]:
    existing = [(case.vector["id"], case.op) for case in cases_of(suite, ALL_OPERATIONS)]
    # A file that was right when a vector was withdrawn must go on working.
    existing += product([*PROBE_IDS, *suite.withdrawn], ALL_OPERATIONS)
    # So must one that names a body from another log.
    existing += product([e.id for e in entries if group_of(e.id) == GROUP], ALL_OPERATIONS)
    return stale_entries(entries, existing, passed)
