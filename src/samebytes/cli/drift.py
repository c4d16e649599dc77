"""`samebytes drift`"""

from collections.abc import Iterator

import click

from samebytes.cli.output import progress
from samebytes.cli.rows import Row, Rows, difference_lines, finish, reading, row_options, tally_line
from samebytes.files.printable import count
from samebytes.traffic.drift import FINDINGS, Drift, pairs_of

_ADVICE = {
    "provider": "the same request was sent, so other answers come from the provider",
    "pipeline": "the template is the same, so look at the code and data that fill it in",
    "template": "the template's version changed, so look at that change first",
    "run": "only one run has the call, so look at what each run covered",
}
_NOTES = {
    "fingerprints_contradict_bodies": "the logged fingerprints contradict the bodies; run verify",
    "url_path_changed": "the URL's path changed, which no fingerprint covers",
}


@click.command()
@click.argument("old", metavar="LOG")
@click.argument("new", metavar="LOG")
@row_options
def drift(old: str, new: str, as_json: bool, jsonl: bool, show_text: bool) -> None:
    """Say why two runs differ: provider, pipeline or template.

    Calls are paired by `case`, or else by position. Exit status 1 means that a request changed
    under one template version, that the model saw another key order, or that a call has no pair.

    \b
    Example:
      samebytes drift monday.jsonl tuesday.jsonl
    """
    rows = Rows(as_json, jsonl)
    with reading([old, new]) as reader:
        pairs = pairs_of(reader, old, new)
    run = Drift(reader, show_text)
    with progress("Comparing", len(pairs)) as advance:
        rows.print(run.rows(pairs, advance), _lines)
    blamed, changed = run.look_at, run.models_changed
    summary = [tally_line(run.verdicts, "case")]
    summary += [f"  {at} ({blamed[at]:,}): {why}" for at, why in _ADVICE.items() if blamed[at]]
    if changed:
        summary.append(f"The responding model changed in {count(changed, 'case')}.")
    rows.sum_up(reader, run.verdicts, summary, look_at=blamed, response_model_changed=changed)
    finish(reader, any(run.verdicts[name] for name in FINDINGS))


def _lines(row: Row) -> Iterator[str]:
    case = f"call {row['case']}" if isinstance(row["case"], int) else row["case"]
    yield f"{case}: {row['verdict']}{_aside(row)}"
    for difference in row.get("differences", ()):
        yield from difference_lines(difference, "  ")
    if more := row.get("more_differences"):
        yield f"  and {more:,} more; diff shows them all"
    if row["verdict"] == "request-changed" and not row.get("differences"):
        yield "  these logs cannot show where"
    if row["look_at"] == "template" and None in row["template_versions"]:
        yield "  only one run names its template, so this may be the pipeline's doing"
    if row.get("key_order_checked") is False:
        yield "  these logs cannot show whether the model saw another key order"
    old, new = row["response_models"]
    if row["verdict"] != "unpaired" and old != new:
        yield f"  response_model went from {old or 'none'} to {new or 'none'}"
    yield from (f"  {note}" for name, note in _NOTES.items() if row.get(name))


def _aside(row: Row) -> str:
    if row["verdict"] == "unpaired":
        return f" (the {'second' if row['calls'][0] else 'first'} log has no such call)"
    old, new = row["template_versions"]
    return f" (template {old or 'none'} to {new or 'none'})" if old != new else ""
