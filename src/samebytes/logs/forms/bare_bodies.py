"""A request's body with nothing around it."""

from typing import Any

from samebytes.logs.call import BadCall, Call
from samebytes.logs.finder import Found
from samebytes.providers import is_request, is_response

# Loggers and tracers put these beside a copy of some of the request. No API takes them.
LOGGERS_MEMBERS = frozenset(
    {"timestamp", "@timestamp", "time", "ts", "asctime", "created_at", "createdAt"}
    | {"level", "lvl", "levelname", "log.level", "severity", "logger", "attributes"}
    | {"msg", "message", "event", "call_type"}
    | {"start_time", "startTime", "end_time", "endTime", "latency", "latency_ms", "duration_ms"}
    | {"request", "response", "output", "outputs", "completion", "status", "status_code", "cost"}
)
# What stands for the prompt in a rerank, or in a request whose messages the provider keeps.
_OTHER_PROMPTS = frozenset({"documents", "texts", "inputs", "instructions", "previous_response_id"})


def calls(found: Found) -> list[Call | BadCall] | None:
    line = found.value
    if not (found.is_line and LOGGERS_MEMBERS.isdisjoint(line) and holds_a_prompt(line)):
        return None
    if found.repeated:
        return [BadCall("a body that repeats a name")]
    return [Call(body=line, is_bare=True)]


def holds_a_prompt(value: Any) -> bool:
    """A logger gives the model's name, and may count the messages. A request holds them."""
    if not isinstance(value, dict) or not is_request(value) or is_response(value):
        return False
    held = {name: item for name, item in value.items() if isinstance(item, str | list | dict)}
    held.pop("model", None)
    return is_request(held) or not _OTHER_PROMPTS.isdisjoint(held)
