"""What a report comes to: counts by group and by cause, and the closing words.

Counts are of vectors. A vector fails if it fails under any operation.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from samebytes.suite.select import group_of
from samebytes.system.printable import count
from samebytes.validator.report.document import Report, Result
from samebytes.validator.trials import GAVE_UP
from samebytes.validator.verdicts import PASS, WRONG_ANSWERS, is_failure, is_size_limit

# The vectors that stand for what services meet every day.
_ORDINARY = re.compile(
    "llm-requests/.*|log/.*|chain/categories-and-tools|.*/(first-turn|unchanged|tools-changed)"
)
_WITHOUT_A_FAULT = {
    "unexamined": "These size probes fail too. Mend the smaller failures first.",
    "logged": "No known fault was found for these bodies. --show-text shows what it did to them.",
    "witnessed": "No known fault gives these answers; the witnesses show what it did.",
    "unexplained": "No known fault gives these answers, and no witness was found.",
    "error": "It answered with an error, or not in the protocol.",
    "crash": "It ended without answering.",
    "timeout": "It did not answer in time.",
}


class Tally(NamedTuple):
    total: int
    failures: list[Result]

    @property
    def passed(self) -> int:
        return self.total - len(self.failures)


class Cause(NamedTuple):
    name: str
    sentence: str
    fixes: dict[str, str]
    failures: list[Result]
    is_ordinary: bool

    @property
    def level(self) -> str:
        return "must" if any(result["level"] == "must" for result in self.failures) else "should"


def tally(results: Iterable[Result]) -> Tally:
    """With one failure for each vector that has any: the first that is not known, if one is."""
    listed = list(results)
    failures: dict[str, Result] = {}
    for result in sorted(listed, key=lambda result: bool(result.get("known"))):
        if result["verdict"] != PASS:
            failures.setdefault(result["id"], result)
    return Tally(len({result["id"] for result in listed}), list(failures.values()))


def by_group(report: Report) -> dict[str, list[Result]]:
    groups = defaultdict(list)
    for result in _judged(report):
        groups[group_of(result["id"])].append(result)
    return dict(groups)


def tallies(report: Report) -> dict[str, Tally]:
    return {group: tally(results) for group, results in by_group(report).items()}


def is_ordinary(vector_id: str) -> bool:
    return bool(_ORDINARY.fullmatch(vector_id))


def by_cause(report: Report, failures: Iterable[Result]) -> list[Cause]:
    """Those of must vectors first, then those that ordinary requests meet, then the commonest."""
    members = defaultdict(list)
    for result in failures:
        for name in result["faults"] or [_in_place_of_a_fault(result)]:
            members[name].append(result)
    causes = []
    for name, results in members.items():
        notes = report.get("faults", {}).get(name, {"cause": _WITHOUT_A_FAULT.get(name, "")})
        is_met = notes.get("ordinary") or any(is_ordinary(result["id"]) for result in results)
        vectors = tally(results).failures
        causes.append(Cause(name, notes["cause"], notes.get("fixes", {}), vectors, is_met))
    return sorted(causes, key=lambda c: (c.level, not c.is_ordinary, -len(c.failures)))


def _in_place_of_a_fault(result: Result) -> str:
    if result["verdict"] not in WRONG_ANSWERS:
        return str(result["verdict"])
    if "witness" in result:
        return "witnessed"
    return {"probes": "unexamined", "log": "logged"}.get(group_of(result["id"]), "unexplained")


def fixes_for(report: Report, cause: Cause, every: bool = False) -> list[str]:
    """In the target's language if that is known, and otherwise in none."""
    own = next((name for name in (report.get("language"), "Any") if name in cause.fixes), None)
    return [
        f"{'Fix' if language == 'Any' else f'Fix in {language}'}: {fix}"
        for language, fix in cause.fixes.items()
        if every or language == own
    ]


def failures(report: Report) -> list[Result]:
    return list(filter(is_failure, _judged(report)))


def _judged(report: Report) -> list[Result]:
    results = (*report["results"], *report.get("probes", ()), *report.get("logged", ()))
    return [result for result in results if not is_size_limit(result)]


