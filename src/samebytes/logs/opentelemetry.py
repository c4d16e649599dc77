"""OpenTelemetry's spans and events, in which messages are rewritten and tools may be absent."""

from typing import Any

from samebytes.logs.call import NotACall

_EXPORTS = frozenset({"resourceSpans", "resource_spans", "resourceLogs", "resource_logs"})
_SPAN_MEMBERS = frozenset({"context", "spanId", "span_id"})
_CONVENTIONS = ("gen_ai.", "llm.")


def takes(line: dict[str, Any]) -> bool:
    if not _EXPORTS.isdisjoint(line):
        return True
    if (attributes := line.get("attributes")) is None:
        return False
    is_span = "name" in line and "body" not in line and not _SPAN_MEMBERS.isdisjoint(line)
    # An event has a `body`, which is one message.
    names = attributes if isinstance(attributes, dict) else ()
    return is_span or any(name.startswith(_CONVENTIONS) for name in names)


def read_line(_line: dict[str, Any], _source: str) -> NotACall:
    return NotACall(
        "OpenTelemetry spans or events, which do not hold the body sent",
        "a HAR file, a VCR cassette and the output of samebytes record do",
    )
