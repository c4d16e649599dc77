"""What to tell someone whose file holds no call."""

from samebytes.logs.embedded_json import NotJson
from samebytes.logs.finder import Found
from samebytes.logs.forms.bare_bodies import LOGGERS_MEMBERS
from samebytes.providers import is_request, is_response

EXPECTED = (
    "expected JSON that holds records with a request_fp, request bodies, or requests with their "
    "URL and body, as a HAR file and a cassette do"
)
_SPANS_MEMBERS = frozenset(
    {"resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "attributes"}
)


def advice_on(found: Found) -> str | None:
    """For something that could be mistaken for a call: what it is, and what would do."""
    line = found.value
    if isinstance(line, NotJson) and "request_fp" in line.text:
        return "a request_fp outside JSON; log the whole record as one JSON object"
    if not (found.is_line and isinstance(line, dict)):
        return None
    if "call_type" in line and ("litellm_call_id" in line or "model_parameters" in line):
        return (
            "LiteLLM's standard logging payload, which does not hold the body sent; "
            'log {"body": ...} with the complete_input_dict that log_pre_api_call gets, '
            "or run the program under samebytes record"
        )
    if not _SPANS_MEMBERS.isdisjoint(line):
        return (
            "OpenTelemetry spans or events, whose messages are not the body sent; "
            "add a record's members to the span, as attributes named samebytes.NAME"
        )
    if is_response(line):
        return "a response, not a request"
    if is_request(line):
        theirs = LOGGERS_MEMBERS.intersection(line)
        sign = f"it has {min(theirs)}" if theirs else "it holds no prompt"
        return (
            f"a logger's account of a call ({sign}), not the body sent; "
            "log the body itself as the line's member body, or use samebytes record"
        )
    return None