def title(report: Report) -> str:
    implementation = report["implementation"]
    return " ".join(filter(None, [implementation["name"], implementation.get("version")]))


def counts_against(report: Report, result: Result) -> bool:
    binding = report["strict"] or result["level"] == "must"
    return binding and result["verdict"] != PASS and not result.get("known")


def was_cut_short(report: Report) -> bool:
    return any(problem.startswith(GAVE_UP) for problem in report["problems"])


def closing_lines(report: Report) -> list[str]:
    whole = tally(report["results"])
    kinds = ["known" if result.get("known") else result["level"] for result in whole.failures]
    failed = ", ".join(f"{kinds.count(k)} {k}" for k in ("must", "should", "known") if k in kinds)
    total = f"{whole.passed} of {count(whole.total, 'vector')} pass"
    lines = [*report["problems"], f"{total} (failing: {failed})." if failed else f"{total}."]
    if report["not_offered"]:
        lines.append(f"Not offered, so not tried: {', '.join(report['not_offered'])}.")
    if report["cannot_stand"]:
        is_within = any(each.startswith("--within") for each in report["conditions"])
        place = "the request" if is_within else "one line"
        lines.append(f"Left out: {count(report['cannot_stand'], 'vector')}, unfit for {place}.")
    lines.append(_probes_line(report["probes"]))
    if "log" in report:
        lines.append(_log_line(report))
    if report["refusals_by_exit_status"] and report["ok"]:
        lines.append("Refusals were judged by exit status, so a panic may have passed for one.")
    return [*lines, _claim(report, whole.failures)]


def _probes_line(probes: list[Result]) -> str:
    if not probes:
        return "Size probes: not run."
    probes = sorted(probes, key=lambda probe: probe["bytes"])
    wrong = next(filter(is_failure, probes), None)
    unanswered = next(filter(is_size_limit, probes), None)
    limit = min((probe["bytes"] for probe in (wrong, unanswered) if probe), default=math.inf)
    right = max((probe["bytes"] for probe in probes if probe["bytes"] < limit), default=0)
    parts = [f"right up to {_size(right)}"] if right else []
    if wrong:
        parts.append(f"{wrong['verdict'].removesuffix('-output')} at {_size(wrong['bytes'])}")
    if unanswered:
        how = unanswered["verdict"].removesuffix("-valid")
        parts.append(f"no answer at {_size(unanswered['bytes'])} ({how}), which is no failure")
    return f"Size probes: {'; '.join(parts)}."


def _log_line(report: Report) -> str:
    bodies, log = tally(report["logged"]), report["log"]
    sample = f" (a sample of {log['distinct']:,})" if log["sampled"] < log["distinct"] else ""
    return f"From the log: {bodies.passed:,} of {bodies.total:,} bodies pass{sample}."


def _size(size: int) -> str:
    return f"{size / 2**20:.1f} MiB" if size >= 2**20 else f"{size / 2**10:.0f} KiB"


def _claim(report: Report, failures: list[Result]) -> str:
    suite = report["suite"]
    if report["conforms"]:
        ops = ", ".join(report["ops"])
        how = ", asked by lines" if report["by_lines"] else ""
        return f"conforms to samebytes {suite['version']} ({suite['digest']}) for {ops}{how}"
    if report["ok"] and report["conditions"]:
        conditions = ", ".join(report["conditions"])
        return f"It passes with {conditions}. No claim of conformance goes with that."
    reasons = {
        "must vectors fail": any(result["level"] == "must" for result in failures),
        "a size probe fails": any(map(is_failure, report["probes"])),
        "a body from the log fails": any(map(is_failure, report.get("logged", ()))),
        "the run was cut short": was_cut_short(report),
        "should vectors fail, and --strict counts them": report["strict"] and bool(failures),
        f"the manifest does not verify ({suite['unverified']})": suite["unverified"],
        "some vectors were left out": report["skipped"],
        f"it was judged with {', '.join(report['conditions'])}": report["conditions"],
    }
    why = next((why for why, holds in reasons.items() if holds), "an operation has no vectors")
    return f"No claim of conformance: {why}."
