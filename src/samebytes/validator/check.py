"""One run of the vectors and the size probes against a target."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from samebytes.logs.sample import Sample
from samebytes.reference.operations import ALL_OPERATIONS
from samebytes.reports.known_failures import Entry, Name, stale_entries
from samebytes.suite.load import Suite
from samebytes.suite.probes import PROBE_IDS
from samebytes.suite.select import cases_of, group_of, selected, selected_probes
from samebytes.system.problem import Problem
from samebytes.validator.asking import ask_probes, ask_vectors
from samebytes.validator.empty_runs import why_nothing_is_shown
from samebytes.validator.findings import Findings
from samebytes.validator.logged_bodies import GROUP, ask_bodies, explain_bodies, ops_for_bodies
from samebytes.validator.report.document import Judged, Report, target_of
from samebytes.validator.spelling import spelling_notices
from samebytes.validator.trials import Judge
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


def check(
    judge: Judge, suite: Suite, selection: Selection, done: Callable[[float], None]
) -> Report:
    target, conditions, known = judge.target, judge.conditions, selection.known_failures
    ops = _ops_of(judge, suite, selection.ops)
    body_ops = ops_for_bodies(ops) if selection.log else []
    offered = cases_of(suite, ops)
    chosen = selected(suite, ops, selection.only, selection.skip, or_probes=target.is_live)
    cases = [case for case in chosen if conditions.can_ask(case.input)]
    if chosen and not cases:
        raise Problem("none of the selected vectors can stand inside that request or on a line")

    # One wrong spelling would cost minutes, or bury the notice under hundreds of failures.
    may_pass_anyway = known or conditions.accept or conditions.digest
    stops_if_misspelt = target.kind in ("filter", "lines") and not may_pass_anyway
    started = time.monotonic()
    vectors = ask_vectors(judge, cases, stops_if_misspelt, done)
    seconds = time.monotonic() - started
    skipped = len(offered) - len(chosen) + len(cases) - len(vectors)
    wanted = selected_probes(suite, selection.only, selection.skip, is_whole=not skipped)
    probed = list(ask_probes(judge, ops, wanted)) if target.is_live else []
    if not (vectors or probed):
        raise Problem(f"no vector of {', '.join(ops)} is selected")

    findings, trials = Findings(), [each.trial for each in vectors]
    failures = _failures(vectors + probed, known, judge)
    large = [trial for trial, result in probed if is_failure(result)]
    findings.explain(judge, failures, trials, large, seconds=seconds / 2)
    findings.notices += spelling_notices(judge, (t for t, r in failures if not r["known"]))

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
    binding = [result for _, result in failures if selection.strict or result["level"] == "must"]
    has_new_failure = not all(result["known"] for result in binding)
    if not (has_new_failure or problems):
        problems = why_nothing_is_shown(judge, judged)
    ran = {(result["id"], result["op"]) for _, result in vectors}
    is_clean = not (binding or conditions.qualifications() or judge.problems)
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
        "conforms": is_clean and _is_whole(judge, suite, ops, ran, selection.strict),
        "problems": problems,
        **findings.as_members(target.language),
        "probes": [each.result for each in probed],
        "results": [each.result for each in vectors],
    }
    if selection.log:
        report["logged"] = [each.result for each in logged]
        report["log"] = {"distinct": selection.log.distinct, "sampled": len(selection.log.bodies)}
    return report


def _ops_of(judge: Judge, suite: Suite, wanted: Sequence[str]) -> tuple[str, ...]:
    ops = judge.chosen_ops(wanted)
    if wanted or suite.vectors["outline"]:
        return ops
    return tuple(op for op in ops if op != "outline") or ops  # a suite from before the outline


def _is_whole(
    judge: Judge, suite: Suite, ops: Sequence[str], ran: Collection[Name], strict: bool
) -> bool:
    """CONF-1: the suite is the published one, and all that the claim needs of it was run."""
    needed = {
        (case.vector["id"], case.op)
        for case in cases_of(suite, ops)
        if case.vector["level"] == "must" or (strict and judge.conditions.can_ask(case.input))
    }
    has_each_op = {op for _, op in ran} == set(ops)
    return suite.unverified is None and has_each_op and needed.issubset(ran)


def _failures(judged: Sequence[Judged], entries: Sequence[Entry], judge: Judge) -> list[Judged]:
    """Each is marked as known or not."""
    failures = [each for each in judged if is_failure(each.result)]
    seen: set[str] = set()
    for trial, result in failures:
        result["faults"] = []
        if accept := judge.conditions.accept:
            from samebytes.validator.causes import accepted_among  # the catalogue is slow to build

            result["faults"] += accepted_among(accept, trial, seen)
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
