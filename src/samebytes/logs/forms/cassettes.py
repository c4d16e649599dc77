"""A cassette of vcrpy, Ruby's VCR or go-vcr, whether it was saved as JSON or as YAML."""

import re
from typing import Any

from samebytes.logs.call import BadCall, Call
from samebytes.logs.exchanges import (
    add_response,
    call_of,
    first,
    from_base64,
    header,
    headers_of,
    numbered,
)
from samebytes.logs.finder import Found
from samebytes.logs.times import moment
from samebytes.values.pointers import resolve

LISTS = ("interactions", "http_interactions")
# Before the list there may be comments, a document's start, and a version.
YAML_START = re.compile(
    rb"(?:(?:[#%].*|---.*|\w+: .*|[ \t\r]*)\n){0,200}?(?:http_)?interactions:\s"
)
# The members of an object that wraps a body. `state` is how vcrpy writes a BytesIO.
_WRAPPER = {"encoding", "string", "base64_string", "state", "parsed_body"}


def calls(found: Found) -> list[Call | BadCall] | None:
    for name in LISTS:
        entries = found.value.get(name)
        if isinstance(entries, list) and resolve(entries, "/0/request") is not None:
            return numbered(map(read_entry, entries))
    return None


def read_entry(entry: Any) -> Call | BadCall | None:
    request, response = resolve(entry, "/request"), resolve(entry, "/response")
    if not isinstance(request, dict) or not (url := first(request, "/uri", "/url")):
        return BadCall("a cassette entry with no request")
    call = call_of(url, request.get("headers"), _body(first(request, "/body", "/parsed_body")))
    if isinstance(call, Call):
        answered = header(headers_of(resolve(response, "/headers")), "date")
        call.time = moment(entry.get("recorded_at") or answered)
        add_response(call, response, _body(first(response, "/body", "/content", "/parsed_body")))
    return call


def _body(kept: Any) -> Any:
    if isinstance(kept, dict) and kept.keys() <= _WRAPPER:
        text = first(kept, "/string", "/state/0", "/parsed_body")
        return from_base64(kept.get("base64_string")) or text
    return kept
