"""A report for a terminal. Its end, which stays on the screen, has the summary."""

import json
import re
from collections.abc import Iterator

from samebytes.suite.clauses import clauses
from samebytes.suite.select import group_of
from samebytes.system.printable import count, width
from samebytes.validator.report import summary
from samebytes.validator.report.document import Report, Result
from samebytes.validator.report.summary import Cause
from samebytes.validator.report.witness_notes import witness_lines

_ALL_SHOWN_UP_TO = 4
_EXAMPLES = 2
_MANY_CAUSES = 5
_WITNESSES_SHOWN = 8
_GROUPS_IN_A_ROW = 3
_HASH = re.compile("[0-9a-fA-F]{16,}")


def as_text(report: Report, verbose: bool = False) -> str:
    results = [result for result in summary.failures(report) if verbose or not result.get("known")]
    failures = summary.tally(results).failures
    causes = summary.by_cause(report, results)
    shown = failures if verbose or len(failures) <= _ALL_SHOWN_UP_TO else _examples(causes)
    sections = _opening(report, results, verbose)
    sections += [failure_lines(failure) for failure in shown]
    if len(shown) < len(failures):
        more = count(len(failures) - len(shown), "more failure" if shown else "failure")
        sections.append([f"{more}: --verbose shows all, and --only ID shows one."])
    if causes:
        sections += [list(_cause_lines(report, causes, verbose)), list(_group_lines(report))]
    return _joined([*sections, summary.closing_lines(report)])


def fuzz_as_text(run: Report, noun: str) -> str:
    findings = run["findings"]
    sections = _opening(run, findings, verbose=True)
    sections += [[*failure_lines(f), f"  vector    {json.dumps(f['vector'])}"] for f in findings]
    if findings:
        sections.append(list(_cause_lines(run, summary.by_cause(run, findings), verbose=False)))
    found = count(len(findings), "distinct disagreement") if findings else "No disagreement"
    terms = [f"--seed {run['seed']}", *run["conditions"]]
    excused = f" {count(run['excused'], 'wrong answer')} excused." if run["excused"] else ""
    outcome = f"{found} in {count(run['tried'], noun)}, with {', '.join(terms)}.{excused}"
    sections.append([*run["problems"], outcome])
    return _joined(sections)


def _opening(report: Report, results: list[Result], verbose: bool) -> list[list[str]]:
    sections = [[f"{summary.title(report)}: {', '.join(report['ops'])}"]]
    sections += [[notice] for notice in report["notices"]]
    # In the order of causes. One whose failures are all known is left out.
    levels = {r["id"]: r["level"] for r in results if r["verdict"] != "pass"}
    witnesses = sorted(
        (note for note in report["witnesses"] if not levels.keys().isdisjoint(note["vectors"])),
        key=lambda note: min(
            (levels.get(name, "should"), not summary.is_ordinary(name)) for name in note["vectors"]
        ),
    )
    shown = witnesses if verbose else witnesses[:_WITNESSES_SHOWN]
    sections += map(witness_lines, shown)
    if more := len(witnesses) - len(shown):
        sections.append([f"{more:,} more like these: --verbose shows all."])
    return sections


def _joined(sections: list[list[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def failure_lines(result: Result) -> list[str]:
    """One failure in full. A report from another tool may hold no more than its first line."""
    rows = [
        ("input", result.get("input")),
        ("canonical", result.get("canonical")),
        ("expected", result.get("expected")),
        ("got", result.get("got")),
        ("", _marker(result)),
        ("detail", result.get("detail")),
        ("cause", ", ".join(result["faults"])),
        ("tests", "; ".join(map(_cited, result.get("clauses", [])[:2]))),
        ("from" if group_of(result["id"]) == "log" else "made for", result.get("note")),
    ]
    heading = f"FAIL {result['id']} ({result['op']}, {result['level']}): {result['verdict']}"
    return [heading, *(f"  {name:<9} {value}" for name, value in rows if value)]


def _cause_lines(report: Report, causes: list[Cause], verbose: bool) -> Iterator[str]:
    yield f"Causes (this looks like {report['recipe']})" if report["recipe"] else "Causes"
    for cause in causes:
        yield f"  {cause.name}, {count(len(cause.failures), 'vector')}: {cause.sentence}"
        yield from (f"    {fix}" for fix in summary.fixes_for(report, cause, every=verbose))
    if not (verbose or report.get("language")) and any(len(each.fixes) > 1 for each in causes):
        yield "  --language NAME shows the fixes for your language."
    if len(causes) > _MANY_CAUSES:
        yield "  With so many, start from `samebytes init`, or a library in docs/scoreboard.md."


def _examples(causes: list[Cause]) -> list[Result]:
    """For each leading cause, its plainest failure, unless a witness shows it better."""
    plainest = (
        min(
            cause.failures,
            key=lambda r: (r["level"], len(r["faults"]), len(r.get("input", "")) // 40),
        )
        for cause in causes
        if any("witness" not in r and group_of(r["id"]) != "probes" for r in cause.failures)
    )
    return list({result["id"]: result for result in plainest}.values())[:_EXAMPLES]


def _group_lines(report: Report) -> Iterator[str]:
    tallies = summary.tallies(report)
    cells = [f"{name:<13} {f'{t.passed}/{t.total}':>7}" for name, t in tallies.items()]
    yield "Vectors that pass, by group"
    for start in range(0, len(cells), _GROUPS_IN_A_ROW):
        yield "  " + "    ".join(cells[start : start + _GROUPS_IN_A_ROW])


def _cited(clause_id: str) -> str:
    clause = clauses().get(clause_id)
    return f"{clause.id} {clause.title}" if clause else clause_id


def _marker(result: Result) -> str | None:
    if "first_difference" not in result:
        return None
    place = result["first_difference"]
    expected, column = result.get("expected", ""), int(place["column"])
    in_a_hash = any(found.start() <= column < found.end() for found in _HASH.finditer(expected))
    # Where two hashes part tells nothing.
    if result["op"] == "fingerprint" or (in_a_hash and result["op"] != "canonicalize"):
        return None
    indent = width(expected[:column])
    return f"{' ' * indent}^ first difference, at byte {place['byte']}"
