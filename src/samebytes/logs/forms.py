"""Which form of log a JSON value is. The first that takes it reads it."""

from collections.abc import Callable, Iterator
from typing import Any

from samebytes.logs import (
    bare_bodies,
    batch,
    bedrock,
    cassettes,
    har,
    litellm,
    opentelemetry,
    records,
)
from samebytes.logs.call import Call, NotACall
from samebytes.providers import USUAL_BODY_MEMBERS
from samebytes.reference.parse import RepeatedName
from samebytes.system.printable import count

EXPECTED = (
    "records with a request_fp or a body, or request bodies, as JSON Lines or a JSON array; "
    "a batch; a HAR file; a VCR cassette; or Bedrock's invocation log"
)
_KINDS = {str: "a string", list: "an array", bool: "a boolean", type(None): "null"}

# What a form makes of a line or an entry. None is something that it passes over on purpose.
_Read = Call | NotACall | None

# Forms with one call to an object: how to tell one, and how to read it.
_LINES: list[tuple[Callable[[dict[str, Any]], bool], Callable[[dict[str, Any], str], _Read]]] = [
    (records.is_record, records.read_line),
    (bedrock.takes, bedrock.read_line),
    (litellm.takes, litellm.read_line),
    (opentelemetry.takes, opentelemetry.read_line),
    (records.has_body, records.read_line),
    (bare_bodies.takes, bare_bodies.read_line),
]


def calls_in(value: Any, source: str = "") -> Iterator[Call | NotACall]:
    """The calls in one JSON value, whose text is `source`."""
    if isinstance(value, dict) and not records.is_record(value):
        for entries_in, read_entry in _LISTS:
            if (entries := entries_in(value)) is not None:
                found = list(_numbered(map(read_entry, entries)))
                yield from har.in_order(found) if read_entry is har.read_entry else found
                return
    if (call := _read_line(value, source)) is not None:
        yield call


def _numbered(entries: Iterator[_Read]) -> Iterator[Call | NotACall]:
    for number, entry in enumerate(entries, 1):
        if entry is not None:
            entry.entry = number
            yield entry


def _read_line(value: Any, source: str = "") -> _Read:
    if isinstance(value, RepeatedName):
        return NotACall("an object that repeats a name")
    if not isinstance(value, dict):
        return NotACall(f"{_KINDS.get(type(value), 'a number')}, not an object")
    for takes, read in _LINES:
        if takes(value):
            return read(value, source)
    members = count(len(value), "member")
    return NotACall(f"an object of {members}, with no request_fp, body, {USUAL_BODY_MEMBERS}")


# Forms that list their calls: how to find the list, and how to read one of its entries.
_LISTS: list[tuple[Callable[[Any], list[Any] | None], Callable[[Any], _Read]]] = [
    (har.entries_in, har.read_entry),
    (cassettes.entries_in, cassettes.read_entry),
    (batch.lines_in, _read_line),
]
