"""A HAR file, as browsers and mitmproxy save it."""

from operator import attrgetter
from typing import Any

from samebytes.logs.call import Call, NotACall
from samebytes.logs.exchanges import Headers, call_of, from_base64
from samebytes.logs.times import moment
from samebytes.values.pointers import resolve


def entries_in(document: Any) -> list[Any] | None:
    entries = resolve(document, "/log/entries")
    return entries if isinstance(entries, list) else None


def read_entry(entry: Any) -> Call | NotACall | None:
    request = resolve(entry, "/request")
    if not isinstance(request, dict):
        return NotACall("a HAR entry with no request")
    return call_of(
        url=request.get("url"),
        headers=_headers(request.get("headers")),
        sent=_body(request.get("postData")),
        status=resolve(entry, "/response/status"),
        answer=_body(resolve(entry, "/response/content")),
        time=moment(entry.get("startedDateTime")),
    )


def in_order(entries: list[Call | NotACall]) -> list[Call | NotACall]:
    """HAR 1.2 leaves it to the reader to sort the entries by time."""
    calls = [entry for entry in entries if isinstance(entry, Call)]
    if all(call.time for call in calls):
        calls.sort(key=attrgetter("time"))
    return [*(entry for entry in entries if isinstance(entry, NotACall)), *calls]


def _body(content: Any) -> Any:
    text = resolve(content, "/text")
    return from_base64(text) if resolve(content, "/encoding") == "base64" else text


def _headers(listed: Any) -> Headers | None:
    if not isinstance(listed, list):
        return None
    pairs = ((resolve(header, "/name"), resolve(header, "/value")) for header in listed)
    return [(name, str(value)) for name, value in pairs if isinstance(name, str)]
