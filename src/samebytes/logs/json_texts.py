"""The JSON values in a piece of a log, one by one, so that a bad one does not cost the others."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from samebytes.reference.parse import MAX_DEPTH, MAX_TEXT_BYTES
from samebytes.values.exact_json import DECODER

# Placing an error takes a pass over the text, so one piece gets only so many.
MAX_ERRORS_A_PIECE = 100
_NOT_SPACE = re.compile(r"[^ \t\r\n]")


class Found(NamedTuple):
    line: int
    value: Any
    source: str


class Unreadable(NamedTuple):
    line: int
    what: str


def texts_in(piece: bytearray | None, line: int) -> Iterator[Found | Unreadable]:
    """Values may follow one another, as jq prints them. An array stands for its elements."""
    if piece is None:
        yield Unreadable(line, f"more than the {MAX_TEXT_BYTES // 2**20} MiB that a line may hold")
        return
    try:
        text = piece.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        yield Unreadable(line + piece.count(b"\n", 0, error.start), "bytes that are not UTF-8")
        return
    piece.clear()
    yield from _values(text, line)


def _values(text: str, first_line: int) -> Iterator[Found | Unreadable]:
    line, counted, errors = first_line, 0, 0
    in_array = False
    start = after_space(text, 0)
    while start < len(text):
        line, counted = line + text.count("\n", counted, start), start
        if text[start] == ("]" if in_array else "["):
            in_array = not in_array
            start = after_space(text, start + 1)
            continue
        try:
            value, end = DECODER.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            errors += 1
            resume = _next_at_same_indent(text, start) if errors < MAX_ERRORS_A_PIECE else None
            what = _describe(error, line, first_line)
            if resume is None:
                lost = in_array or "\n" in text[start:].rstrip()
                yield Unreadable(
                    line, f"{what}, past which nothing could be read" if lost else what
                )
                return
            yield Unreadable(line, what)
            start = resume
            continue
        yield Found(line, value, text[start:end])
        start = after_space(text, end)
        if in_array and text.startswith(",", start):
            start = after_space(text, start + 1)
    if in_array:
        yield Unreadable(line, "an array that is never closed")


def _next_at_same_indent(text: str, start: int) -> int | None:
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    found = text.find(f"\n{indent if indent.isspace() else ''}{{", start)
    return None if found < 0 else text.index("{", found)


def _describe(error: json.JSONDecodeError | RecursionError, line: int, first_line: int) -> str:
    if isinstance(error, RecursionError):
        return f"nesting past {MAX_DEPTH} containers"
    if error.msg.startswith("Unterminated") or after_space(error.doc, error.pos) == len(error.doc):
        return "JSON that is cut short"
    at_line = first_line + error.lineno - 1
    place = f"column {error.colno}" if at_line == line else f"line {at_line}, column {error.colno}"
    return f"text that is not JSON ({error.msg.removesuffix(' at')} at {place})"


def after_space(text: str, position: int) -> int:
    found = _NOT_SPACE.search(text, position)
    return found.start() if found else len(text)
