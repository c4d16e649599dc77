"""`samebytes drift`"""

import json
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from samebytes.cli.allowance_options import ignore_option
from samebytes.cli.drift_causes import Cause, Causes, live_cause, page_of
from samebytes.cli.drift_rows import advice_lines, row_lines
from samebytes.cli.output import complain, print_json, progress
from samebytes.cli.record import refuse_packed_name
from samebytes.cli.report_options import guarding_reports, report_option, write_reports
from samebytes.cli.rows import Row, Rows, finish, reading, row_options, tally_line
from samebytes.drift.baseline import Baseline
from samebytes.drift.live import Live, compare_live
from samebytes.drift.masks import checked_mask
from samebytes.drift.options import Options
from samebytes.drift.runs import Logs, Runs
from samebytes.drift.store import NEW, OLD, Store, new_store
from samebytes.drift.verdicts import Tally
from samebytes.logs.reader import files_of
from samebytes.system.outline_key import KEY_VARIABLE, outline_key
from samebytes.system.printable import count, visible
from samebytes.system.problem import Problem
from samebytes.system.reading import label
from samebytes.system.writing import refuse_input_as_output


class _Output(NamedTuple):
    as_json: bool
    jsonl: bool
    show_text: bool
    report_paths: tuple[Path, ...]

    def report(self, logs: Logs, document: object, causes: list[Cause], summary: list[str]) -> None:
        subject = " to ".join(map(label, logs.paths))
        page = page_of(subject, causes, summary, logs.reader.complaints)
        write_reports(self.report_paths, document, lambda: page)


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--strict", is_flag=True, help="Fail on any change, even under a new template.")
@ignore_option
@click.option(
    "--mask",
    "masks",
    multiple=True,
    metavar="PATTERN",
    callback=lambda _context, _option, masks: tuple(map(checked_mask, masks)),
    help="Hide this in strings: uuid, date, time or a regular expression. Needs bodies. Repeats.",
)
@click.option("--ignore-url", is_flag=True, help="Calls may go to another host or path.")
@click.option("--all-runs", is_flag=True, help="Take all of record's runs, not only the last.")
@click.option("--update", is_flag=True, help="Write NEW over OLD, as a baseline.")
@click.option("--keep-body", is_flag=True, help="With --update: keep the bodies in the baseline.")
@click.option("--live", is_flag=True, help="Compare two deploys, in all but their conversations.")
@report_option
@row_options
def drift(
    old: str,
    new: str,
    strict: bool,
    ignore: tuple[str, ...],
    masks: tuple[str, ...],
    ignore_url: bool,
    all_runs: bool,
    update: bool,
    keep_body: bool,
    live: bool,
    report_paths: tuple[Path, ...],
    as_json: bool,
    jsonl: bool,
    show_text: bool,
) -> None:
    """Say how the requests of two runs differ.

    OLD and NEW are logs, and each call is paired with its like in the other. Exit status 1 means
    that a call has no pair, or that a request changed though its template_version did not.

    A baseline is a log to commit. It has no prompt text, and remembers what to mask and ignore.

    \b
    Examples:
      samebytes drift monday.jsonl tuesday.jsonl
      samebytes drift --update --mask date baseline.jsonl calls.jsonl
      samebytes drift --strict --report drift.md baseline.jsonl calls.jsonl
      samebytes drift --live stable.log canary.log
    """
    if keep_body and not update:
        raise click.UsageError("--keep-body goes with --update")
    if live and update:
        raise click.UsageError("give --live or --update, not both")
    rows, output = Rows(as_json, jsonl), _Output(as_json, jsonl, show_text, report_paths)
    with guarding_reports(report_paths, files_of(old) + files_of(new)), new_store() as store:
        baseline = _baseline(old, new, keep_body, report_paths) if update else None
        with reading([old, new]) as reader:
            logs = Logs((old, new), reader, Options(ignore, masks, ignore_url), update)
            read = compare_live(logs, show_text) if live else Runs(store, logs)
        if isinstance(read, Live):
            failed = _tell_live(read, logs, output)
        else:
            if not store.count(NEW) or not (store.count(OLD) or logs.starts_a_baseline):
                sys.exit(2)  # the reader has said why
            if read.lacks_key and not outline_key():
                tell = reader.complain if strict else complain
                tell(f"only fingerprints were compared; with {KEY_VARIABLE}, outlines would be")
            for mask in set(masks).intersection(read.idle_masks):
                complain(
                    f"--mask {mask} matched nothing; the built-in ones are uuid, date and time"
                )
            if not all_runs:
                _keep_last_runs(store, logs, update)
            failed = _tell_pairs(read, logs, Tally(strict and not update), baseline, rows, output)
    finish(reader, failed)


def _baseline(old: str, new: str, keep_body: bool, report_paths: tuple[Path, ...]) -> Baseline:
    if old == "-" or (Path(old).exists() and not Path(old).is_file()):
        raise click.UsageError("--update writes OLD, which must be a file")
    if Path(old).resolve() in map(Path.resolve, report_paths):
        raise Problem(f"{label(old)} is the baseline; name another file for the report")
    refuse_packed_name(old)
    refuse_input_as_output(old, files_of(new))
    baseline = Baseline(old, keep_body)
    baseline.refuse_to_replace_a_log(new)
    return baseline


