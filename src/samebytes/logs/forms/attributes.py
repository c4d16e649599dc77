"""A record whose names have a prefix, as a span's `samebytes.request_fp` has."""

from typing import Any

from samebytes.logs.call import BadCall, Call, whole_number
from samebytes.logs.finder import Found
from samebytes.logs.forms import records

# An attribute cannot be null, so a call with no fingerprint shows only by other members.
_MARKS = (".request_fp", "samebytes.refused", "samebytes.requested_model", "samebytes.outline")
# OpenTelemetry's conventions for GenAI, which fill in what the record leaves out.
_CONVENTIONS = {
    "requested_model": "gen_ai.request.model",
    "response_model": "gen_ai.response.model",
    "response_id": "gen_ai.response.id",
    "session": "gen_ai.conversation.id",
    "template_version": "gen_ai.prompt.version",
}


def calls(found: Found) -> list[Call | BadCall] | None:
    attributes = found.value
    mark = next((name for name in attributes if name.endswith(_MARKS)), None)
    if mark is None:
        return None
    prefix = mark.rpartition(".")[0] + "."
    record = {name: attributes.get(convention) for name, convention in _CONVENTIONS.items()}
    record["usage"] = _usage(attributes)
    for name, value in attributes.items():
        if name.startswith(prefix) and value is not None:
            record[name.removeprefix(prefix)] = value
    return [records.read(record, found)]


def _usage(attributes: dict[str, Any]) -> dict[str, Any] | None:
    """In the shape of the Responses API, whose total includes the cached tokens too."""
    total, cached, written, created = (
        whole_number(attributes.get(f"gen_ai.usage.{kind}input_tokens"))
        for kind in ("", "cache_read.", "cache_write.", "cache_creation.")
    )
    details = {"cached_tokens": cached, "cache_write_tokens": written or created}
    return None if total is None else {"input_tokens": total, "input_tokens_details": details}
