"""Request bodies with nothing around them."""

from typing import Any

from samebytes.traffic.logs.call import Call, NotACall
from samebytes.traffic.providers import is_request, is_response

# Loggers and tracers put these beside a copy of some of the request. No API takes them.
_LOGGERS_MEMBERS = frozenset(
    {"timestamp", "@timestamp", "time", "created_at", "createdAt", "level", "severity"}
    | {"start_time", "startTime", "end_time", "endTime", "latency", "latency_ms", "duration_ms"}
    | {"request", "response", "output", "outputs", "completion", "status", "status_code", "cost"}
)


def takes(line: dict[str, Any]) -> bool:
    return is_response(line) or is_request(line)


def read_line(line: dict[str, Any], _source: str) -> Call | NotACall:
    if is_response(line):
        return NotACall("a response, not a request")
    if foreign := _LOGGERS_MEMBERS.intersection(line):
        return NotACall(
            f"a logger's account of a call (it has {min(foreign)}), not the body sent",
            "log the body itself as the line's member body, or use samebytes record",
        )
    return Call(body=line, is_bare=True)
