"""A report for a terminal. Its end, which stays on the screen, has the summary."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len

from samebytes.files.printable import count
from samebytes.suite.clauses import clauses
from samebytes.validator.reports import summary
from samebytes.validator.reports.document import Report, Result
from samebytes.validator.reports.summary import Cause

_ALL_SHOWN_UP_TO = 4
_EXAMPLES = 2
_CAUSES_IN_FULL = 6
_GROUPS_IN_A_ROW = 3
_LANGUAGE_HINTS = {"JavaScript": "node|js|stringify", "Python": r"py|python3|json\.dumps"}


def as_text(report: Report, verbose: bool = False) -> str:
    results = [result for result in report["results"] if verbose or not result.get("known")]
    failures = summary.tally(results).failures
    causes = summary.by_cause(report, results)
    shown = failures if verbose or len(failures) <= _ALL_SHOWN_UP_TO else _examples(causes)
    sections = [[f"{summary.title(report)}: {', '.join(report['ops'])}"]]
    sections += [failure_lines(failure) for failure in shown]
    if len(shown) < len(failures):
        more = count(len(failures) - len(shown), "more failure")
        sections.append([f"{more}: --verbose shows all, and --only ID shows one."])
    if causes:
        sections += [list(_cause_lines(report, causes, verbose)), list(_group_lines(report))]
    return _joined([*sections, summary.closing_lines(report)])


def fuzz_as_text(run: Report, noun: str) -> str:
    findings = run["findings"]
    sections = [[f"{summary.title(run)}: {', '.join(run['ops'])}"]]
    sections += [[*failure_lines(f), f"  vector    {json.dumps(f['vector'])}"] for f in findings]
    if findings:
        sections.append(list(_cause_lines(run, summary.by_cause(run, findings), verbose=False)))
    found = count(len(findings), "distinct disagreement") if findings else "No disagreement"
    outcome = f"{found} in {count(run['tried'], noun)}, with --seed {run['seed']}."
    sections.append([*run["problems"], outcome])
    return _joined(sections)


def _joined(sections: list[list[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def failure_lines(result: Result) -> list[str]:
    """One failure in full. A report from another tool may hold no more than its first line."""
    rows = [
        ("note", result.get("note")),
        ("clause", "; ".join(map(_cited, result.get("clauses", [])[:2]))),
        ("input", result.get("input")),
        ("canonical", result.get("canonical")),
        ("expected", result.get("expected")),
        ("got", result.get("got")),
        ("", _marker(result)),
        ("detail", result.get("detail")),
        ("cause", ", ".join(result["faults"])),
    ]
    heading = f"FAIL {result['id']} ({result['op']}, {result['level']}): {result['verdict']}"
    return [heading, *(f"  {name:<9} {value}" for name, value in rows if value)]


def _cause_lines(report: Report, causes: list[Cause], verbose: bool) -> Iterator[str]:
    yield f"Causes (this looks like {report['recipe']})" if report["recipe"] else "Causes"
    in_full = causes if verbose else _most_varied(causes, report["faults"])
    clues = f"{report['recipe']} {summary.title(report)}"
    for cause in in_full:
        yield f"  {cause.name}, {count(len(cause.failures), 'vector')}: {cause.sentence}"
        for language in cause.fixes if verbose else _likeliest(list(cause.fixes), clues):
            label = "Fix" if language == "Any" else f"Fix in {language}"
            yield f"    {label}: {cause.fixes[language]}"
    if rest := [cause for cause in causes if cause not in in_full]:
        yield "  Also: " + ", ".join(f"{cause.name} ({len(cause.failures)})" for cause in rest)


def _most_varied(causes: list[Cause], notes: dict[str, Any]) -> list[Cause]:
    """One cause for each clause before a second for any: number format alone can have five."""
    clause_ids = [notes.get(cause.name, {}).get("clause", cause.name) for cause in causes]
    places = sorted(
        range(len(causes)),
        key=lambda at: (causes[at].level, clause_ids[:at].count(clause_ids[at])),
    )
    return [causes[at] for at in sorted(places[:_CAUSES_IN_FULL])]


def _examples(causes: list[Cause]) -> list[Result]:
    """For each leading cause, its plainest failure."""
    plainest = (
        min(cause.failures, key=lambda r: (r["level"], len(r["faults"]), len(r["input"]) // 40))
        for cause in causes
    )
    return list({result["id"]: result for result in plainest}.values())[:_EXAMPLES]


def _likeliest(languages: list[str], clues: str) -> list[str]:
    def rank(language: str) -> tuple[bool, bool]:
        names = filter(None, [re.escape(language), _LANGUAGE_HINTS.get(language)])
        return not re.search(rf"\b({'|'.join(names)})\b", clues, re.IGNORECASE), language != "Any"

    return sorted(languages, key=rank)[:1]


def _group_lines(report: Report) -> Iterator[str]:
    tallies = {name: summary.tally(results) for name, results in summary.by_group(report).items()}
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
    indent = cell_len(result.get("expected", "")[: int(place["column"])])
    return f"{' ' * indent}^ first difference, at byte {place['byte']}"
