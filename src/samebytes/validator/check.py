"""One run of the vectors against a target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from samebytes.files.printable import visible
from samebytes.reference.operations import OPERATIONS
from samebytes.reference.outcome import REFUSED
from samebytes.suite.load import Suite
from samebytes.suite.select import Case, cases_of, selected
from samebytes.validator.known_failures import Entry, stale_entries
from samebytes.validator.protocol import Reply, for_display, request_id
from samebytes.validator.reports.document import Report, fault_notes, implementation_of, result_of
from samebytes.validator.targets.target import GaveUp, Target, chosen_ops, patiently
from samebytes.validator.verdicts import PASS, causes_of, verdict_of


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
    target: Target, suite: Suite, selection: Selection, done: Callable[[float], None]
) -> Report:
    ops = chosen_ops(target, selection.ops)
    offered = cases_of(suite, ops)
    cases = selected(suite, ops, selection.only, selection.skip)

    replies, gave_up = _ask_all(target, cases, done)
    results = _results(cases, replies, target, selection)
    passed = {(result["id"], result["op"]): result["verdict"] == PASS for result in results}
    stale = [visible(line) for line in stale_entries(selection.known_failures, suite, passed)]
    problems = [*stale, *target.stray_lines]
    if gave_up:
        problems.append(for_display(f"Gave up on the implementation: {gave_up}", target.secrets))
    unexcused = [
        case
        for case, result in zip(cases, results, strict=True)
        if selection.binds(case) and result["verdict"] != PASS and not result.get("known")
    ]
    conforms = (
        suite.unverified is None
        and {case.op for case in cases} == set(ops)
        and all(passed.get((c.vector["id"], c.op)) for c in offered if selection.binds(c))
    )
    return {
        "format": 1,
        "suite": {"version": suite.version, "digest": suite.digest, "unverified": suite.unverified},
        "implementation": implementation_of(target),
        "ops": list(ops),
        "not_offered": [op for op in OPERATIONS if op not in target.hello.ops],
        "strict": selection.strict,
        "skipped": len(offered) - len(cases),
        "ok": not unexcused and not problems,
        "conforms": conforms,
        "problems": problems,
        **fault_notes(name for result in results for name in result["faults"]),
        "results": results,
    }


def only_refusals(suite: Suite, report: Report) -> bool:
    """Whether a target that refuses everything would have passed every vector of the run."""
    valid = {c.vector["id"] for c in cases_of(suite, OPERATIONS) if c.expected is not REFUSED}
    return valid.isdisjoint(result["id"] for result in report["results"])


def _ask_all(
    target: Target, cases: list[Case], done: Callable[[float], None]
) -> tuple[list[Reply], GaveUp | None]:
    ask = patiently(target)
    replies: list[Reply] = []
    try:
        for case in cases:
            replies.append(ask(request_id(case.vector["id"], case.op), case.op, case.input))
            done(len(replies) / len(cases))
    except GaveUp as gave_up:
        unasked = Reply(failure="error", detail="not asked: the run had given up")
        return replies + [unasked] * (len(cases) - len(replies)), gave_up
    return replies, None


def _results(
    cases: list[Case], replies: list[Reply], target: Target, selection: Selection
) -> list[dict[str, Any]]:
    pairs = list(zip(cases, replies, strict=True))
    if all(verdict_of(reply, case.expected) == PASS for case, reply in pairs):
        causes: list[tuple[str, ...]] = [()] * len(pairs)
    else:
        causes = causes_of([(case.op, case.input, reply) for case, reply in pairs])
    results = []
    for (case, reply), faults in zip(pairs, causes, strict=True):
        result = result_of(case, reply, faults, target.secrets)
        if result["verdict"] != PASS:
            result["known"] = any(e.covers(result["id"], case.op) for e in selection.known_failures)
        results.append(result)
    return results
