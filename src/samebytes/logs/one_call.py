"""A file that stands for one body."""

from itertools import islice
from typing import Any

from samebytes.logs import cassettes, har
from samebytes.logs.call import Call
from samebytes.logs.cassettes import YAML_START
from samebytes.logs.forms import calls_in
from samebytes.logs.reader import Reader
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem
from samebytes.system.reading import Named, explained, label, opened
from samebytes.values.exact_json import decode
from samebytes.values.pointers import resolve


def only_call(reader: Reader, path: Named) -> Call:
    """A log of one call gives that call. Any other JSON text stands for itself."""
    name = label(path)
    with opened(path) as file:
        unpacked = reader.unpacked(file, path)
        if unpacked.starts_like(YAML_START):
            first, *more = islice(reader.calls_of(unpacked, name), 2)
            if more:
                raise Problem(f"{name} holds more than one call; pick one with --calls")
            return first
        text = bytes(unpacked.whole())
    if unpacked.damage:
        raise Problem(unpacked.damage)
    try:
        value = decode(text)
    except InputError as error:
        raise explained(error, name, "; pick a call with --case or --calls") from None
    entries = value if isinstance(value, list) else [value]
    found = list(islice((call for entry in entries for call in calls_in(entry)), 2))
    if len(found) == 1 and isinstance(found[0], Call) and _wraps_a_body(found[0]):
        call = found[0]
    elif any(map(_is_capture, entries)) or any(getattr(call, "url", None) for call in found[1:]):
        raise Problem(f"{name} is a capture of several calls, or none; pick one with --calls")
    else:
        call = Call(body=value if isinstance(value, dict | list) else text.decode(), is_bare=True)
    call.file = name
    return call


def _is_capture(value: Any) -> bool:
    """Its headers and URLs hold keys, so it is never compared as plain JSON."""
    is_entry = resolve(value, "/request/headers") is not None
    return is_entry or any(form.entries_in(value) is not None for form in (har, cassettes))


def _wraps_a_body(call: Call) -> bool:
    """Any document may have a member called body, such as an email's text."""
    is_json = not isinstance(call.body, str) or call.body.lstrip().startswith("{")
    return not call.is_bare and (call.request_fp is not None or is_json)
