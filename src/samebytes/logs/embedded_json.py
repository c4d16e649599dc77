"""The JSON in a text that may hold other things too, such as a logger's prefix."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from samebytes.reference.parse import MAX_DEPTH
from samebytes.values.exact_json import DECODER

# Placing an error takes a pass over the text, so one text gets only so many.
MAX_ERRORS = 100
# An object, or a quoted string that holds one. An array's brackets and commas are passed over.
_JSON_START = re.compile(r'\{\s*"|"(?=[^"{\n]*+\{\s*\\")')
_ARRAY_START = re.compile(r"\s*\[\s*\{")
_PUNCTUATION = "[], \t\r\n"


class NotJson(NamedTuple):
    text: str
    error: str | None = None  # if it starts as JSON does


class Part(NamedTuple):
    value: Any  # a JSON value, or NotJson
    source: str
    lines_before: int
    starts_line: bool  # nothing but other JSON stands before it on its line


def parts_of(text: str, first_line: int = 1) -> Iterator[Part]:
    """The JSON texts, and what stands between them. A broken one does not cost the others."""
    end = lines = errors = 0
    starts_line = True
    while end < len(text):
        found = _JSON_START.search(text, end)
        start = found.start() if found else len(text)
        between = text[end:start]
        if between.strip(_PUNCTUATION):
            yield Part(NotJson(between), "", lines, starts_line)
        if not found:
            break
        _, line_end, prefix = between.rpartition("\n")
        starts_line = (starts_line or bool(line_end)) and not prefix.strip(_PUNCTUATION)
        lines += between.count("\n")
        try:
            value, end = DECODER.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            errors += 1
            end = _next_at_same_indent(text, start) if errors < MAX_ERRORS else len(text)
            what = _describe(error, first_line + lines, first_line)
            if end == len(text) and "\n" in text[start:].rstrip():
                what += ", past which nothing could be read"
            value = NotJson(text[start:end], what)
        yield Part(value, text[start:end], lines, starts_line)
        lines += text.count("\n", start, end)
    if not errors and _ARRAY_START.match(text) and text.rstrip().endswith(("}", ",")):
        yield Part(NotJson("", "an array that is never closed"), "", lines, True)


def _next_at_same_indent(text: str, start: int) -> int:
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    found = text.find(f"\n{indent if indent.isspace() else ''}{{", start)
    return len(text) if found < 0 else found


def _describe(error: json.JSONDecodeError | RecursionError, line: int, first_line: int) -> str:
    if isinstance(error, RecursionError):
        return f"nesting past {MAX_DEPTH} containers"
    if error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip():
        return "JSON that is cut short"
    at_line = first_line + error.lineno - 1
    place = f"column {error.colno}" if at_line == line else f"line {at_line}, column {error.colno}"
    return f"text that is not JSON ({error.msg.removesuffix(' at')} at {place})"
