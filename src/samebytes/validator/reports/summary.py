"""What a report comes to: counts by group and by cause, and the closing words.

Counts are of vectors. A vector fails if it fails under any operation.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from samebytes.files.printable import count
from samebytes.suite.select import group_of
from samebytes.validator.reports.document import Report, Result
from samebytes.validator.verdicts import PASS, WRONG_ANSWERS

UNEXPLAINED = "unexplained"
_WITHOUT_A_FAULT = {
    UNEXPLAINED: "No known fault gives these answers.",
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

    @property
    def level(self) -> str:
        return "must" if any(result["level"] == "must" for result in self.failures) else "should"


def tally(results: Iterable[Result]) -> Tally:
    """With one failure for each vector that has any: the first that is not excused, if one is."""
    listed = list(results)
    failures: dict[str, Result] = {}
    for result in sorted(listed, key=lambda result: bool(result.get("known"))):
        if result["verdict"] != PASS:
            failures.setdefault(result["id"], result)
    return Tally(len({result["id"] for result in listed}), list(failures.values()))


def by_group(report: Report) -> dict[str, list[Result]]:
    groups = defaultdict(list)
    for result in report["results"]:
        groups[group_of(result["id"])].append(result)
    return dict(groups)


def by_cause(report: Report, results: Iterable[Result]) -> list[Cause]:
    """The causes of these results' failures: those of must vectors first, then the commonest."""
    members = defaultdict(list)
    for result in results:
        if result["verdict"] != PASS:
            fallback = UNEXPLAINED if result["verdict"] in WRONG_ANSWERS else result["verdict"]
            for name in result["faults"] or [fallback]:
                members[name].append(result)
    causes = []
    for name, failures in members.items():
        notes = report.get("faults", {}).get(name, {"cause": _WITHOUT_A_FAULT.get(name, "")})
        causes.append(Cause(name, notes["cause"], notes.get("fixes", {}), tally(failures).failures))
    return sorted(causes, key=lambda cause: (cause.level, -len(cause.failures)))


def title(report: Report) -> str:
    implementation = report["implementation"]
    return " ".join(filter(None, [implementation["name"], implementation.get("version")]))


def counts_against(report: Report, result: Result) -> bool:
    binding = report["strict"] or result["level"] == "must"
    return binding and result["verdict"] != PASS and not result.get("known")


def closing_lines(report: Report) -> list[str]:
    whole = tally(report["results"])
    kinds = ["known" if result.get("known") else result["level"] for result in whole.failures]
    failed = ", ".join(f"{kinds.count(k)} {k}" for k in ("must", "should", "known") if k in kinds)
    total = f"{whole.passed} of {count(whole.total, 'vector')} pass"
    lines = [*report["problems"], f"{total} (failing: {failed})." if failed else f"{total}."]
    if report["not_offered"]:
        lines.append(f"Not offered, so not tried: {', '.join(report['not_offered'])}.")
    return [*lines, _claim(report, whole.failures)]


def _claim(report: Report, failures: list[Result]) -> str:
    suite = report["suite"]
    if report["conforms"]:
        ops = ", ".join(report["ops"])
        return f"conforms to samebytes {suite['version']} ({suite['digest']}) for {ops}"
    reasons = {
        "must vectors fail": any(result["level"] == "must" for result in failures),
        "should vectors fail, and --strict counts them": report["strict"] and bool(failures),
        f"the manifest does not verify ({suite['unverified']})": suite["unverified"],
        "some vectors were left out": report["skipped"],
    }
    why = next((why for why, holds in reasons.items() if holds), "an operation has no vectors")
    return f"No claim of conformance: {why}."
