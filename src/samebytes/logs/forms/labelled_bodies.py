"""A `body` with no fingerprint beside it: a line of a batch, or of a log that someone keeps."""

from typing import Any

from samebytes.logs.call import BadCall, Call
from samebytes.logs.finder import Found
from samebytes.logs.forms import records
from samebytes.logs.forms.bare_bodies import LOGGERS_MEMBERS, holds_a_prompt
from samebytes.reference.parse import RepeatedName
from samebytes.values.exact_json import decode_if_object

_NOT_IN_A_RECORD = LOGGERS_MEMBERS - {"time", "status"}


def calls(found: Found) -> list[Call | BadCall] | None:
    line = found.value
    if "custom_id" in line:
        line = {"body": line.get("params"), **line}
    body = line.get("body")
    if not isinstance(body, str | dict | RepeatedName):
        return None
    if found.is_line and _NOT_IN_A_RECORD.isdisjoint(line):
        is_call = not _is_record(body)
    else:  # where a body may be anything that the service got or sent
        is_call = (found.is_line or "custom_id" in line) and _may_be_a_request(body)
    return [records.read(line, found)] if is_call else None


def _is_record(body: Any) -> bool:
    """As in a queue's message, whose body is what a service logged."""
    if isinstance(body, str) and '"request_fp"' in body:
        body = decode_if_object(body)
    return isinstance(body, dict) and "request_fp" in body


def _may_be_a_request(body: Any) -> bool:
    """A damaged body may be one, and is taken so that it is reported."""
    value = decode_if_object(body)
    if isinstance(value, str):
        return value.startswith("{") and '"model"' in value
    return isinstance(value, RepeatedName) or holds_a_prompt(value)
