"""`samebytes cache`"""

import math
from collections.abc import Iterator
from pathlib import Path

import click

from samebytes.cache.causes import CAUSES
from samebytes.cache.hints import HINTS
from samebytes.cache.losses import Totals
from samebytes.cache.summary import LOOKS, failure_line, loss_lines, page_of, share_line
from samebytes.cache.verdicts import CacheWatch
from samebytes.cli.output import complain
from samebytes.cli.report_options import guarding_reports, write_reports
from samebytes.cli.rows import Row, Rows, difference_lines, finish, reading, row_options, tally_line
from samebytes.providers import APIS
from samebytes.system.printable import clip, count
from samebytes.system.problem import Problem

_SHOWN = 10
_REASONS = {
    "held-on-server": "no break in sight, but the server holds text that the body does not show",
    "older-rules": "one of the two was recorded under older rules, which cut it differently",
    "other-form": "one of the two has only an outline, and the other has blocks, or a body that"
    " needs SAMEBYTES_KEY",
    "no-rules": "there are no rules for this API, or for this version of the outline",
    "no-body": "the record has no body, blocks or outline",
    "redacted": "the body was redacted, and the record has no blocks",
    "cut": "the body was cut, and the record has no blocks",
    "bad-body": "it cannot be read",
}


@click.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True)
@click.option("--api", type=click.Choice(list(APIS)), help="Read every body as this API's.")
@click.option("--consecutive", is_flag=True, help="Treat the whole input as one session.")
@click.option(
    "--fail-on",
    type=click.Choice([*CAUSES, "any"]),
    metavar="CAUSE",
    multiple=True,
    help=f"Exit with 1 if a call has this cause too: {', '.join(CAUSES)} or any. Repeats.",
)
@click.option(
    "--min-cached",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Exit with 1 if a smaller share of the tokens was read from the cache.",
)
@click.option(
    "--report",
    "reports",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the summary as Markdown (.md) or as a page (.html). Repeats.",
)
@row_options
def cache(
    logs: tuple[str, ...],
    api: str | None,
    consecutive: bool,
    fail_on: tuple[str, ...],
    min_cached: float | None,
    reports: tuple[Path, ...],
    as_json: bool,
    jsonl: bool,
    show_text: bool,
) -> None:
    """Say why calls missed the prompt cache.

    A provider reuses its work only as far as a prompt starts exactly like an earlier one: its
    prefix. For each call this names the first place that differs, the cause of a miss and the
    tokens lost. Exit status 1 means that a call broke the prefix of its own conversation, or
    failed --fail-on or --min-cached.

    \b
    Examples:
      samebytes cache calls.jsonl
      samebytes cache --fail-on any --min-cached 80 --report cache.md calls.jsonl
      samebytes cache --consecutive turn1.json turn2.json
    """
    if min_cached is not None and math.isnan(min_cached):
        raise click.UsageError("--min-cached takes a number from 0 to 100")
    if any(path.suffix.lower() not in (".md", ".html") for path in reports):
        raise click.UsageError("the name of a report ends in .md or .html")
    rows = Rows(as_json, jsonl)
    with guarding_reports(reports, logs):
        with reading(logs) as reader:
            watch = CacheWatch(reader, APIS[api] if api else None, consecutive, show_text)
            rows.print(watch.rows(reader.calls(logs)), _lines)
        totals, tally = watch.totals, tally_line(watch.verdicts, "call")
        rows.sum_up(reader, watch.verdicts, _summary(watch, tally), **totals.as_json())
        if len(logs) == 1 < len(watch.runs):
            complain(f"the log holds {len(watch.runs):,} runs of record, and all were judged")
        is_under = min_cached is not None and _is_under(totals, min_cached)
        has_cause = any(cause in fail_on or "any" in fail_on for cause in totals.causes)
        has_failed = watch.has_break or has_cause or is_under
        if not has_failed and not reader.complaints and (fail_on or min_cached is None):
            _refuse_an_empty_pass(watch, fail_on)
        subject = ", ".join(Path(log).name for log in logs)
        write_reports(reports, None, lambda: page_of(totals, clip(subject, 80), tally))
    finish(reader, has_failed)


