"""A report as a page, for Markdown, HTML and JUnit, and as a known-failures file."""

from collections.abc import Iterator

from samebytes.reports.known_failures import as_known_failures
from samebytes.reports.page import Block, Case, Heading, Listing, Page, Table
from samebytes.system.problem import Problem
from samebytes.validator.report import summary
from samebytes.validator.report.document import Report, Result
from samebytes.validator.report.text import failure_lines
from samebytes.validator.report.witness_notes import witness_lines
from samebytes.validator.verdicts import PASS, WRONG_ANSWERS

_MOST_FAILURES = 200  # GitHub drops a job summary that is larger than 1 MiB


def page_of(report: Report) -> Page:
    groups = summary.by_group(report).items()
    cases = [_case(report, group, result) for group, results in groups for result in results]
    cases += [Case("run", problem, "failure", problem) for problem in report["problems"]]
    return Page("check", summary.title(report), list(_blocks(report)), cases)


def known_failures_of(report: Report) -> str:
    if summary.was_cut_short(report):
        raise Problem("the run was cut short, so no known-failures file was written")
    return as_known_failures(
        {
            (result["id"], result["op"]): ", ".join(result["faults"]) or result["verdict"]
            for result in summary.failures(report)
            if report["strict"] or result["level"] == "must"
        }
    )


def _blocks(report: Report) -> Iterator[Block]:
    yield from summary.closing_lines(report)
    yield from report["notices"]
    yield from (Listing(witness_lines(note)) for note in report["witnesses"])
    tallies = summary.tallies(report).items()
    yield Table(("Group", "Pass", "Fail"), [(n, t.passed, len(t.failures)) for n, t in tallies])

    failures = summary.failures(report)
    new = [result for result in failures if not result.get("known")]
    known = [result for result in failures if result.get("known")]
    for prefix, results in (("", new), ("Known ", known)):
        if not results:
            continue
        yield Heading(f"{prefix}causes".capitalize())
        rows = [
            (c.name, len(c.failures), c.sentence, " ".join(summary.fixes_for(report, c)))
            for c in summary.by_cause(report, results)
        ]
        yield Table(("Cause", "Vectors", "What happens", "Fix"), rows)
        shown = summary.tally(results).failures
        cut = f" (the first {_MOST_FAILURES})" if len(shown) > _MOST_FAILURES else ""
        yield Heading(f"{prefix}failures{cut}".capitalize())
        yield from (Listing(failure_lines(result)) for result in shown[:_MOST_FAILURES])


def _case(report: Report, group: str, result: Result) -> Case:
    case = Case(group, f"{result['id']} {result['op']}")
    if result["verdict"] == PASS:
        return case
    lines = failure_lines(result)
    if "witness" in result:
        lines = [*witness_lines(report["witnesses"][result["witness"]]), "", *lines]
    case = case._replace(message=" ".join([result["verdict"], *result["faults"]]), lines=lines)
    if not summary.counts_against(report, result):
        return case._replace(status="skipped")
    return case._replace(status="failure" if result["verdict"] in WRONG_ANSWERS else "error")
