"""A log's totals in words, and as a page to send to a team."""

from collections.abc import Iterator

from samebytes.cache.causes import CAUSES
from samebytes.cache.hints import HINTS
from samebytes.cache.losses import WORST, Conversation, Totals
from samebytes.providers.model_caches import MARKER_ADVICE
from samebytes.reports.page import Block, Heading, Page, Table
from samebytes.system.printable import clip, count

LOOKS = {
    "time": "what varies looks like a time",
    "id": "what varies looks like an id",
    "number": "what varies looks like a number",
    "text": "what varies is a few words",
    "order": "what varies is the order of the tools, or of names in their schemas",
}
_SAME_ORDER = "Send the tools, and the names in their schemas, in the same order in every call."
_UNEXPLAINED = (
    "If the log lacks times or headers, make one with `samebytes record --forward`;"
    " otherwise the cause lies with the server."
)
_BAR_WIDTH = 30
_SHADES = {"read": "\u2588", "lost": "\u2592", "new": "\u2591"}


def loss_lines(totals: Totals) -> Iterator[tuple[str, str | None]]:
    """Each loss, the largest first, with its fix unless an earlier one had the same."""
    given = set()
    for loss in totals.losses():
        cause, pointer, looks = loss["cause"], loss["pointer"], loss.get("looks_like")
        line = f"about {count(loss['tokens'], 'token')} in {count(loss['calls'], 'call')}"
        line += f", {cause or 'unexplained'}"
        line += f" at {pointer}" if pointer else ""
        line += f": {LOOKS[looks]}" if looks else ""
        fix = _fix(cause, pointer, looks)
        yield line, None if fix in given else fix
        given.add(fix)


def _fix(cause: str | None, pointer: str | None, looks: str | None) -> str:
    if cause is None:
        return _UNEXPLAINED
    if cause == "breakpoint-too-late" and pointer in MARKER_ADVICE:
        return f"{CAUSES[cause].fix} {MARKER_ADVICE[pointer]}"
    return _SAME_ORDER if looks == "order" else CAUSES[cause].fix


def share_line(totals: Totals) -> str | None:
    cached, total = totals.tokens["cached"], totals.tokens["input"]
    if not total:
        return None
    outcomes = ", ".join(f"{calls:,} {name}" for name, calls in totals.outcomes.items() if calls)
    if totals.uncounted:
        outcomes += f"; {count(totals.uncounted, 'call')} with no count left out"
    return f"{cached:,} of {total:,} tokens read from the cache ({cached / total:.0%}): {outcomes}"


def failure_line(totals: Totals) -> str | None:
    failed = totals.flags["failed"]
    return f"{count(failed, 'call')} failed, and left nothing in the cache" if failed else None


def page_of(totals: Totals, subject: str, tally: str) -> Page:
    share = share_line(totals) or "The log has no token counts, so the losses are predictions"
    blocks: list[Block] = [f"{line}." for line in (share, tally, failure_line(totals)) if line]
    losses = [(line, fix or "As above") for line, fix in loss_lines(totals)][:WORST]
    blocks += [Heading("Largest losses"), Table(("Loss", "Fix"), losses) if losses else "None."]
    if totals.hints:
        blocks += [Heading("Hints"), *(HINTS[hint] for hint in totals.hints)]
    if worst := totals.worst_conversations():
        key = ", ".join(f"{shade} {name}" for name, shade in _SHADES.items())
        head = "First call", "Session", "Calls", f"Tokens: {key}", "Read", "Lost", "New"
        table = Table(head, list(map(_table_row, worst)))
        if not totals.tokens["input"]:  # a bar would show that nothing was read
            table = Table((*head[:3], "Lost"), [[*row[:3], row[5]] for row in table.rows])
        blocks += [Heading("Worst conversations"), table]
    return Page("cache", subject, blocks, [])


def _table_row(each: Conversation) -> list[object]:
    amounts = each.read, each.lost, each.new
    read, read_or_lost = (round(_BAR_WIDTH * sum(amounts[:n]) / sum(amounts)) for n in (1, 2))
    widths = read, read_or_lost - read, _BAR_WIDTH - read_or_lost
    bar = "".join(shade * width for shade, width in zip(_SHADES.values(), widths, strict=True))
    session = clip(each.session or "", 60)
    return [each.first_call, session, each.calls, bar, *(f"{amount:,}" for amount in amounts)]
