"""Values that are dropped, reordered or altered."""

from collections.abc import Callable
from typing import Any

from samebytes.faults.entries.fault import Change, Fault, replace, wrap
from samebytes.faults.model.steps import Number, refuse, utf16

_EVERY = "Write every member that the text has, whatever its name or value."
_APART = "Hold objects and arrays in different types."
_APART_IN_PHP = (
    "Start from `samebytes init php`. `json_decode` confuses objects with lists when it gives"
    " arrays, and refuses a name that starts with NUL when it gives objects."
)
_WHOLE = {"Any": "Hash the whole body. To ignore a member, remove it before the call."}


def _drops(test: Callable[[str, Any], bool]) -> Change:
    return wrap("members", lambda _, members: tuple(m for m in members if not test(*m)))


def _drops_at_top(*names: str) -> Change:
    def drop(_: Any, value: Any) -> Any:
        return tuple(m for m in value if m[0] not in names) if type(value) is tuple else value

    return wrap("document", drop)


def _swaps(table: dict[str, str]) -> Change:
    return wrap("token", table.get)


def _is_zero_value(value: Any) -> bool:
    return float(value) == 0 if type(value) is Number else not value


def _sorted(_: list[Any], items: list[Any]) -> list[Any]:
    kinds = set(map(type, items))
    if kinds == {Number}:
        return sorted(items, key=float)
    return sorted(items, key=utf16) if kinds == {str} else items


def _distinct(_: list[Any], items: list[Any]) -> list[Any]:
    # A container counts as distinct from every other, as in a JavaScript Set.
    keys = (id(x) if isinstance(x, list | tuple) else (type(x), x) for x in items)
    return list(dict(zip(keys, items, strict=True)).values())


def _top_names_only(_: Any, document: Any) -> Any:
    allowed = dict(document) if type(document) is tuple else {}

    def keep(value: Any) -> Any:
        if type(value) is tuple:
            return tuple((name, keep(each)) for name, each in value if name in allowed)
        return list(map(keep, value)) if type(value) is list else value

    return keep(document)


def _lists(_: Any, value: Any) -> Any:
    """PHP's arrays: an object whose names count up from 0 cannot be told from a list."""
    if type(value) is list:
        return [_lists(_, each) for each in value]
    if type(value) is not tuple:
        return value
    if value and {name for name, _ in value} == set(map(str, range(len(value)))):
        return [_lists(_, each) for _, each in sorted(value, key=lambda member: int(member[0]))]
    return tuple((name, _lists(_, each)) for name, each in value)


