"""The file that `--replies` names: a reply a line, in the order of a conversation's turns."""

import json
from typing import Any, NamedTuple

from samebytes.reference.canonical import canonicalize_json
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem
from samebytes.system.reading import json_lines, label, with_cause

_SHAPES = ({"text"}, {"tool"}, {"tool", "arguments"})


class Line(NamedTuple):
    place: str
    text: str | None = None
    tool: str | None = None
    arguments: dict[str, Any] | None = None  # None for any that fit


Script = dict[str | None, list[Line]]  # by case


def read_script(path: str) -> Script:
    script: Script = {}
    for number, text in json_lines(path):
        place = f"{label(path)}:{number}"
        members = _members(text, place)
        script.setdefault(members.pop("case", None), []).append(Line(place, **members))
    return script


def _members(text: bytes, place: str) -> dict[str, Any]:
    try:
        canonicalize_json(text)  # refuses NaN and repeated names, which json.loads lets by
    except InputError as error:
        raise Problem(f"{place}: {with_cause(error)}") from None
    members = json.loads(text)
    if not isinstance(members, dict) or members.keys() - {"case"} not in _SHAPES:
        raise Problem(
            f'{place}: expected {{"text": "..."}} or {{"tool": "NAME", "arguments": {{...}}}}, '
            'each with an optional "case"'
        )
    for name, value in members.items():
        kind, wanted = (dict, "an object") if name == "arguments" else (str, "a string")
        if not isinstance(value, kind):
            raise Problem(f'{place}: "{name}" must be {wanted}')
    return members
