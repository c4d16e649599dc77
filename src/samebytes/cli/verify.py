"""`samebytes verify`"""

from collections.abc import Iterator
from typing import Any

import click

from samebytes.cli.rows import Row, Rows, finish, reading, row_options, tally_line
from samebytes.files.printable import clip, count
from samebytes.files.problem import Problem
from samebytes.traffic.logs.reader import where
from samebytes.traffic.verify import Verifier


@click.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True)
@click.option("--diagnose-all", is_flag=True, help="Seek the fault behind every mismatch (slow).")
@row_options
def verify(
    logs: tuple[str, ...], diagnose_all: bool, as_json: bool, jsonl: bool, show_text: bool
) -> None:
    """Check each logged request_fp against its body, and name the fault behind a wrong one.

    A log from a service in any language will do, if its records have both members.

    \b
    Example:
      samebytes verify calls.jsonl older.jsonl.gz
    """
    rows = Rows(as_json, jsonl)
    with reading(logs) as reader:
        verifier = Verifier(reader, diagnose_all, show_text)
        rows.print(verifier.rows(reader.calls(logs)), _lines)
    summary, verdicts, checked = verifier.summary(), verifier.verdicts, verifier.checked
    lines = [*_causes(summary), tally_line(verdicts, "call")]
    if checked and verdicts["unchecked"]:
        lines.append("A call is unchecked when its record lacks request_fp or the body as sent.")
    rows.sum_up(reader, verdicts, lines if checked else [], **summary)
    if not checked and not reader.complaints:
        calls = count(verdicts.total(), "call")
        raise Problem(
            f"nothing to check: of {calls}, none has both a request_fp and the "
            "body as sent; log them together, as Recorder does with keep_body=True"
        )
    finish(reader, verdicts["mismatch"] > 0)


def _lines(row: Row) -> Iterator[str]:
    lead = f"call {row['call']} ({where(row)}): {row['verdict']}"
    if row.get("reason") in ("redacted", "cut"):
        yield f"{lead}: the body was {row['reason']}"
    if row["verdict"] != "mismatch":
        return
    otherwise = "no known fault gives this hash" if row["diagnosed"] else "not diagnosed"
    yield f"{lead}: {', '.join(row['faults']) or otherwise}"
    hidden = "something that is no digest; --show-text shows it"
    yield f"  logged    {hidden if row['logged'] is None else clip(row['logged'], 200)}"
    yield f"  expected  {row['expected'] or 'a refusal of the body: ' + row['refused']}"
    if row["diagnosed"] and not row["faults"]:
        yield "  If the body was redacted or cut for the log, set body_altered in its record."


def _fix_in(language: str) -> str:
    return "Fix" if language == "Any" else f"Fix in {language}"


def _causes(summary: dict[str, Any]) -> Iterator[str]:
    for name, fault in summary["faults"].items():
        yield f"{name} ({count(fault['calls'], 'call')}): {fault['cause']}"
        yield from (f"  {_fix_in(language)}: {fix}" for language, fix in fault["fixes"].items())
    if summary["recipe"]:
        yield f"Together these look like {summary['recipe']}."
    if summary["undiagnosed"]:
        yield (
            f"To save time, diagnosis left out {summary['undiagnosed']:,} of the mismatches; "
            "--diagnose-all takes them too."
        )
