"""The log record of one call, from the bytes that were sent and received."""

import json
from codecs import BOM_UTF8
from typing import Any

from llm_fingerprint import Refusal, fingerprint


def record(
    body: bytes, response: bytes | None = None, template_version: str | None = None
) -> dict[str, Any]:
    """One line of a samebytes log, as a dict. It holds no prompt text, and no body makes it raise.

    `response` is the response's body: JSON, or a whole event stream. It is None if none came.
    """
    made: dict[str, Any] = {
        "request_fp": None,
        "template_version": template_version,
        "requested_model": _member(_parse(body), "model", str),
        "response_model": None,
    }
    try:
        made["request_fp"] = fingerprint(body)
    except Refusal as refusal:
        made["refused"] = refusal.code

    for event in _events(response or b""):
        # Anthropic's events wrap a "message", and those of OpenAI Responses a "response".
        parts = [event, _member(event, "message", dict), _member(event, "response", dict)]
        block = _member(event, "content_block", dict)
        if _member(block, "type", str) == "fallback":
            parts.append(_member(block, "to", dict))
        for part in parts:
            made["response_model"] = _member(part, "model", str) or made["response_model"]
            for name, tokens in (_member(part, "usage", dict) or {}).items():
                if tokens is not None:
                    made.setdefault("usage", {})[name] = tokens
    return made


def _events(response: bytes) -> list[object]:
    """Each server-sent event, by the rules of WHATWG's HTML standard; or else the whole."""
    events: list[list[bytes]] = [[]]
    for line in response.removeprefix(BOM_UTF8).splitlines():
        if line.startswith(b"data:"):
            events[-1].append(line.removeprefix(b"data:"))
        elif not line:
            events.append([])
    return [_parse(b"\n".join(data)) for data in events if data] or [_parse(response)]


def _parse(text: bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):  # such as an event that was cut off
        return None


def _member(value: object, name: str, kind: type) -> Any:
    member = value.get(name) if isinstance(value, dict) else None
    return member if isinstance(member, kind) else None
