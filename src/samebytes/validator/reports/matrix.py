"""Several reports side by side: a row for each implementation, and a column for each group."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from rich.cells import cell_len

from samebytes.validator.reports import markdown, summary
from samebytes.validator.reports.document import Report
from samebytes.validator.reports.text import failure_lines

Matrix = dict[str, Any]


def matrix_of(reports: Sequence[Report]) -> Matrix:
    rows = [_row(report) for report in reports]
    suites = {(report["suite"]["version"], report["suite"]["digest"]) for report in reports}
    fullest_first = sorted(rows, key=lambda row: -len(row["groups"]))
    return {
        "format": 1,
        "groups": list(dict.fromkeys(group for row in fullest_first for group in row["groups"])),
        "same_suite": len(suites) == 1,
        "rows": rows,
    }


def _row(report: Report) -> dict[str, Any]:
    tallies = {name: summary.tally(results) for name, results in summary.by_group(report).items()}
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
            for name, tally in tallies.items()
        },
        "causes": [
            {"name": cause.name, "cause": cause.sentence, "vectors": len(cause.failures)}
            for cause in summary.by_cause(report, summary.judged(report))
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
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    lines = [
        "  ".join(c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in grid
    ]
    causes = [f"{name}: {names}" for name, names in _causes(matrix)]
    return "\n\n".join([_caption(matrix), "\n".join(lines), *causes]) + "\n"


def as_markdown(matrix: Matrix) -> str:
    parts = [markdown.escaped(_caption(matrix)), markdown.table(_grid(matrix))]
    if causes := _causes(matrix):
        parts.append(markdown.table([("Implementation", "Causes (vectors)"), *causes]))
    return "\n\n".join(parts) + "\n"


def as_html(matrix: Matrix) -> str:
    from jinja2 import Environment, StrictUndefined

    source = files(__package__).joinpath("matrix.html.jinja").read_text(encoding="utf-8")
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = jinja.from_string(source)
    return (
        page.render(
            **matrix,
            caption=_caption(matrix),
            failure_lines=failure_lines,
            score=_score,
            claim=_claim,
        )
        + "\n"
    )
