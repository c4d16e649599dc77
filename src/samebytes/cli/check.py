import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from samebytes.cli.output import complain, json_option, print_json, progress
from samebytes.cli.suite_options import only_option, skip_option, vectors_option, warn_of_idle_skips
from samebytes.cli.target_options import TargetCommand, open_target, target_options
from samebytes.suite.load import load_suite
from samebytes.system.problem import Problem
from samebytes.system.reading import label
from samebytes.system.writing import refuse_input_as_output, same_file, write_file
from samebytes.validator.check import Selection
from samebytes.validator.check import check as run_check
from samebytes.validator.known_failures import read_known_failures
from samebytes.validator.reports.document import Report, is_report
from samebytes.validator.reports.junit import as_junit
from samebytes.validator.reports.markdown import as_markdown
from samebytes.validator.reports.text import as_text

_SLOW_SECONDS = 10
_FORMATS: dict[str, Callable[[Report], str]] = {
    ".json": lambda report: json.dumps(report, indent=2) + "\n",
    ".xml": as_junit,
    ".md": as_markdown,
}


@click.command(cls=TargetCommand)
@target_options
@click.option("--answers", metavar="FILE", help="The target is stored answers to `requests`.")
@only_option
@skip_option
@vectors_option
@click.option("--strict", is_flag=True, help="Should vectors count as must.")
@click.option("--known-failures", metavar="FILE", help="Failures to accept: one `ID [OP]` a line.")
@click.option(
    "--report",
    "report_paths",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a report: .json, .xml (JUnit) or .md. Repeats.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    default=1,
    metavar="N",
    help="With --raw and a command: run N at once.  [default: 1]",
)
@click.option("--verbose", is_flag=True, help="Show every failure, and each language's fix.")
@json_option
def check(
    only: tuple[str, ...],
    skip: tuple[str, ...],
    ops: tuple[str, ...],
    vectors: Path,
    strict: bool,
    known_failures: str | None,
    report_paths: tuple[Path, ...],
    jobs: int,
    verbose: bool,
    as_json: bool,
    **target_arguments: Any,
) -> None:
    """Run the vectors against an implementation.

    \b
    Examples:
      samebytes check --reference
      samebytes check -- node adapter.js
      samebytes check --raw canonicalize -- jq -cS .
      samebytes check --raw fingerprint --url http://localhost:8080/hash --pointer /hash
    """
    for path in report_paths:
        if path.suffix.lower() not in _FORMATS:
            raise Problem(f"the name of a report ends in {', '.join(_FORMATS)}, not {label(path)}")
    files = [known_failures, *map(target_arguments.get, ("answers", "envelope", "within"))]
    for path in report_paths:
        refuse_input_as_output(path, [*files, *target_arguments["command"]])
        if path.suffix == ".json" and not is_report(path):
            refuse_input_as_output(path, vectors.glob("*.json"))
    is_filter = target_arguments["raw"] and target_arguments["command"]
    with _removed_on_failure(report_paths):
        if jobs > 1 and not is_filter:
            raise click.UsageError("--jobs goes with --raw and a command.")
        entries = read_known_failures(known_failures) if known_failures else []
        suite = load_suite(vectors)
        warn_of_idle_skips(suite, skip)
        selection, started = Selection(only, skip, ops, strict, entries), time.monotonic()
        with open_target(**target_arguments) as (target, conditions), progress("check", 1) as done:
            report = run_check(target, suite, selection, conditions, done, jobs)
    cores = os.cpu_count() or 1
    if is_filter and jobs == 1 < cores and time.monotonic() - started > _SLOW_SECONDS:
        complain(f"if copies of the command can run at once, --jobs {cores} would be quicker")

    # The files come first, so that a closed pipe cannot cost them, and the reverse.
    try:
        for path in report_paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(path, _FORMATS[path.suffix.lower()](report).encode())
    finally:
        if as_json:
            print_json(report)
        else:
            print(as_text(report, verbose), end="")
    sys.exit(0 if report["ok"] else 1)


@contextmanager
def _removed_on_failure(report_paths: Sequence[Path]) -> Iterator[None]:
    """An earlier run's report would be taken for this one's."""
    try:
        yield
    except BaseException:
        for path in report_paths:
            if path.is_file() and not (same_file(path, 1) or same_file(path, 2)):
                with suppress(OSError):
                    path.resolve().unlink()
        raise
