"""`samebytes audit`"""

import filecmp
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from samebytes.audit.allowances import Allowances
from samebytes.audit.audit import Auditor
from samebytes.audit.service_log import ServiceLog
from samebytes.cli.allowance_options import accept_option, ignore_option
from samebytes.cli.gateway_options import gateway_options
from samebytes.cli.mismatches import (
    cause_lines,
    cause_of,
    diagnose_all_option,
    outline_lines,
    value_lines,
)
from samebytes.cli.output import complain
from samebytes.cli.rows import Row, Rows, finish, reading, row_options
from samebytes.logs.named_values import values_in_file, values_in_line
from samebytes.logs.reader import Reader
from samebytes.recording.options import GatewayOptions
from samebytes.system.printable import count
from samebytes.system.problem import Problem
from samebytes.system.reading import label
from samebytes.system.writing import same_file
from samebytes.targets.languages import language_of


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", metavar="[-- COMMAND...]", nargs=-1)
@click.option("--log", metavar="FILE", help="The service's log. [default: the command's output]")
@click.option("--sent", metavar="FILE", help="A capture of the calls, in place of a command.")
@click.option(
    "--name",
    metavar="NAME",
    default="request_fp",
    show_default=True,
    help="What the log calls the fingerprint.",
)
@gateway_options
@accept_option
@ignore_option
@diagnose_all_option
@row_options
def audit(
    command: tuple[str, ...],
    log: str | None,
    sent: str | None,
    name: str,
    gateway: GatewayOptions,
    accept: frozenset[str],
    ignore: tuple[str, ...],
    diagnose_all: bool,
    as_json: bool,
    jsonl: bool,
    show_text: bool,
) -> None:
    """Check that a service hashes the body that it sends.

    COMMAND runs behind a local gateway that answers in the provider's place, so no key is needed.
    Each request_fp that it logs must be the fingerprint of a body that it sent. For a wrong one,
    this says what was hashed. With SAMEBYTES_KEY set, logged outlines are checked too.

    \b
    Example:
      samebytes audit -- npm test
      samebytes audit --log service.log -- ./run-evals
      samebytes audit --log service.log --sent capture.har
    """
    rows = Rows(as_json, jsonl)
    _check_usage(command, log, sent, name, gateway)
    allowances, status = Allowances(accept, ignore), 0
    if sent and log:
        with reading([log, sent]) as reader:
            auditor = Auditor(reader, allowances, diagnose_all, show_text)
            auditor.note_logged(values_in_file(log, name))
            are_files = Path(log).is_file() and Path(sent).is_file()
            is_one_file = same_file(log, sent) or (are_files and filecmp.cmp(log, sent, False))
            for call in reader.calls([sent]):
                if is_one_file and not call.has_true_body:
                    raise Problem(
                        "--log and --sent hold the same, and without a call's body its fingerprint "
                        "would only be compared with itself; capture the calls with record"
                    )
                auditor.sent.add_call(call, reader)
        if not auditor.sent.by_number:
            sys.exit(2)  # the reader has said why
    else:
        reader = Reader(complain)
        auditor = Auditor(reader, allowances, diagnose_all, show_text)
        if log:
            service_log = ServiceLog(log, name)
            with service_log.watching():
                status = _run(command, gateway, auditor, None)
            auditor.note_logged(service_log.values)
        else:
            status = _run(command, gateway, auditor, name)

    rows.print(auditor.rows(), _lines)
    if not auditor.verdicts.total() and not reader.complaints:
        raise Problem("nothing to check: every call was a token count or an embedding, not logged")
    summary = auditor.causes.summary(language_of(command))
    summary["outlines"] = auditor.outlines.verdicts
    lines = list(cause_lines(summary, diagnose_all))
    if auditor.without_body:
        lost = "--ignore and --accept cannot apply" if accept or ignore else "nothing is diagnosed"
        lines.append(
            f"The capture lacks the body of {count(auditor.without_body, 'mismatched call')}, and "
            f"without it {lost}. Record with --keep-body, or give audit the command."
        )
    if skipped := summary["undiagnosed"] - auditor.without_body:
        limit = "memory" if diagnose_all else "time; --diagnose-all takes them too"
        lines.append(f"Diagnosis left out {skipped:,} of the mismatches to save {limit}.")
    if not auditor.logged:
        place = label(log) if log else "the command's output"
        advice = "" if log else ", or its log with --log"
        lines.append(f"No {name} was found in {place}. Give its name with --name{advice}.")
    rows.sum_up(reader, auditor.verdicts, [*lines, _tally(auditor)], **summary)
    if status:
        raise Problem(f"the command failed with status {status}")
    auditor.outlines.refuse_other_keys()
    finish(reader, auditor.verdicts.total() > auditor.verdicts["match"])


def _check_usage(
    command: tuple[str, ...], log: str | None, sent: str | None, name: str, gateway: GatewayOptions
) -> None:
    misuses = {
        "give a command after --, or a capture with --sent": not command and not sent,
        "give a command or --sent, not both": command and sent,
        "--sent needs --log, the file that holds the logged fingerprints": sent and not log,
        "--forward, --tools and --replies need a command": sent and gateway != GatewayOptions(),
        "with a command, --log is the file that it writes": command and log == "-",
        "--name is empty": not name.strip(),
    }
    if message := next((message for message, applies in misuses.items() if applies), None):
        raise click.UsageError(message)


def _run(
    command: tuple[str, ...], gateway: GatewayOptions, auditor: Auditor, name: str | None
) -> int:
    """With a `name`, the logged values are those in the command's output."""
    # Imported here, so that `--sent` need not load a server.
    from samebytes.recording.command import run_behind_gateway

    def on_output(line: bytes) -> None:
        sys.stderr.buffer.write(line)
        sys.stderr.buffer.flush()
        if name:
            auditor.note_logged(values_in_line(line, name))

    return run_behind_gateway(
        command, auditor.sent.add_record, keep_body=True, options=gateway, on_output=on_output
    )


def _lines(row: Row) -> Iterator[str]:
    verdict, logged = row["verdict"], row["logged"]
    unshown = "a withheld value (it may be a secret)" if row.get("no_digest") else "null"
    case = f" (case {row['case']})" if "case" in row else ""
    if verdict == "unsent":
        yield f"unsent: {logged or unshown} was logged, and no call was sent for it"
    elif verdict == "unlogged":
        expected = row["expected"] or f"null, as its body has no fingerprint ({row['refused']})"
        yield f"call {row['call']}{case}: unlogged: expected {expected}"
    elif row.get("outline") == "mismatch":
        yield from outline_lines(f"call {row['call']}{case}", row)
    elif verdict == "mismatch":
        yield f"call {row['call']}{case}: mismatch" + (
            f": {cause_of(row)}" if logged or row.get("no_digest") else ""
        )
        yield from value_lines(row, unshown)
        if row["collides_with"] not in (None, row.get("belongs_to")):
            yield f"  Call {row['collides_with']} sent another body, and has the same value."


def _tally(auditor: Auditor) -> str:
    verdicts = auditor.verdicts
    of_calls = ", ".join(f"{n:,} {name}" for name, n in verdicts.items() if n and name != "unsent")
    unsent = f"; {count(verdicts['unsent'], 'logged value')} unsent" if verdicts["unsent"] else ""
    return f"{count(verdicts.total() - verdicts['unsent'], 'call')}: {of_calls}{unsent}"
