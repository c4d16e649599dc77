"""Reading the files that users name, with errors that say what to do."""

import codecs
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from samebytes.reference.canonical import checked
from samebytes.reference.errors import InputError
from samebytes.reference.parse import MAX_TEXT_BYTES, TOO_LARGE, parse
from samebytes.system.printable import visible_bytes
from samebytes.system.problem import Problem

Named = str | Path
_STARTS_JSON = re.compile(r'[{["\d-]|true|false|null')
# What the parser may have stopped at. Its own words for these are only "Expecting value".
_MISTAKES = {
    r"```": "a Markdown fence is not JSON",
    r"//|/\*|#": "JSON has no comments",
    r"'": "JSON strings take double quotes",
    r"True|False|None": "this looks like Python's repr, not JSON",
    r"(?<=\r)\S": "a carriage return alone does not end a line",
}
_PACKED = {
    b"\x1f\x8b": "gzipped",
    b"PK\x03\x04": "a zip archive",
    b"\xfd7zXZ\0": "packed with xz",
    b"BZh": "packed with bzip2",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
}
_Result = TypeVar("_Result")


def label(path: Named) -> str:
    """The name to show for a path."""
    return "standard input" if path == "-" else visible_bytes(os.fsencode(path))


@contextmanager
def opened(path: Named) -> Iterator[BinaryIO]:
    """The file, or standard input for `-`."""
    if path == "-":
        if sys.stdin is None:
            raise Problem("standard input is closed")
        yield sys.stdin.buffer
        return
    if Path(path).is_dir():
        raise Problem(f"{label(path)} is a folder; name a file")
    try:
        file = Path(path).open("rb")  # noqa: SIM115 - the caller's own errors must pass through
    except OSError as error:
        raise Problem(f"cannot read {label(path)}: {error.strerror}") from None
    with file:
        yield file


def refuse_if_not_text(start: bytes, name: str) -> None:
    for mark, packed in _PACKED.items():
        if start.startswith(mark):
            raise Problem(f"{name} is {packed}; unpack it first")
    if not (encoding := json.detect_encoding(start)).startswith("utf-8"):
        advice = "save it as UTF-8 (in PowerShell: Out-File -Encoding utf8)"
        raise Problem(f"{name} looks like {encoding[:6].upper()}; {advice}")


def read_bytes(path: Named) -> bytes:
    """The whole file, up to the limit on one JSON text."""
    with opened(path) as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise Problem(f"{label(path)}: too-large: {TOO_LARGE}")
    refuse_if_not_text(data, label(path))
    return data


def read_text(path: Named) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Problem(f"{label(path)} is not UTF-8 at byte {error.start}") from None


def json_lines(path: Named) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number."""
    empty = True
    with opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_TEXT_BYTES + 1), b""), 1):
            if number == 1:
                refuse_if_not_text(line, label(path))
            if len(line) > MAX_TEXT_BYTES:
                raise Problem(f"{label(path)}:{number}: too-large: {TOO_LARGE}")
            if content := line.removeprefix(codecs.BOM_UTF8).strip():
                # Some of its lines would pass for texts of their own.
                if empty and content in (b"{", b"["):
                    raise Problem(f"{label(path)} is indented JSON; expected one JSON text a line")
                empty = False
                yield number, line.rstrip(b"\r\n")
    if empty:
        raise Problem(f"{label(path)} is empty; expected one JSON text a line")


def apply_to_file(operation: Callable[[bytes], _Result], path: Named, advice: str = "") -> _Result:
    """An operation on a file of one JSON text. `advice` is for one that holds JSON Lines."""
    text = read_bytes(path)
    try:
        return operation(text)
    except InputError as error:
        raise explained(error, label(path), advice) from None


def read_json(path: Named) -> Any:
    """One JSON text, held to the spec's refusals so that nothing in it is silently dropped."""
    return apply_to_file(_parse_soundly, path)


def _parse_soundly(text: bytes) -> Any:
    value = parse(text)
    checked(value)
    return value


def explained(error: InputError, name: str, lines_advice: str = "") -> Problem:
    """A refusal of a whole file, in terms of the usual mistakes."""
    cause = error.__cause__
    if isinstance(cause, json.JSONDecodeError):
        if not cause.doc.strip():
            return Problem(f"{name} is empty; expected one JSON text")
        if (
            cause.msg == "Extra data"
            and cause.colno == 1
            and _STARTS_JSON.match(cause.doc, cause.pos)
        ):
            return Problem(f"{name} holds more than one JSON text, like JSON Lines{lines_advice}")
    return Problem(f"{name}: {with_cause(error)}")


def with_cause(error: InputError) -> str:
    """The refusal, and the mistake behind it if it is a usual one."""
    cause = error.__cause__
    if isinstance(cause, json.JSONDecodeError):
        for pattern, mistake in _MISTAKES.items():
            if re.compile(pattern).match(cause.doc, cause.pos):
                return f"{error} ({mistake})"
        if cause.doc[cause.pos :][:1] in ("]", "}") and cause.doc[: cause.pos].rstrip()[-1:] == ",":
            return f"{error} (JSON has no trailing commas)"
    return str(error)
