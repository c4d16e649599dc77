"""Request bodies with nothing around them."""

from typing import Any

from samebytes.logs.call import Call, NotACall
from samebytes.providers import is_request, is_response

# Loggers and tracers put these beside a copy of some of the request. No API takes them.
_LOGGERS_MEMBERS = frozenset(
    {"timestamp", "@timestamp", "time", "created_at", "createdAt", "level", "severity"}
    | {"start_time", "startTime", "end_time", "endTime", "latency", "latency_ms", "duration_ms"}
    | {"request", "response", "output", "outputs", "completion", "status", "status_code", "cost"}
    | {"msg", "ts", "lvl", "levelname", "log.level", "logger", "asctime", "event"}
)
# What stands for the prompt in a rerank, or in a request whose messages the provider keeps.
_OTHER_PROMPTS = frozenset({"documents", "texts", "inputs", "instructions", "previous_response_id"})
_ADVICE = "log the body itself as the line's member body, or use samebytes record"


def takes(line: dict[str, Any]) -> bool:
    return is_response(line) or is_request(line)


def read_line(line: dict[str, Any], _source: str) -> Call | NotACall:
    if is_response(line):
        return NotACall("a response, not a request")
    if foreign := _LOGGERS_MEMBERS.intersection(line):
        return NotACall(
            f"a logger's account of a call (it has {min(foreign)}), not the body sent",
            _ADVICE,
        )
    if not _says_more_than_a_model(line):
        return NotACall("a line that names a model, and holds no prompt", _ADVICE)
    return Call(body=line, is_bare=True)


def _says_more_than_a_model(line: dict[str, Any]) -> bool:
    """A logger gives the model's name, and may count the messages. A request holds them."""
    held = {name: value for name, value in line.items() if isinstance(value, str | list | dict)}
    held.pop("model", None)
    return is_request(held) or not _OTHER_PROMPTS.isdisjoint(held)
