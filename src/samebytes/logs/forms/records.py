"""A record (spec/record.md), alone or among a logger's own members."""

from typing import Any

from samebytes.logs.call import BadCall, Call, bare_url, whole_number
from samebytes.logs.finder import Found
from samebytes.logs.times import moment, time_of
from samebytes.values.exact_json import decode_if_object

# A logger may drop a request_fp that is null or undefined, and that must not hide the call.
_MARKS = (
    {"request_fp"},
    {"template_version", "requested_model", "response_model"},
    {"requested_model", "refused"},
    {"requested_model", "outline"},
)
_LABELS = ("request_fp", "template_version", "response_model", "case", "session", "url")
# No verdict rests on these alone, so another kind of value does not cost the record.
_MINOR_LABELS = ("requested_model", "response_id", "refused", "run")
# Spans, and some loggers, hold these as JSON text.
_OBJECTS = ("usage", "blocks", "outline", "baseline")
# A logger may write any other name too. The record's comes after the logger's, and counts.
_NEVER_REPEATED = ("request_fp", "body", "params", "blocks", "outline")


def calls(found: Found) -> list[Call | BadCall] | None:
    is_record = any(found.value.keys() >= names for names in _MARKS)
    return [read(found.value, found)] if is_record else None


def read(record: dict[str, Any], found: Found) -> Call | BadCall:
    """Other forms use this too, once they have given their members a record's names."""
    for name in _NEVER_REPEATED:
        if name in found.repeated:
            return BadCall(f"a record that has {name} twice")
    members: dict[str, Any] = {name: decode_if_object(record.get(name)) for name in _OBJECTS}
    for name in _LABELS:
        value = record.get(name)
        if value is None and name == "case":
            value = record.get("custom_id")  # a batch's name for it
        if not isinstance(value, str | int | float | None):
            return BadCall(f"a record whose {name} is not a string")
        members[name] = None if value is None else str(value)
    members |= {name: record[name] for name in _MINOR_LABELS if isinstance(record.get(name), str)}
    body, altered = record.get("body"), record.get("body_altered")
    is_value = not isinstance(body, str | None)
    call = Call(
        **members,
        body=body,
        attempt=whole_number(record.get("attempt")) or 1,
        status=whole_number(record.get("status")),
        time=moment(record.get("time")) or time_of(found),
        altered=None if not altered else "cut" if altered == "cut" else "redacted",
        source=found.source if is_value and found.value.get("body") is body else "",
    )
    call.url = call.url and bare_url(call.url)
    if call.request_fp is not None:
        call.refused = None
    if isinstance(call.usage, str) and call.usage.startswith("{"):
        call.warning = "its usage is cut short, and could not be read"
    return call
