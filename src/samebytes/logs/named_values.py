"""The fingerprints that a service logs under a name, in JSON or in any other text."""

import re
from functools import partial
from typing import Any, NamedTuple

from samebytes.logs.finder import Found, find
from samebytes.logs.hashes import DIGEST
from samebytes.logs.opening import lines, open_log
from samebytes.system.problem import Problem
from samebytes.system.reading import Named, label
from samebytes.values.exact_json import decode_if_object

NO_DIGEST = "no digest"  # stands for the text, which may be a prompt

# A line of text has none of these. Not NUL, which a log that was rotated in place may start with.
_BINARY = re.compile(rb"[\x01-\x06\x0e-\x1a]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_NULLS = ("null", "None", "nil", "<nil>")
_STRING = r""""(?:[^"\\]|\\.)*+"?|(?<!\w)'(?:[^'\\]|\\.)*+'?"""
# After a name: `=v`, `": "v"`, `] => v`, ` is v` or ` v`.
_SIGN_AND_VALUE = (
    r"""(?:(?P<sign>\]?\s*=>|\s*[:=])\s*|\s+(?:is\s+)?)"""
    r"""(?:(?P<quote>["'])(?P<quoted>[^"'\\]{0,200})["']?|(?P<bare>[^\s,;"'\\)\]}]{1,200}))"""
)
_CASE_IN_PROSE = r"\b[A-Za-z][a-z]* case:"  # as in "Use case: refunds"


class Logged(NamedTuple):
    value: str | None  # None for a null
    case: str | None
    outline: Any = None


def values_in_file(path: Named, name: str) -> list[Logged]:
    values: list[Logged] = []
    is_binary = False
    with open_log(path) as log:
        for number, line in lines(log):
            if line is None:
                raise Problem(f"{label(path)}:{number}: the line is too long to read")
            values += values_in_line(line, name)
            is_binary = not values and (is_binary or bool(_BINARY.search(line)))
    if is_binary:
        raise Problem(f"{label(path)} is not text; --log takes a service's log, plain or gzipped")
    return values


def values_in_line(line: bytes, name: str) -> list[Logged]:
    """A member of JSON comes first, since a prompt beside it may use the name too."""
    if name.encode(errors="surrogateescape") not in line:
        return []
    whole = Found(_COLOUR.sub("", line.decode(errors="replace")), line=1)
    return (
        list(find(whole, partial(_as_member, name)))
        or list(find(whole, partial(_in_a_json_string, name)))
        or _in_text(name, whole.value)
    )


def _as_member(name: str, found: Found) -> list[Logged] | None:
    members = found.value if isinstance(found.value, dict) else {}
    key = next((key for key in members if key == name or key.endswith(f".{name}")), None)
    if key is None:
        return None
    prefix, value = key.removesuffix(name), members[key]
    if isinstance(value, str | int):
        value = _digest(str(value))
    elif value is not None:
        value = NO_DIGEST
    case = _label(members.get(f"{prefix}case")) or _case_around(found)
    return [Logged(value, case, decode_if_object(members.get(f"{prefix}outline")))]


def _in_a_json_string(name: str, found: Found) -> list[Logged] | None:
    if found.outer is None or not isinstance(found.value, str):
        return None
    values = _in_text(name, found.value)
    return [each._replace(case=each.case or _case_around(found.outer)) for each in values]


def _case_around(found: Found) -> str | None:
    for outer in found.outwards():
        if isinstance(outer.value, dict) and (case := _label(outer.value.get("case"))):
            return case
        if isinstance(outer.value, str) and (cases := _cases(outer.value.partition("{")[0])):
            return cases[0]
    return None


def _in_text(name: str, text: str) -> list[Logged]:
    """Prose and source code use the name too, so a bare word counts only if it is telling."""
    values: list[str | None] = []
    for pair in _pairs(name, text):
        value = pair["quoted"] if pair["quote"] else pair["bare"].rstrip(".")
        is_telling = pair["quote"] or value.startswith(("undefined", "[object", "sha256:"))
        if DIGEST.fullmatch(value) or (pair["sign"] and is_telling):
            values.append(_digest(value))
        elif pair["sign"] and value in _NULLS:
            values.append(None)
    if not values:
        strings = (string[1:] for string in re.findall(_STRING, text) if name in string)
        unescaped = (re.sub(r"\\[nt]", " ", string).replace("\\", "") for string in strings)
        return [each for string in unescaped for each in _in_text(name, string.replace('"', " "))]
    cases = _cases(text)
    labels = cases if len(cases) == len(values) else [None] * len(values)
    return list(map(Logged, values, labels))


def _cases(text: str) -> list[str | None]:
    pairs = (pair for pair in _pairs("case", text) if pair["sign"])
    return [None if pair["bare"] in _NULLS else pair["quoted"] or pair["bare"] for pair in pairs]


def _pairs(name: str, text: str) -> list[re.Match[str]]:
    """Each place where a value follows the name, outside any quoted string."""
    name = re.escape(name)
    key = rf"""(?P<key>["'](?:[\w.]*\.)?{name}["']|(?<!\w){name}(?!\w))"""
    found = re.finditer(f"{key}{_SIGN_AND_VALUE}|{_STRING}|{_CASE_IN_PROSE}", text)
    return [each for each in found if each["key"]]


def _digest(text: str) -> str | None:
    return text if DIGEST.fullmatch(text) else NO_DIGEST if text else None


def _label(value: Any) -> str | None:
    return str(value) if isinstance(value, str | int) else None
