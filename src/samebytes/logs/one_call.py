"""A file that stands for one body."""

import io
from itertools import islice

from samebytes.logs.call import Call
from samebytes.logs.file_calls import FileCalls
from samebytes.logs.finder import Found, find
from samebytes.logs.forms.bare_bodies import holds_a_prompt
from samebytes.logs.forms.cassettes import YAML_START
from samebytes.logs.opening import Log, open_log, whole
from samebytes.logs.reader import Reader
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem
from samebytes.system.reading import Named, explained, label
from samebytes.values.exact_json import decode


def only_call(reader: Reader, path: Named) -> Call:
    """A log of one call gives that call. Any other JSON text stands for itself."""
    name = label(path)
    with open_log(path, reader.note_progress) as log:
        data = whole(log, name)
    found = list(islice(FileCalls(Log(io.BytesIO(data)), name), 2))
    if len(found) == 1 and isinstance(found[0], Call) and _wraps_a_body(found[0]):
        found[0].file = name
        return found[0]
    capture = Problem(f"{name} is a capture of several calls, or none; pick one with --calls")
    advice = "; pick a call with --case or --calls"
    try:
        value = decode(data)
    except InputError as error:
        if YAML_START.match(data):
            raise capture from None
        if any(isinstance(call, Call) for call in found[1:]):
            raise Problem(f"{name} holds more than one call{advice}") from None
        raise explained(error, name, advice) from None
    if any(find(Found(value, line=1), _http_request)):
        raise capture
    body = value if isinstance(value, dict | list) else data.decode()
    return Call(body=body, is_bare=True, file=name)


def _wraps_a_body(call: Call) -> bool:
    """Any document may have a member called body, such as an email's text."""
    is_json = not isinstance(call.body, str) or call.body.lstrip().startswith("{")
    return not call.is_bare and (call.request_fp is not None or is_json)


def _http_request(found: Found) -> list[bool] | None:
    """Its headers and URL hold keys, so a file that has one is never compared as plain JSON."""
    if holds_a_prompt(found.value):
        return []
    match found.value:
        case {"request": {"url": _} | {"uri": _} | {"headers": _}} | {"scope": _, "path": _}:
            return [True]
        case {"url": _, "headers": _} | {"url": _, "body": _} | {"url": _, "request_fp": _}:
            return [True]
    return None