def _is_under(totals: Totals, percent: float) -> bool:
    cached, total = totals.tokens["cached"], totals.tokens["input"]
    if not total:
        raise Problem("--min-cached was not judged: no call's usage counts its cached tokens")
    if is_under := cached * 100 < percent * total:
        complain(
            f"{math.floor(cached * 1000 / total) / 10}% was cached, which is under {percent:g}%"
        )
    elif totals.uncounted > totals.tokens["calls"]:
        raise Problem("--min-cached was not judged: most calls' usage lacks the cached tokens")
    return is_under


def _refuse_an_empty_pass(watch: CacheWatch, fail_on: tuple[str, ...]) -> None:
    if not watch.has_prompts:
        raise Problem(
            "nothing to compare: no call has its body, its blocks or an outline;"
            " use `samebytes record`, the Recorder or a starter's hook"
        )
    if watch.verdicts["unknown"] == watch.verdicts.total():
        raise Problem("nothing was judged: every call is unknown")
    if fail_on and not watch.checked:
        raise Problem("nothing was judged: no call could be compared with an earlier one")
    for cause in fail_on:
        if cause != "any" and cause not in watch.checked:
            raise Problem(f"{cause} was not judged: the log lacks the calls' {CAUSES[cause].needs}")
    if watch.out_of_order and {"expired", "any"} & set(fail_on):
        raise Problem(
            f"expired was not judged: call {watch.out_of_order} was sent before calls that stand"
            " far ahead of it; give the files oldest first, or sort the log by time"
        )


def _lines(row: Row) -> Iterator[str]:
    line = f"call {row['call']}: {row['verdict']}"
    if row["against"]:
        line += f" against call {row['against']}"
    if row["level"]:
        line += f", in {row['level']}"
    if row["cached_tokens"] is not None:
        of = f" of {row['input_tokens']:,}" if row["input_tokens"] else ""
        line += f" ({row['cached_tokens']:,}{of} tokens cached)"
    yield line
    if row["pointer"] is not None:
        yield from difference_lines(row, "  ")
    if "other_differences" in row:
        yield f"  also differs at {', '.join(row['other_differences'])}"
    if "harmless" in row:
        yield "  this change cost nothing, so it does not fail the run"
    if "note" in row:
        yield f"  {row['note']}"
    if "reason" in row:
        yield f"  {_REASONS[row['reason']]}"
    for cause in row["causes"]:
        if cause != "prefix-broke":  # which the lines above have said
            yield f"  {cause}: {CAUSES[cause].meaning}"
    if "looks_like" in row:
        yield f"  {LOOKS[row['looks_like']]}"
    if "failed" in row:
        yield "  this call failed"
    was_expected = row["verdict"] == "intact" or row["lost_tokens"]
    if "after_failure" in row:
        yield f"  call {row['against']} failed, so it left no entry to read"
    elif row["outcome"] in ("miss", "partial") and was_expected and not row["causes"]:
        what = "miss" if row["outcome"] == "miss" else "partial read"
        yield f"  nothing in the log explains this {what}"
    if row["contradicted"]:
        yield "  contradicted: more was read than this break allows, so our rule may be wrong here"
    if "unknown_changes" in row:
        yield f"  also changed, and not in the rules: {', '.join(row['unknown_changes'])}"


def _summary(watch: CacheWatch, tally: str) -> Iterator[str]:
    totals = watch.totals
    losses = list(loss_lines(totals))
    for number, (loss, fix) in enumerate(losses[:_SHOWN]):
        yield f"{'Also lost' if number else 'Largest loss'}: {loss}"
        if fix:
            yield f"  {fix}"
    if losses[_SHOWN:]:
        yield f"Also lost at {count(len(losses[_SHOWN:]), 'other place')}; --json has them"
    if watch.has_break and {loss["cause"] for loss in totals.losses()} == {"too-short"}:
        yield f"A prefix broke too, which fails the run. {CAUSES['prefix-broke'].fix}"
    for hint, calls in totals.hints.most_common():
        yield f"Hint, from {count(calls, 'call')}: {HINTS[hint]}"
    yield from filter(None, [share_line(totals), failure_line(totals)])
    yield tally
    yield from _place_lines(totals)


def _place_lines(totals: Totals) -> Iterator[str]:
    for verdict in ("broke", "new"):
        ranked = [place for place in totals.places() if place["verdict"] == verdict]
        for place in ranked[:_SHOWN]:
            calls = count(place["calls"], "call")
            yield f"  {verdict} at {place['pointer']} ({place['level']}): {calls}"
        if others := ranked[_SHOWN:]:
            yield f"  {verdict} at {count(len(others), 'other place')}; --json has them"
