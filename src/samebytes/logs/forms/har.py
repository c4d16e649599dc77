"""A HAR file, as browsers, mitmproxy and Polly.js save it."""

from operator import attrgetter
from typing import Any

from samebytes.logs.call import BadCall, Call
from samebytes.logs.exchanges import add_response, call_of, from_base64, numbered
from samebytes.logs.finder import Found
from samebytes.logs.times import moment
from samebytes.values.pointers import resolve


def calls(found: Found) -> list[Call | BadCall] | None:
    entries = resolve(found.value, "/log/entries")
    if not isinstance(entries, list):
        return None
    read = numbered(map(_read_entry, entries))
    good = [call for call in read if isinstance(call, Call)]
    if all(call.time for call in good):  # HAR 1.2 leaves the order to the reader
        good.sort(key=attrgetter("time"))
    return [*(call for call in read if isinstance(call, BadCall)), *good]


def _read_entry(entry: Any) -> Call | BadCall | None:
    request = resolve(entry, "/request")
    if not isinstance(request, dict):
        return BadCall("a HAR entry with no request")
    call = call_of(request.get("url"), request.get("headers"), _body(request.get("postData")))
    if isinstance(call, Call):
        call.time = moment(entry.get("startedDateTime"))
        add_response(call, entry.get("response"), _body(resolve(entry, "/response/content")))
    return call


def _body(content: Any) -> Any:
    text = resolve(content, "/text")
    if resolve(content, "/encoding") != "base64" or str(text).startswith("["):  # a list of chunks
        return text
    return from_base64(text)
