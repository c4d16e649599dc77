"""`samebytes diff`"""

import sys
from collections.abc import Iterator
from typing import Any

import click

from samebytes.cli.output import json_option, print_json
from samebytes.cli.rows import difference_lines, finish, reading
from samebytes.drift.diff import diff_report, pick_calls
from samebytes.system.printable import count, visible

_JSON_IN_A_STRING = (
    "A string that holds JSON, such as a tool's arguments or result, is hashed as it is spelled.",
    "Fix: in both programs, write it with canonicalize, not json.dumps or JSON.stringify.",
    "In Python that is samebytes.canonicalize(value).decode(); each starter has its own.",
)


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--case", metavar="CASE", help="A and B are logs: take the calls of this case.")
@click.option(
    "--calls",
    type=click.IntRange(min=1),
    nargs=2,
    metavar="M N",
    help="A and B are logs: take call M of A and call N of B, counted from 1.",
)
@json_option
def diff(a: str, b: str, case: str | None, calls: tuple[int, int] | None, as_json: bool) -> None:
    """Say why two bodies differ.

    A and B each hold a JSON text, or a record with a body or an outline. Any difference is exit
    status 1, even one that leaves the fingerprint the same. The output shows prompt text.

    \b
    Examples:
      samebytes diff python.json node.json
      samebytes diff --case q17 monday.jsonl tuesday.jsonl
    """
    if case is not None and calls:
        raise click.UsageError("give --case or --calls, not both")
    with reading([a, b]) as reader:
        picked = pick_calls(reader, (a, b), case, calls)
        report = diff_report(picked) if picked else sys.exit(2)  # the reader has said why
    if as_json:
        print_json(report)
    else:
        for line in (_lines_of_pairs if "pairs" in report else _lines)(report):
            print(visible(line))
    finish(reader, bool(report["differences"]) or not report["same_fingerprint"])


def _lines_of_pairs(report: dict[str, Any]) -> Iterator[str]:
    for index, pair in enumerate(report["pairs"]):
        old, new = pair["calls"]
        if index:
            yield ""
        if old and new:
            yield f"Call {old} of A and call {new} of B:"
            yield from (line and f"  {line}" for line in _lines(pair))
        else:
            yield f"Call {old} of A has no pair." if old else f"Call {new} of B has no pair."


def _lines(report: dict[str, Any]) -> Iterator[str]:
    found = report["differences"]
    for row in found:
        yield from difference_lines(row)
    if found:
        yield ""
    if any(row.get("hint") == "json-spelling" for row in found):
        yield from _JSON_IN_A_STRING
    if report.get("from_outlines"):
        yield "Outlines are compared, which show places and no text."
    elif any(report["from_records"]):
        yield "Of a record, only the body is compared."
    for side, altered in zip("AB", report["body_altered"], strict=True):
        if altered:
            yield f"The body in {side} was {altered} after it was sent; this is what is left of it."
    total = count(len(found), "difference") if found else "No differences"
    old, new = report["fingerprints"]
    if not found and not report["same_fingerprint"]:
        total = "The logged bodies are equal, but what was sent or hashed was not"
    if report["same_fingerprint"]:
        yield f"{total}. The fingerprints agree: {old}"
    else:
        yield from (f"{total}. The fingerprints differ:", f"  - {old}", f"  + {new}")
