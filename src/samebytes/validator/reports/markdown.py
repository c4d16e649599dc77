"""A report as Markdown, for a CI job's summary."""

import re
from collections.abc import Iterable, Sequence

from samebytes.validator.reports import summary
from samebytes.validator.reports.document import Report
from samebytes.validator.reports.text import failure_lines
from samebytes.validator.reports.witness_notes import witness_lines

# GitHub drops a job summary that is larger than 1 MiB.
_MOST_FAILURES = 200


def escaped(text: str) -> str:
    """Text that stays text, in a paragraph or a table's cell."""
    entities = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]|~$#]|:(?=//)", r"\\\g<0>", entities)


def table(rows: Sequence[Iterable[object]]) -> str:
    return marked_up_table([[escaped(str(cell)) for cell in row] for row in rows])


def marked_up_table(rows: Sequence[Iterable[object]]) -> str:
    """For cells that are Markdown already. The first row is the head."""
    cells = [list(map(str, row)) for row in rows]
    cells.insert(1, ["---"] * len(cells[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def as_markdown(report: Report) -> str:
    tallies = {name: summary.tally(results) for name, results in summary.by_group(report).items()}
    groups = [(name, tally.passed, len(tally.failures)) for name, tally in tallies.items()]
    parts = [
        f"# samebytes check: {escaped(summary.title(report))}",
        *map(escaped, summary.closing_lines(report)),
        *map(escaped, report["notices"]),
        *(_indented(witness_lines(note)) for note in report["witnesses"]),
        table([("Group", "Pass", "Fail"), *groups]),
    ]
    if causes := summary.by_cause(report, summary.judged(report)):
        rows = [
            (c.name, len(c.failures), c.sentence, " ".join(summary.fixes_for(report, c)))
            for c in causes
        ]
        parts += ["## Causes", table([("Cause", "Vectors", "What happens", "Fix"), *rows])]
        failures = summary.tally(summary.judged(report)).failures
        cut = f" (the first {_MOST_FAILURES})" if len(failures) > _MOST_FAILURES else ""
        parts.append(f"## Failures{cut}")
        parts += [_indented(failure_lines(failure)) for failure in failures[:_MOST_FAILURES]]
    return "\n\n".join(parts) + "\n"


def _indented(lines: list[str]) -> str:
    """No text can end an indented block, as it can a fenced one."""
    return "\n".join(f"    {line}" for line in lines)
