"""`samebytes drift`"""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import click

from samebytes.cli.excuses import ignore_option
from samebytes.cli.output import complain, progress
from samebytes.cli.record import refuse_packed_name
from samebytes.cli.rows import Row, Rows, difference_lines, finish, reading, row_options, tally_line
from samebytes.drift.baseline import Baseline
from samebytes.drift.options import Options
from samebytes.drift.outlines import has_only_an_outline
from samebytes.drift.runs import Runs
from samebytes.drift.store import NEW, OLD, Store, new_store
from samebytes.drift.verdicts import Tally
from samebytes.system.printable import count
from samebytes.system.reading import label
from samebytes.system.writing import refuse_input_as_output

_ADVICE = {
    "provider": "the same request was sent, so other answers come from sampling, or the provider",
    "pipeline": "the template is the same, so look at the code and data that fill it in",
    "template": "the template's version changed, so look at that change first",
    "run": "only one run has the call, so look at what each run covered",
}
_BESIDE_THE_BODY = {"url_hosts", "url_path_changed", "headers_changed"}
_IGNORED = {
    "bodies": "but for what is ignored",
    "outlines": "but for what is ignored",
    "blocks": "but for what is ignored, as far as blocks show",
}


@click.command()
@click.argument("old", metavar="LOG")
@click.argument("new", metavar="LOG")
@click.option("--strict", is_flag=True, help="Make any changed request exit status 1.")
@ignore_option
@click.option("--ignore-url", is_flag=True, help="Calls may go to another host or path.")
@click.option("--all-runs", is_flag=True, help="Take all of record's runs, not only the last.")
@click.option("--update", is_flag=True, help="Write the second log over the first, as a baseline.")
@click.option("--keep-body", is_flag=True, help="With --update: keep the bodies in the baseline.")
@row_options
def drift(
    old: str,
    new: str,
    strict: bool,
    ignore: tuple[str, ...],
    ignore_url: bool,
    all_runs: bool,
    update: bool,
    keep_body: bool,
    as_json: bool,
    jsonl: bool,
    show_text: bool,
) -> None:
    """Say why two runs differ: provider, pipeline or template.

    Within each `case`, equal requests pair first, and then the most alike. Exit status 1 means
    that a request changed under one template version, that the model saw another key order, or
    that a call has no pair.

    \b
    Examples:
      samebytes drift monday.jsonl tuesday.jsonl
      samebytes drift --strict baseline.jsonl calls.jsonl
    """
    if keep_body and not update:
        raise click.UsageError("--keep-body goes with --update")
    if update and (old == "-" or (Path(old).exists() and not Path(old).is_file())):
        raise click.UsageError("--update writes the first LOG, which must be a file")
    rows = Rows(as_json, jsonl)
    baseline = Baseline(old, keep_body) if update else None
    if baseline:
        refuse_packed_name(old)
        refuse_input_as_output(old, [new])
        baseline.refuse_to_replace_a_log(new)
    tally = Tally(strict and not update)
    is_first = update and not Path(old).exists()
    with new_store() as store:
        with reading([new] if is_first else [old, new]) as reader:
            logs = [reader.calls([] if is_first else [old]), reader.calls([new])]
            firsts = [list(islice(calls, 1)) for calls in logs]
            options = Options(ignore, ignore_url, any(map(has_only_an_outline, chain(*firsts))))
            runs = Runs(store, (old, new), options)
            for side in (OLD, NEW):
                runs.read(side, chain(firsts[side], logs[side]), reader)
        if not store.count(NEW) or not (store.count(OLD) or is_first):
            finish(reader, True)  # which is status 2: the reader has said why
        for side, path in enumerate(() if all_runs else (old, new)):
            _keep_last_runs(store, side, path, update)
        calls = count(store.count(NEW), "call")
        with progress("Comparing", None):
            found = map(tally.add, runs.rows(show_text, baseline))
            rows.print(found, (lambda _: ()) if is_first else _lines)
    rows.sum_up(
        reader,
        tally.verdicts,
        () if is_first else _summary(tally),
        look_at=tally.look_at,
        response_model_changed=tally.models_changed,
        changed=tally.changed,
    )
    if baseline:
        wrote = not reader.complaints and baseline.write()
        complain(f"wrote {calls} to {label(old)}" if wrote else f"left {label(old)} as it was")
        if keep_body and baseline.without_body:
            complain(
                f"--keep-body found no body for {count(baseline.without_body, 'call')}; "
                "give --keep-body to `record` too"
            )
        finish(reader, False)
    if tally.verdicts["unchecked"] == tally.verdicts.total() and not strict:
        reader.complain("nothing was compared: every call has no fingerprint, or is ignored whole")
    finish(reader, bool(tally.failed))


