"""Several reports side by side: a row for each implementation, and a column for each group."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from samebytes.reports import html
from samebytes.reports.markdown import blocks_as_markdown
from samebytes.reports.page import Block, Heading, Listing, Table
from samebytes.system.printable import width
from samebytes.validator.report import summary
from samebytes.validator.report.document import Report
from samebytes.validator.report.text import failure_lines

Matrix = dict[str, Any]

_STYLE = """
.pass { background: #2a52; }
.fail { background: #e434; }
.should { background: #eb23; }
td a { color: inherit; }
section { display: none; }
section:target { display: block; }
"""


def matrix_of(reports: Sequence[tuple[str, Report]]) -> Matrix:
    """Each report comes with the name of its file, which tells apart those with one title."""
    rows = [_row(report) for _, report in reports]
    titles = Counter(row["name"] for row in rows)
    for row, (file, _) in zip(rows, reports, strict=True):
        if titles[row["name"]] > 1:
            row["name"] += f" ({file})"
    suites = {(row["suite"]["version"], row["suite"]["digest"]) for row in rows}
    fullest_first = sorted(rows, key=lambda row: -len(row["groups"]))
    return {
        "format": 1,
        "groups": list(dict.fromkeys(group for row in fullest_first for group in row["groups"])),
        "same_suite": len(suites) == 1,
        "rows": rows,
    }


def _row(report: Report) -> dict[str, Any]:
    return {
        "name": summary.title(report),
        "suite": report["suite"],
        "ops": report["ops"],
        "conforms": report["conforms"],
        "conditions": report.get("conditions", []),
        "groups": {
            name: {
                "passed": tally.passed,
                "total": tally.total,
                "failures": tally.failures,
                "only_should": {failure["level"] for failure in tally.failures} == {"should"},
            }
            for name, tally in summary.tallies(report).items()
        },
        "causes": [
            {"name": cause.name, "cause": cause.sentence, "vectors": len(cause.failures)}
            for cause in summary.by_cause(report, summary.failures(report))
        ],
    }


def _grid(matrix: Matrix) -> list[list[str]]:
    grid = [["Implementation", "Conforms", *matrix["groups"]]]
    for row in matrix["rows"]:
        cells = [row["groups"].get(group) for group in matrix["groups"]]
        scores = [_score(cell) if cell else "-" for cell in cells]
        grid.append([row["name"], _claim(row), *scores])
    return grid


def _claim(row: dict[str, Any]) -> str:
    terms = f" (run with {', '.join(row['conditions'])})" if row["conditions"] else ""
    return "yes" if row["conforms"] else f"no{terms}"


def _score(cell: dict[str, Any]) -> str:
    mark = "" if not cell["failures"] else " (should)" if cell["only_should"] else " FAIL"
    return f"{cell['passed']}/{cell['total']}{mark}"


def _causes(matrix: Matrix) -> list[tuple[str, str]]:
    return [
        (row["name"], ", ".join(f"{cause['name']} ({cause['vectors']})" for cause in row["causes"]))
        for row in matrix["rows"]
        if row["causes"]
    ]


def _caption(matrix: Matrix) -> str:
    if not matrix["same_suite"]:
        return "Vectors passed, of those run. The reports come from different suites."
    version = matrix["rows"][0]["suite"]["version"]
    return f"Vectors passed, of those run (suite {version or 'without a version'})."


def as_text(matrix: Matrix) -> str:
    grid = _grid(matrix)
    widths = [max(map(width, column)) for column in zip(*grid, strict=True)]
    lines = [
        "  ".join(c + " " * (w - width(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in grid
    ]
    causes = [f"{name}: {names}" for name, names in _causes(matrix)]
    return "\n\n".join([_caption(matrix), "\n".join(lines), *causes]) + "\n"


def as_markdown(matrix: Matrix) -> str:
    head, *rows = _grid(matrix)
    blocks: list[Block] = [_caption(matrix), Table(head, rows)]
    if causes := _causes(matrix):
        blocks.append(Table(("Implementation", "Causes (vectors)"), causes))
    return blocks_as_markdown(blocks)


def as_html(matrix: Matrix) -> str:
    """A failing cell links to a section, which shows only while it is the link's target."""
    rows: list[list[str]] = []
    sections: list[str] = []
    causes: list[Block] = []
    for row in matrix["rows"]:
        cells = [html.element("th", row["name"]), html.element("td", _claim(row))]
        cells.append(html.element("td", ", ".join(row["ops"])))
        for group in matrix["groups"]:
            cell = row["groups"].get(group)
            cells.append(_html_cell(cell, len(sections)))
            if cell and cell["failures"]:
                listings = [Listing(failure_lines(failure)) for failure in cell["failures"]]
                shown = html.blocks_as_html([Heading(f"{row['name']}: {group}"), *listings])
                sections.append(
                    f'<section id="cell-{len(sections)}">{shown}<a href="#top">Close</a></section>'
                )
        rows.append(cells)
        if found := [(cause["name"], cause["vectors"], cause["cause"]) for cause in row["causes"]]:
            causes += [Heading(row["name"]), Table(("Cause", "Vectors", "What happens"), found)]
    caption = html.element("p", f"{_caption(matrix)} Open an underlined cell to see its failures.")
    grid = html.table(["Implementation", "Conforms", "Operations", *matrix["groups"]], rows)
    body = "\n".join([caption, grid, *sections, html.blocks_as_html(causes)])
    return html.document("samebytes matrix", body, _STYLE)


def _html_cell(cell: dict[str, Any] | None, section: int) -> str:
    if not cell:
        return '<td title="not run">-</td>'
    if not cell["failures"]:
        return f'<td class="pass">{_score(cell)}</td>'
    kind = "fail should" if cell["only_should"] else "fail"
    return f'<td class="{kind}"><a href="#cell-{section}">{_score(cell)}</a></td>'