ENTRIES = [
    Fault(
        "drops-null-members",
        "DOC-3",
        "Members whose value is null are dropped.",
        _drops(lambda _, value: value is None),
        {
            "Any": _EVERY,
            "Python": "Do not dump with `exclude_none=True`.",
            "Java": "In Gson, call `serializeNulls()`.",
        },
        origin="https://github.com/agent-receipts/obsigna/issues/1005",
    ),
    Fault(
        "drops-empty-members",
        "DOC-3",
        "Members that are null, false, zero or empty are dropped.",
        _drops(lambda _, value: _is_zero_value(value)),
        {"Any": _EVERY, "Go": "Canonicalize the body's bytes, not a struct with `omitempty`."},
    ),
    Fault(
        "drops-empty-containers",
        "DOC-3",
        "Members whose value is [] or {} are dropped.",
        _drops(lambda _, value: value in ([], ())),
        _WHOLE,
    ),
    Fault(
        "drops-proto",
        "KEY-4",
        "A member named __proto__ is dropped.",
        _drops(lambda name, _: name == "__proto__"),
        {
            "Any": "Treat `__proto__` like any other name.",
            "JavaScript": "Write members straight to text, or copy into `Object.create(null)`.",
        },
        origin="canonical-json 0.4.0",
    ),
    Fault(
        "drops-empty-name",
        "KEY-4",
        "A member whose name is empty is dropped.",
        _drops(lambda name, _: not name),
        {"Any": "Do not test a name for truth."},
    ),
    Fault(
        "drops-nested-names",
        "KEY-3",
        "Nested members are dropped unless the outermost object has their name.",
        wrap("document", _top_names_only),
        {
            "Any": _EVERY,
            "JavaScript": "Do not pass the keys to `JSON.stringify`, where they are a filter.",
        },
    ),
    Fault(
        "drops-stream",
        "DOC-4",
        "The request's stream and stream_options are left out.",
        _drops_at_top("stream", "stream_options"),
        _WHOLE,
    ),
    Fault("drops-user", "DOC-4", "The request's user is left out.", _drops_at_top("user"), _WHOLE),
    Fault(
        "drops-metadata",
        "DOC-4",
        "The request's metadata is left out.",
        _drops_at_top("metadata"),
        _WHOLE,
    ),
    Fault(
        "drops-cache-control",
        "DOC-4",
        "Members named cache_control are left out.",
        _drops(lambda name, _: name == "cache_control"),
        _WHOLE,
    ),
    Fault(
        "empty-object-as-array",
        "DOC-3",
        "An empty object is written as [].",
        _swaps({"{}": "[]"}),
        {"Any": _APART, "PHP": _APART_IN_PHP},
        origin="PHP's json_decode",
    ),
    Fault(
        "counted-object-as-array",
        "DOC-3",
        "An object whose names are 0, 1 and so on is written as an array.",
        wrap("document", _lists),
        {"Any": _APART, "PHP": _APART_IN_PHP},
        origin="PHP's json_decode",
    ),
    Fault(
        "empty-array-as-object",
        "DOC-3",
        "An empty array is written as {}.",
        _swaps({"[]": "{}"}),
        {"Any": _APART, "Lua": "Mark arrays with a metatable as you decode them."},
    ),
    Fault(
        "empty-array-as-null",
        "DOC-3",
        "An empty array is written as null.",
        _swaps({"[]": "null"}),
        {
            "Any": "Write an empty array as `[]`.",
            "Go": "Copy into a slice from `make`; a nil slice is written as null.",
        },
    ),
    Fault(
        "booleans-as-numbers",
        "DOC-3",
        "The values true and false are written as 1 and 0.",
        _swaps({"true": "1", "false": "0"}),
        {"Any": "Write `true` and `false`.", "Python": "Test for `bool` before `int`."},
    ),
    Fault(
        "sorts-arrays",
        "ARR-1",
        "Arrays of strings or of numbers are sorted.",
        wrap("elements", _sorted),
        {"Any": "Sort the members of objects only."},
        origin="https://github.com/mirkokiefer/canonical-json/pull/6",
    ),
    Fault(
        "drops-repeated-elements",
        "ARR-1",
        "Repeated elements of an array are dropped.",
        wrap("elements", _distinct),
        {"Any": "Keep every element, even where an API means a set."},
    ),
    Fault(
        "drops-null-elements",
        "DOC-3",
        "Nulls are dropped from arrays.",
        wrap("elements", lambda _, items: [item for item in items if item is not None]),
        {"Any": "Keep every element."},
    ),
    Fault(
        "refuses-top-level-scalars",
        "DOC-1",
        "A text that is not an object or an array is refused.",
        wrap("document", lambda _, value: value if isinstance(value, list | tuple) else refuse()),
        {"Any": "Canonicalize the value inside an array of one, and strip the brackets."},
        origin="java-json-canonicalization 1.1",
    ),
    Fault(
        "refuses-top-level-null",
        "DOC-1",
        "The text null is refused, though other scalars are accepted.",
        wrap("document", lambda _, value: refuse() if value is None else value),
        {
            "Any": "Write `null` for it; it is a value like any other.",
            "Java": "Write `null` before the traversal starts; an `ArrayDeque` cannot hold it.",
        },
        origin="titanium-jcs 3.0.0-M4",
    ),
    Fault(
        "refuses-names-starting-with-nul",
        "KEY-4",
        "A name that starts with U+0000 is refused.",
        _drops(lambda name, _: name.startswith("\0") and refuse()),
        {
            "Any": "Hold an object's members in a map that takes any string as a name.",
            "PHP": _APART_IN_PHP,
        },
        origin="PHP's json_decode",
    ),
    Fault(
        "refuses-depth-past-64",
        "RULE-4",
        "Nesting past 64 containers is refused.",
        replace("too_deep", lambda depth: depth > 64),
        {
            "Any": "Raise the limit to 100 or more.",
            "C#": "Set `MaxDepth` to 100 or more, both for reading and for writing.",
        },
        origin="System.Text.Json",
    ),
]
