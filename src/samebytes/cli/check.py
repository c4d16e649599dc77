import os
import time
from pathlib import Path

import click

from samebytes.cli.connection_options import TargetCommand
from samebytes.cli.output import complain, json_option, print_json, progress
from samebytes.cli.report_options import guarding_reports, report_option, write_reports
from samebytes.cli.rows import finish, reading
from samebytes.cli.suite_options import (
    only_option,
    op_option,
    skip_option,
    vectors_option,
    warn_of_idle_skips,
)
from samebytes.cli.target_options import Implementation, target_options
from samebytes.logs.reader import files_of
from samebytes.logs.sample import sample_bodies
from samebytes.reports.known_failures import read_known_failures
from samebytes.suite.load import load_suite
from samebytes.system.writing import refuse_input_as_output, write_file
from samebytes.validator.check import Selection
from samebytes.validator.check import check as run_check
from samebytes.validator.report.document import is_report
from samebytes.validator.report.page import known_failures_of, page_of
from samebytes.validator.report.text import as_text
from samebytes.validator.trials import Judge

_SLOW_SECONDS = 10


@click.command(cls=TargetCommand)
@target_options
@click.option("--answers", metavar="FILE", help="The target is stored answers to `requests`.")
@click.option(
    "--from",
    "logs",
    multiple=True,
    metavar="LOG",
    help="Also ask the request bodies in this log. Repeats.",
)
@click.option("--show-text", is_flag=True, help="Show those bodies where they fail.")
@op_option
@only_option
@skip_option
@vectors_option
@click.option("--strict", is_flag=True, help="Should vectors count as must.")
@click.option("--known-failures", metavar="FILE", help="Failures to accept: one `ID [OP]` a line.")
@click.option(
    "--write-known-failures",
    "known_failures_output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="List this run's failures, for --known-failures.",
)
@report_option
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    default=1,
    metavar="N",
    help="With --raw and a process for each text: run N at once.  [default: 1]",
)
@click.option("--verbose", is_flag=True, help="Show every failure, and each language's fix.")
@json_option
def check(
    implementation: Implementation,
    answers: str | None,
    logs: tuple[str, ...],
    show_text: bool,
    ops: tuple[str, ...],
    only: tuple[str, ...],
    skip: tuple[str, ...],
    vectors: Path,
    strict: bool,
    known_failures: str | None,
    known_failures_output: Path | None,
    report_paths: tuple[Path, ...],
    jobs: int,
    verbose: bool,
    as_json: bool,
) -> None:
    """Test a hash function against the spec's vectors.

    A vector is an input with its right answer. Every must vector has to pass; a should vector
    tests how strict the JSON parser is. The target is a program or a URL. An adapter is a program
    that speaks the protocol, as those of `samebytes init` do.

    \b
    Examples:
      samebytes check --raw fingerprint --lines -- python hash_lines.py
      samebytes check --raw fingerprint --url http://localhost:8080/hash --pointer /hash
      samebytes check -- node adapter.js
    """
    inputs = [answers, known_failures, implementation.within, *implementation.files]
    inputs += [str(file) for log in logs for file in files_of(log)]
    beside_vectors = [path for path in report_paths if path.resolve().parent == vectors.resolve()]
    groups = [path for path in beside_vectors if path.suffix == ".json" and not is_report(path)]
    with guarding_reports(report_paths, [*inputs, *groups]):
        if known_failures_output:
            refuse_input_as_output(known_failures_output, [*inputs, *vectors.glob("*.json")])
        entries = read_known_failures(known_failures) if known_failures else []
        suite = load_suite(vectors)
        warn_of_idle_skips(suite, skip)
        if logs and answers:
            raise click.UsageError("--from needs a target that can be asked, not --answers.")
        with reading(logs) as reader:
            sample = sample_bodies(reader.calls(logs)) if logs else None
        selection = Selection(only, skip, ops, strict, entries, sample, show_text)
        started = time.monotonic()
        with implementation.open(answers, jobs) as opened, progress("check", 1) as done:
            report = run_check(Judge(*opened), suite, selection, done)
    if reader.complaints:
        report["problems"].append("Part of the log could not be read.")
        report["ok"] = False
    if implementation.is_filter and jobs == 1 and time.monotonic() - started > _SLOW_SECONDS:
        complain(f"--lines would be far quicker, or else --jobs {os.cpu_count()}")
    try:
        write_reports(report_paths, report, lambda: page_of(report))
        if known_failures_output:
            write_file(known_failures_output, known_failures_of(report).encode())
    finally:
        if as_json:
            print_json(report)
        else:
            print(as_text(report, verbose), end="")
    finish(reader, not report["ok"])
