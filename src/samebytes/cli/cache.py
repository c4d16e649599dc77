"""`samebytes cache`"""

from collections.abc import Iterator

import click

from samebytes.cli.rows import Row, Rows, difference_lines, finish, reading, row_options, tally_line
from samebytes.files.printable import count
from samebytes.files.problem import Problem
from samebytes.traffic.cache.verdicts import CacheWatch
from samebytes.traffic.providers import APIS

_PLACES_SHOWN = 10
_REASONS = {
    "held-on-server": "no break in sight, but the server holds text that the body does not show",
    "no-rules": "there are no rules for this API",
    "no-body": "the record has neither body nor blocks",
    "redacted": "the body was redacted, and the record has no blocks",
    "cut": "the body was cut, and the record has no blocks",
    "bad-body": "it cannot be read",
}


@click.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True)
@click.option("--api", type=click.Choice(list(APIS)), help="Read every body as this API's.")
@click.option("--consecutive", is_flag=True, help="Treat the whole input as one session.")
@row_options
def cache(
    logs: tuple[str, ...],
    api: str | None,
    consecutive: bool,
    as_json: bool,
    jsonl: bool,
    show_text: bool,
) -> None:
    """Say where each call left the prompt prefix of earlier calls.

    It knows Anthropic Messages, OpenAI Chat Completions and OpenAI Responses. Exit status 1 means
    that a call broke the prefix of the one that it follows. An intact prefix is no promise of a
    cache hit.

    \b
    Examples:
      samebytes cache calls.jsonl
      samebytes cache --consecutive turn1.json turn2.json
    """
    rows = Rows(as_json, jsonl)
    with reading(logs) as reader:
        watch = CacheWatch(reader, APIS[api] if api else None, consecutive, show_text)
        rows.print(watch.rows(reader.calls(logs)), _lines)
    places = watch.places()
    summary = [tally_line(watch.verdicts, "call")]
    for verdict in ("broke", "new"):
        ranked = [place for place in places if place["verdict"] == verdict]
        summary += [
            f"  {verdict} at {place['pointer']} ({place['level']}): {count(place['calls'], 'call')}"
            for place in ranked[:_PLACES_SHOWN]
        ]
        if others := ranked[_PLACES_SHOWN:]:
            summary.append(f"  {verdict} at {count(len(others), 'other place')}; --json has them")
    rows.sum_up(reader, watch.verdicts, summary, places=places)
    if not watch.readable and not reader.complaints:
        raise Problem("nothing to compare: no call has its body or its blocks; use the Recorder")
    finish(reader, watch.verdicts["broke"] > 0)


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
    if "reason" in row:
        yield f"  {_REASONS[row['reason']]}"
    if "unknown_changes" in row:
        yield f"  also changed, and not in the rules: {', '.join(row['unknown_changes'])}"
