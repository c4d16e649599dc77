"""Which form of log a JSON value is. The first that takes it reads it."""

from collections.abc import Callable, Iterator
from typing import Any

from samebytes.files.printable import count
from samebytes.reference.parse import RepeatedName
from samebytes.traffic.logs import bare_bodies, batch, har, records
from samebytes.traffic.logs.call import Call, NotACall
from samebytes.traffic.providers import USUAL_BODY_MEMBERS

EXPECTED = (
    "records with a request_fp or a body, or request bodies, as JSON Lines or a JSON array; "
    "a batch; or a HAR file"
)
_KINDS = {str: "a string", list: "an array", bool: "a boolean", type(None): "null"}

# Forms with one call to an object. Each gives None for an object that is not its own.
_LINES = (records.read_line, bare_bodies.read_line)


def calls_in(value: Any, source: str = "") -> Iterator[Call | NotACall]:
    """The calls in one JSON value, whose text is `source`."""
    for entries_in, read_entry in _LISTS:
        if (entries := entries_in(value)) is not None:
            for number, entry in enumerate(map(read_entry, entries), 1):
                if entry is not None:
                    entry.entry = number
                    yield entry
            return
    yield _read_line(value, source)


def _read_line(value: Any, source: str = "") -> Call | NotACall:
    if isinstance(value, RepeatedName):
        return NotACall("an object that repeats a name")
    if not isinstance(value, dict):
        return NotACall(f"{_KINDS.get(type(value), 'a number')}, not an object")
    for read in _LINES:
        if (call := read(value, source)) is not None:
            return call
    members = count(len(value), "member")
    return NotACall(f"an object of {members}, with no request_fp, body, {USUAL_BODY_MEMBERS}")


# Forms that list their calls: how to find the list, and how to read one of its entries.
_LISTS: list[tuple[Callable[[Any], list[Any] | None], Callable[[Any], Call | NotACall | None]]] = [
    (har.entries_in, har.read_entry),
    (batch.lines_in, _read_line),
]
