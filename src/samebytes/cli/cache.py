"""`samebytes cache`"""

from collections.abc import Iterator

import click

from samebytes.cache.causes import CAUSES
from samebytes.cache.losses import Totals
from samebytes.cache.verdicts import CacheWatch
from samebytes.cli.rows import Row, Rows, difference_lines, finish, reading, row_options, tally_line
from samebytes.providers import APIS
from samebytes.system.printable import count
from samebytes.system.problem import Problem

_SHOWN = 10
_REASONS = {
    "held-on-server": "no break in sight, but the server holds text that the body does not show",
    "older-rules": "one of the two was recorded under older rules, which cut it differently",
    "no-rules": "there are no rules for this API",
    "no-body": "the record has neither body nor blocks",
    "redacted": "the body was redacted, and the record has no blocks",
    "cut": "the body was cut, and the record has no blocks",
    "bad-body": "it cannot be read",
}
_UNEXPLAINED_MEND = (
    "If the log lacks times or headers, make one with `samebytes record --forward`;"
    " otherwise ask the provider."
)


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
@row_options
def cache(
    logs: tuple[str, ...],
    api: str | None,
    consecutive: bool,
    fail_on: tuple[str, ...],
    as_json: bool,
    jsonl: bool,
    show_text: bool,
) -> None:
    """Say why calls missed the prompt cache, and where each left the prefix of earlier calls.

    It knows Anthropic Messages, OpenAI Chat Completions and Responses, Gemini, and Bedrock
    Converse. Exit status 1 means that a call broke the prefix of the one that it follows, or has
    a cause named by --fail-on.

    \b
    Examples:
      samebytes cache calls.jsonl
      samebytes cache --fail-on no-breakpoint calls.jsonl
      samebytes cache --consecutive turn1.json turn2.json
    """
    rows = Rows(as_json, jsonl)
    with reading(logs) as reader:
        watch = CacheWatch(reader, APIS[api] if api else None, consecutive, show_text)
        rows.print(watch.rows(reader.calls(logs)), _lines)
    totals = watch.totals
    summary = [
        *_restless_start_lines(totals, watch.verdicts.total()),
        *_loss_lines(totals),
        tally_line(watch.verdicts, "call"),
        *_place_lines(totals),
    ]
    rows.sum_up(
        reader,
        watch.verdicts,
        summary,
        places=totals.places(),
        outcomes=totals.outcomes,
        causes=totals.causes,
        contradicted=totals.contradicted,
        tokens=totals.tokens,
        losses=totals.losses(),
    )
    if not watch.readable and not reader.complaints:
        raise Problem(
            "nothing to compare: no call has its body or its blocks;"
            " use `samebytes record` or the Recorder"
        )
    has_failing_cause = any(cause in fail_on or "any" in fail_on for cause in totals.causes)
    has_failed = watch.verdicts["broke"] > 0 or has_failing_cause
    if not has_failed and not reader.complaints:
        _refuse_an_empty_pass(watch, fail_on)
    finish(reader, has_failed)


def _refuse_an_empty_pass(watch: CacheWatch, fail_on: tuple[str, ...]) -> None:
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
    if "note" in row:
        yield f"  {row['note']}"
    if "reason" in row:
        yield f"  {_REASONS[row['reason']]}"
    for cause in row["causes"]:
        if cause != "prefix-broke":  # which the lines above have said
            yield f"  {cause}: {CAUSES[cause].meaning}"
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


def _loss_lines(totals: Totals) -> Iterator[str]:
    if losses := totals.losses():
        largest, *others = losses
        yield f"Largest loss: {_loss(largest)}"
        yield f"  {CAUSES[largest['cause']].fix if largest['cause'] else _UNEXPLAINED_MEND}"
        yield from (f"Also lost: {_loss(loss)}" for loss in others[:_SHOWN])
        if others[_SHOWN:]:
            yield f"Also lost at {count(len(others[_SHOWN:]), 'other place')}; --json has them"
    if total := totals.tokens["input"]:
        cached = totals.tokens["cached"]
        outcomes = ", ".join(
            f"{calls:,} {name}" for name, calls in totals.outcomes.items() if calls
        )
        share = f"{cached / total:.0%}"
        yield f"{cached:,} of {total:,} tokens read from the cache ({share}): {outcomes}"


def _loss(loss: Row) -> str:
    place = f" at {loss['pointer']}" if loss["pointer"] else ""
    amount = f"about {count(loss['tokens'], 'token')} in {count(loss['calls'], 'call')}"
    return f"{amount}, {loss['cause'] or 'unexplained'}{place}"


def _place_lines(totals: Totals) -> Iterator[str]:
    for verdict in ("broke", "new"):
        ranked = [place for place in totals.places() if place["verdict"] == verdict]
        for place in ranked[:_SHOWN]:
            calls = count(place["calls"], "call")
            yield f"  {verdict} at {place['pointer']} ({place['level']}): {calls}"
        if others := ranked[_SHOWN:]:
            yield f"  {verdict} at {count(len(others), 'other place')}; --json has them"


def _restless_start_lines(totals: Totals, calls: int) -> Iterator[str]:
    """With no session, a start that differs in every call is never `broke`."""
    for place in () if totals.tokens["cached"] else totals.places():
        is_early = place["verdict"] == "new" and place["level"] in ("tools", "system")
        if is_early and place["calls"] >= max(2, calls / 2):
            yield (
                f"{place['pointer']} differs in {place['calls']:,} of {calls:,} calls, and the "
                "log shows no read from the cache."
            )
            yield f"  {CAUSES['prefix-broke'].fix}"
            yield "  To make this exit status 1, give the calls a session, or use --consecutive."
