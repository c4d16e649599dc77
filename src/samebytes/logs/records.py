"""Records (spec/record.md), and any other line with a body, such as one of an OpenAI batch."""

from typing import Any

from samebytes.logs.call import Call, NotACall, bare_url, whole_number
from samebytes.logs.times import moment
from samebytes.reference.parse import RepeatedName

_TEXTS = ("request_fp", "template_version", "response_model", "case", "session", "url")
_CONTAINERS = (dict, list, RepeatedName)


def is_record(line: dict[str, Any]) -> bool:
    return "request_fp" in line


def has_body(line: dict[str, Any]) -> bool:
    return isinstance(_body_in(line), str | dict | RepeatedName)


def _body_in(line: dict[str, Any]) -> Any:
    return line.get("params" if "custom_id" in line and "body" not in line else "body")


def read_line(record: dict[str, Any], source: str) -> Call | NotACall:
    body = _body_in(record)
    texts: dict[str, Any] = {}
    for name in _TEXTS:
        value = record.get(name)
        if value is None and name == "case":
            value = record.get("custom_id")
        if value is not None and isinstance(value, _CONTAINERS):
            return NotACall(f"a record whose {name} is not a string")
        texts[name] = None if value is None else str(value)
    attempt, status, altered = map(record.get, ("attempt", "status", "body_altered"))
    url = texts.pop("url")
    # No verdict rests on these alone, so another kind of value does not cost the record.
    for name in ("requested_model", "response_id", "refused", "run"):
        texts[name] = value if isinstance(value := record.get(name), str) else None
    if texts["request_fp"] is not None:
        texts["refused"] = None
    return Call(
        **texts,
        body=body,
        url=url and bare_url(url),
        attempt=whole_number(attempt) or 1,
        status=whole_number(status),
        time=moment(record.get("time")),
        usage=record.get("usage"),
        blocks=record.get("blocks"),
        outline=record.get("outline"),
        baseline=record.get("baseline"),
        altered=None if not altered else "cut" if altered == "cut" else "redacted",
        source="" if body is None or isinstance(body, str) else source,
    )