def _keep_last_runs(store: Store, side: int, path: str, update: bool) -> None:
    before, commands = store.count(side), store.keep_last_runs(side)
    if dropped := before - store.count(side):
        calls = count(dropped, "call")
        complain(f"left out {calls} of earlier runs in {label(path)}; --all-runs keeps them")
    if update and commands > 1:
        complain(f"{label(path)} holds runs of {commands} commands, and all are taken")


def _summary(tally: Tally) -> Iterator[str]:
    blamed = tally.look_at
    yield tally_line(tally.verdicts, "case")
    yield from (f"  {at} ({blamed[at]:,}): {why}" for at, why in _ADVICE.items() if blamed[at])
    if tally.models_changed:
        yield f"The responding model changed in {count(tally.models_changed, 'case')}."
    if tally.strict and tally.failed:
        yield f"Under --strict, {count(tally.failed, 'case')} failed."


def _lines(row: Row) -> Iterator[str]:
    case = f"call {row['case']}" if isinstance(row["case"], int) else row["case"]
    yield f"{case}: {row['verdict']}{_aside(row)}"
    for difference in row.get("differences", ()):
        yield from difference_lines(difference, "  ")
    yield from (f"  {note}" for note in _notes(row))


def _notes(row: Row) -> Iterator[str]:
    if more := row.get("more_differences"):
        yield f"and {more:,} more; diff shows them all"
    if "url_hosts" in row:
        yield "the host went from {} to {}; --ignore-url allows that".format(*row["url_hosts"])
    if "all_ignored" in row:
        yield "--ignore leaves nothing of this request to compare"
    if "url_models" in row:
        yield "the model in the URL went from {} to {}".format(*row["url_models"])
    elif "refused" in row:
        for side, code in zip(("first", "second"), row["refused"], strict=True):
            if code:
                yield f"the {side} log's body had no fingerprint ({code})"
    elif (
        row["verdict"] == "request-changed"
        and not row.get("differences")
        and not _BESIDE_THE_BODY & row.keys()
    ):
        yield "these logs cannot show where"
    if "ignore_unchecked" in row:
        pointers = " and ".join(row["ignore_unchecked"])
        yield f"without bodies, these logs cannot show whether only {pointers} changed"
    if row["look_at"] == "template" and None in row["template_versions"]:
        yield "only one run names its template, so the change may not be meant, and fails"
    if row.get("key_order_checked") is False:
        yield "these logs cannot show whether the model saw another key order"
    old, new = row["response_models"]
    if row["verdict"] != "unpaired" and old != new:
        yield f"response_model went from {old or 'none'} to {new or 'none'}"
    if "fingerprints_contradict_bodies" in row:
        yield "the logged fingerprints contradict the bodies; run verify"
    if "url_path_changed" in row and "url_models" not in row:
        yield "the URL's path changed, which no fingerprint covers"
    if "headers_changed" in row:
        yield "a header that shapes the prompt changed, which no fingerprint covers"


def _aside(row: Row) -> str:
    old_call, new_call = row["calls"]
    if row["verdict"] == "unpaired":
        return f" (the {'second' if old_call else 'first'} log has no such call)"
    old, new = row["template_versions"]
    asides = [f"template {old or 'none'} to {new or 'none'}"] if old != new else []
    if "ignored" in row:
        asides.append(_IGNORED[row["ignored"]])
    is_unplaced = isinstance(row["case"], int) and not row["case"] == old_call == new_call
    if is_unplaced and row["verdict"] != "same-request":
        asides.append(f"calls {old_call} and {new_call}")
    return f" ({'; '.join(asides)})" if asides else ""