def _keep_last_runs(store: Store, logs: Logs, update: bool) -> None:
    for side, name in enumerate(map(label, logs.paths)):
        before, commands = store.count(side), store.keep_last_runs(side)
        if dropped := before - store.count(side):
            calls = count(dropped, "call")
            complain(f"left out {calls} of earlier runs in {name}; --all-runs keeps them")
        if update and commands > 1:
            complain(f"{name} holds runs of {commands} commands, and all are taken")


def _tell_pairs(
    runs: Runs, logs: Logs, tally: Tally, baseline: Baseline | None, rows: Rows, output: _Output
) -> bool:
    is_gate = tally.strict or logs.is_against_baseline or baseline is not None
    causes = Causes(tally.strict)
    keeps_rows = any(path.suffix.lower() == ".json" for path in output.report_paths)
    kept: list[Row] = []

    def counted() -> Iterator[Row]:
        for row in runs.rows(output.show_text, baseline):
            tally.add(row)
            causes.add(row)
            if keeps_rows:
                kept.append(row)
            yield row

    with progress("Comparing", None):
        rows.print(counted(), (lambda _: ()) if is_gate else row_lines)
    if tally.verdicts["unchecked"] == tally.verdicts.total() and not (tally.strict or baseline):
        logs.reader.complain("nothing was compared: each call has no fingerprint, or is ignored")

    summary = [tally_line(tally.verdicts, "call" if is_gate else "case")]
    if not is_gate:
        summary += advice_lines(tally)
    if tally.models_changed:
        summary.append(f"The responding model changed in {count(tally.models_changed, 'case')}.")
    summary += _options_in_force(logs.options)
    if output.show_text and tally.failed and not any(cause.lines[1:] for cause in causes.ranked()):
        summary.append(
            "--show-text needs bodies in both logs; a baseline has them with --keep-body"
        )
    if tally.failed and logs.is_against_baseline and not baseline:
        summary.append(f"If that was meant: samebytes drift --update {shlex.join(logs.paths)}")
    lines = _with_causes(causes.ranked() if is_gate else [], summary)
    members = tally.summary() | {"options": logs.options.stored()}
    rows.sum_up(logs.reader, tally.verdicts, () if logs.starts_a_baseline else lines, **members)

    members |= {"verdicts": tally.verdicts, "unreadable": logs.reader.complaints}
    output.report(logs, {"format": 1, "rows": kept, "summary": members}, causes.ranked(), summary)
    if baseline:
        _write(baseline, logs)
    return bool(tally.failed) and not baseline


def _write(baseline: Baseline, logs: Logs) -> None:
    name, calls = label(logs.paths[OLD]), count(baseline.calls, "call")
    wrote = not logs.reader.complaints and baseline.write()
    complain(f"wrote {calls} to {name}" if wrote else f"left {name} as it was")
    if baseline.keep_body and baseline.without_body:
        calls = count(baseline.without_body, "call")
        complain(f"--keep-body found no body for {calls}; give --keep-body to `record` too")


def _tell_live(live: Live, logs: Logs, output: _Output) -> bool:
    if not all(live.calls):
        sys.exit(2)  # the reader has said why
    if not (live.rows or live.same):
        raise Problem(
            "nothing was compared: --live needs bodies, outlines or blocks in both logs, and a "
            f"place that does not vary within them; a hook logs outlines only with {KEY_VARIABLE}"
        )
    summary = [
        f"{live.calls[OLD]:,} and {count(live.calls[NEW], 'call')}: "
        f"{count(len(live.rows), 'place')} changed, {len(live.same):,} the same"
    ]
    if live.varying:
        summary.append(
            f"Not compared, since they vary in both logs: {', '.join(sorted(live.varying))}"
        )
    if left_out := sum(live.left_out):
        summary.append(f"Left out, with no prompt to read: {count(left_out, 'call')}")
    summary += _options_in_force(logs.options)
    members: Row = {"calls": live.calls, "left_out": live.left_out, "varying": sorted(live.varying)}
    members |= {"same": len(live.same), "unreadable": logs.reader.complaints}
    document = {"format": 1, "rows": live.rows, "summary": members}
    causes = list(map(live_cause, live.rows))
    output.report(logs, document, causes, summary)
    if output.as_json:
        print_json(document)
    else:
        for line in (
            map(json.dumps, live.rows)
            if output.jsonl
            else map(visible, _with_causes(causes, summary))
        ):
            print(line)
    return bool(live.rows)


def _with_causes(causes: list[Cause], summary: list[str]) -> list[str]:
    lines = [line for cause in causes for line in cause.text()]
    return [*lines, "", *summary] if lines else summary


def _options_in_force(options: Options) -> list[str]:
    words = [word for pointer in options.ignore for word in ("--ignore", pointer)]
    words += [word for mask in options.masks for word in ("--mask", mask)]
    words += ["--ignore-url"] if options.ignore_url else []
    return [f"Compared with {shlex.join(words)}"] if words else []
