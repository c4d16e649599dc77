"""A cassette of vcrpy, Ruby's VCR or go-vcr, whether it was saved as JSON or as YAML."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from samebytes.logs.call import Call, NotACall
from samebytes.logs.exchanges import Headers, call_of, from_base64, header
from samebytes.values.pointers import resolve

LISTS = ("interactions", "http_interactions")
# Before the list there may be comments, a document's start, and a version.
YAML_START = re.compile(
    rb"(?:(?:[#%].*|---.*|\w+: .*|[ \t\r]*)\n){0,200}?(?:http_)?interactions:\s"
)


def entries_in(document: Any) -> list[Any] | None:
    for name in LISTS:
        entries = resolve(document, f"/{name}")
        if isinstance(entries, list) and resolve(entries, "/0/request") is not None:
            return entries
    return None


def read_entry(entry: Any) -> Call | NotACall | None:
    request, response = resolve(entry, "/request"), resolve(entry, "/response")
    if not isinstance(request, dict) or not (url := _first(request, "/uri", "/url")):
        return NotACall("a cassette entry with no request")
    answered = header(_headers(resolve(response, "/headers")) or [], "date")
    return call_of(
        url=url,
        headers=_headers(request.get("headers")),
        sent=_body(_first(request, "/body", "/parsed_body")),
        status=_first(response, "/status/code", "/code", "/status_code"),
        answer=_body(_first(response, "/body", "/content")),
        time=_http_date(entry.get("recorded_at") or answered),
    )


def _first(holder: Any, *pointers: str) -> Any:
    """Each recorder has its own name for most things."""
    return next(filter(None, (resolve(holder, pointer) for pointer in pointers)), None)


def _body(kept: Any) -> Any:
    if isinstance(kept, dict) and kept.keys() <= {"encoding", "string", "base64_string", "state"}:
        # `state` is how vcrpy writes a BytesIO.
        return from_base64(kept.get("base64_string")) or _first(kept, "/string", "/state/0")
    return kept


def _headers(by_name: Any) -> Headers | None:
    if not isinstance(by_name, dict):
        return None
    return [
        (name, value.decode("latin-1") if isinstance(value, bytes) else value)
        for name, values in by_name.items()
        for value in (values if isinstance(values, list) else [values])
        if isinstance(value, str | bytes)
    ]


def _http_date(text: Any) -> datetime | None:
    try:
        time = parsedate_to_datetime(text) if isinstance(text, str) else None
    except (ValueError, OverflowError):
        return None
    return time and time.replace(tzinfo=time.tzinfo or UTC)
