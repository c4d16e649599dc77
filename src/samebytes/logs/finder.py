"""Finding things in a log's text, wherever a logger has put them.

`find` offers each value to a function, outermost first, and looks inside those that it does not
take: into an object's members, an array's elements, and the JSON within a string. So in

    12:00:01 web {"log": "INFO {\\"call\\": {\\"request_fp\\": null}}"}

it offers the line, the object after the prefix, the string `log`, the object in that string, and
at last the record.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from samebytes.logs.embedded_json import parts_of
from samebytes.reference.parse import MAX_DEPTH
from samebytes.values.exact_json import RepeatedMembers

_Result = TypeVar("_Result")


@dataclass(slots=True)
class Found:
    value: Any  # a dict, a list, a str or NotJson
    line: int
    outer: "Found | None" = None
    entry: int | None = None  # its place in the nearest array around it, counted from 1
    source: str = ""  # its own text, if it is a whole JSON text
    is_line: bool = False  # it is the log's line itself, with no prefix and nothing around it
    repeated: tuple[str, ...] = ()  # names that the object repeats. `value` has the last of each

    def outwards(self) -> Iterator["Found"]:
        """This and what holds it, up to the nearest array, whose holder describes many."""
        found: Found | None = self
        while found and not isinstance(found.value, list):
            yield found
            found = found.outer


def find(
    found: Found, take: Callable[[Found], Iterable[_Result] | None], depth: int = 0
) -> Iterator[_Result]:
    """All that `take` gives. It returns None to have a value looked into."""
    if (taken := take(found)) is not None:
        yield from taken
    elif depth < MAX_DEPTH:
        for inner in _inside(found):
            yield from find(_as_object(inner), take, depth + 1)


def _inside(outer: Found) -> Iterator[Found]:
    value, line = outer.value, outer.line
    if isinstance(value, dict):
        members = filter(_may_hold_more, value.values())
        yield from (Found(member, line, outer, outer.entry) for member in members)
    elif isinstance(value, list):
        numbered = enumerate(value, 1)
        yield from (Found(item, line, outer, n) for n, item in numbered if _may_hold_more(item))
    elif isinstance(value, str) and outer.outer is None:
        for part in parts_of(value, line):
            yield Found(
                part.value, line + part.lines_before, outer, None, part.source, part.starts_line
            )
    elif isinstance(value, str) and '"' in value:
        yield from (
            Found(part.value, line, outer, outer.entry, part.source) for part in parts_of(value)
        )


def _may_hold_more(value: Any) -> bool:
    return isinstance(value, dict | list | str | RepeatedMembers)


def _as_object(found: Found) -> Found:
    """A logger may repeat a name, as `time`. An exporter lists an object's members as pairs."""
    if isinstance(found.value, RepeatedMembers):
        names = Counter(name for name, _ in found.value.pairs)
        found.repeated = tuple(name for name, times in names.items() if times > 1)
        found.value = dict(found.value.pairs)
    elif isinstance(found.value, list):
        found.value = _from_pairs(found.value) or found.value
    return found


def _from_pairs(items: list[Any]) -> dict[str, Any] | None:
    members = {}
    for item in items:
        match item:
            case {"key": str(name), "value": value} | {"Key": str(name), "Value": {"Value": value}}:
                members[name] = _untyped(value)
            case dict() if len(item) == 1 < len(items) and members.keys().isdisjoint(item):
                members |= item
            case _:
                return None
    return members


def _untyped(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    match value:
        case {"intValue": str(digits)} if digits.isdecimal() and len(digits) < 20:
            return int(digits)
        case (
            {"stringValue": held} | {"intValue": held} | {"doubleValue": held} | {"boolValue": held}
        ):
            return held
        case {"kvlistValue": dict(held)} if isinstance(items := held.get("values", []), list):
            return _from_pairs(items)
        case {"arrayValue": dict(held)} if isinstance(items := held.get("values", []), list):
            return list(map(_untyped, items))
    return None if value == {} else value
