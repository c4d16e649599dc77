"""A request with its URL and body, and perhaps its response, as a tracer or a proxy logs it."""

from typing import Any

from samebytes.logs.call import BadCall, Call
from samebytes.logs.exchanges import add_response, first, headers_of
from samebytes.logs.finder import Found
from samebytes.logs.forms import records
from samebytes.logs.forms.bare_bodies import holds_a_prompt
from samebytes.logs.times import time_in
from samebytes.providers import api_of, attempt_in, requested_model
from samebytes.values.exact_json import decode_if_object


def calls(found: Found) -> list[Call | BadCall] | None:
    entry = found.value
    request = entry["request"] if isinstance(entry.get("request"), dict) else entry
    if request is entry and found.is_line and "response" not in entry:
        return None  # labelled_bodies reads it, with no need to parse the body
    url, body = _url(request), request.get("body") or request.get("parsed_body")
    if url is None or not _is_for_a_model(url, body):
        return None
    call = records.read(entry | {"url": url, "body": body}, found)
    if isinstance(call, Call):
        call.time = time_in(request) or call.time
        call.headers = headers_of(first(request, "/headers", "/reqheaders"))
        call.attempt = max(call.attempt, attempt_in(call.headers or []))
        response = entry.get("response")
        answer = first(response, "/body", "/body_raw", "/events") or response
        add_response(call, response, answer)
    return [call]


def _url(request: dict[str, Any]) -> str | None:
    match request:
        case {"url": str(url)} | {"uri": str(url)}:
            return url
        case {"scope": str(origin), "path": str(path)}:
            return origin + path
    return None


def _is_for_a_model(url: str, body: Any) -> bool:
    """A service also logs the requests that it gets, and those that it sends to others."""
    is_known_path, is_absolute = api_of({}, url) is not None, "://" in url
    value = decode_if_object(body)
    if value is not None and not isinstance(value, dict):  # damaged, which is to be reported
        return is_known_path and is_absolute
    names_a_model = is_absolute and requested_model(value, url) is not None
    return holds_a_prompt(value) and (is_known_path or names_a_model)
