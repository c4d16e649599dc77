"""A HAR file, as browsers and mitmproxy save it."""

import base64
from contextlib import suppress
from typing import Any

from samebytes.files.pointers import resolve
from samebytes.traffic.logs.call import Call, NotACall, bare_url, moment, whole_number
from samebytes.traffic.providers import attempt_in
from samebytes.traffic.response_reader import read_response


def entries_in(document: Any) -> list[Any] | None:
    entries = resolve(document, "/log/entries")
    return entries if isinstance(entries, list) else None


def read_entry(entry: Any) -> Call | NotACall | None:
    """None for a request with no JSON body, of which a browser's capture has many."""
    request = resolve(entry, "/request")
    if not isinstance(request, dict):
        return NotACall("a HAR entry with no request")
    text, url = resolve(request, "/postData/text"), request.get("url")
    if not isinstance(text, str) or not text.lstrip("\ufeff \t\r\n").startswith("{"):
        return None
    content = resolve(entry, "/response/content/text")
    if isinstance(content, str) and resolve(entry, "/response/content/encoding") == "base64":
        with suppress(ValueError):
            content = base64.b64decode(content)
    response = read_response(content)
    headers = _headers(request.get("headers"))
    return Call(
        body=text,
        url=bare_url(url) if isinstance(url, str) else None,
        attempt=attempt_in(headers),
        headers=headers if isinstance(request.get("headers"), list) else None,
        time=moment(entry.get("startedDateTime")),
        response_id=getattr(response, "id", None),
        status=whole_number(resolve(entry, "/response/status")),
        response_model=response.model,
        usage=response.usage,
    )


def _headers(listed: Any) -> list[tuple[str, str]]:
    return [
        (str(resolve(header, "/name")), str(resolve(header, "/value")))
        for header in (listed if isinstance(listed, list) else ())
    ]
