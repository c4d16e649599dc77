"""`samebytes verify`"""

from collections.abc import Iterator

import click

from samebytes.audit.allowances import Allowances
from samebytes.audit.verify import Verifier
from samebytes.cli.allowance_options import accept_option, ignore_option
from samebytes.cli.mismatches import (
    cause_lines,
    cause_of,
    diagnose_all_option,
    outline_lines,
    value_lines,
)
from samebytes.cli.rows import Row, Rows, finish, reading, row_options, tally_line
from samebytes.logs.reader import where
from samebytes.system.printable import count
from samebytes.system.problem import Problem


@click.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True)
@accept_option
@ignore_option
@diagnose_all_option
@row_options
def verify(
    logs: tuple[str, ...],
    accept: frozenset[str],
    ignore: tuple[str, ...],
    diagnose_all: bool,
    as_json: bool,
    jsonl: bool,
    show_text: bool,
) -> None:
    """Check a log's fingerprints against its own bodies.

    Each record needs `request_fp` and `body`. For a wrong fingerprint, this says what was hashed.
    With SAMEBYTES_KEY set, outlines are checked too. Whether the logged body is the one that was
    sent, only `audit` can tell.

    \b
    Example:
      samebytes verify calls.jsonl older.jsonl.gz
    """
    rows = Rows(as_json, jsonl)
    with reading(logs) as reader:
        verifier = Verifier(reader, Allowances(accept, ignore), diagnose_all, show_text)
        rows.print(verifier.rows(reader.calls(logs)), _lines)
    summary = verifier.causes.summary() | {"outlines": verifier.outlines.verdicts}
    verdicts, checked = verifier.verdicts, verifier.checked
    lines = list(cause_lines(summary, diagnose_all))
    if summary["undiagnosed"]:
        lines.append(
            f"To save time, diagnosis left out {summary['undiagnosed']:,} of the mismatches; "
            "--diagnose-all takes them too."
        )
    if verdicts["match"]:
        lines.append(
            "If the logged body is the service's own object, a match proves nothing about what "
            "was sent; `samebytes audit` checks that."
        )
    lines.append(tally_line(verdicts, "call"))
    if checked and verdicts["unchecked"]:
        lines.append("A call is unchecked when its record lacks request_fp or the body as sent.")
    rows.sum_up(reader, verdicts, lines if checked else [], **summary)
    if not checked and not reader.complaints:
        calls = count(verdicts.total(), "call")
        raise Problem(
            f"nothing to check: of {calls}, none has both a request_fp and the "
            "body as sent; log them together, as Recorder does with keep_body=True"
        )
    verifier.outlines.refuse_other_keys()
    finish(reader, verdicts["mismatch"] > 0)


def _lines(row: Row) -> Iterator[str]:
    if row["verdict"] == "match":
        return
    lead = f"call {row['call']} ({where(row)}): {row['verdict']}"
    if row.get("reason") in ("redacted", "cut"):
        yield f"{lead}: the body was {row['reason']}"
    if row.get("outline") == "mismatch":
        yield from outline_lines(f"call {row['call']} ({where(row)})", row)
    elif row["verdict"] == "mismatch":
        yield f"{lead}: {cause_of(row)}"
        yield from value_lines(row, "a withheld value (it may be a secret); --show-text shows it")
        if row["looks_altered"]:
            yield "  If the body was redacted or cut for the log, set body_altered in its record."
