"""`drift` in words, a row at a time."""

from collections.abc import Iterator

from samebytes.cli.rows import Row, difference_lines
from samebytes.drift.verdicts import Tally

_ADVICE = {
    "provider": "the same request was sent, so other answers come from sampling, or the provider",
    "pipeline": "no new template explains it, so look at the code and data that make the request",
    "template": "the template's version changed, so look at that change first",
    "run": "only one run has the call, so look at what each covered; --live needs no pairs",
}
_IGNORED = {
    "bodies": "but for what is ignored",
    "outlines": "but for what is ignored",
    "blocks": "but for what is ignored, as far as blocks show",
}


def advice_lines(tally: Tally) -> Iterator[str]:
    yield from (f"  {at} ({n:,}): {why}" for at, why in _ADVICE.items() if (n := tally.look_at[at]))


def name_of(row: Row) -> str:
    return f"call {row['case']}" if isinstance(row["case"], int) else str(row["case"])


def row_lines(row: Row) -> Iterator[str]:
    yield f"{name_of(row)}: {row['verdict']}{_aside(row)}"
    for difference in row.get("differences", ()):
        yield from difference_lines(difference, "  ")
    yield from (f"  {note}" for note in notes_on(row))
    old, new = row["response_models"]
    if row["verdict"] != "unpaired" and old != new:
        yield f"  response_model went from {old or 'none'} to {new or 'none'}"


def notes_on(row: Row) -> Iterator[str]:
    """What there is to say of the request, beside its differences."""
    causes = list(_outside_the_body(row))
    if row["verdict"].endswith("changed") and not (row.get("differences") or causes):
        yield "these logs cannot show where"
    if more := row.get("more_differences"):
        yield f"and {more:,} more; diff shows them all"
    yield from causes
    if "ignore_unchecked" in row:
        pointers = " and ".join(row["ignore_unchecked"])
        yield f"without bodies, these logs cannot show whether only {pointers} changed"
    if "all_ignored" in row:
        yield "--ignore leaves nothing of this request to compare"
    if row["look_at"] == "template" and not all(row["template_versions"]):
        yield "only one run names its template, so the change may not be meant"
    if row.get("key_order_checked") is False:
        yield "these logs cannot show whether the model saw another key order"
    if "fingerprints_contradict_bodies" in row:
        yield "the logged fingerprints contradict the bodies; run verify"


def _outside_the_body(row: Row) -> Iterator[str]:
    if "url_hosts" in row:
        yield "the host went from {} to {}; --ignore-url allows that".format(*row["url_hosts"])
    if "url_models" in row:
        yield "the model in the URL went from {} to {}".format(*row["url_models"])
    elif "url_path_changed" in row:
        yield "the URL's path changed; --ignore-url allows that"
    if "headers_changed" in row:
        yield "a header that shapes the prompt changed"
    for side, code in zip(("first", "second"), row.get("refused", ()), strict=False):
        if code:
            yield f"the {side} log's body had no fingerprint ({code})"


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
