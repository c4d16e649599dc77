"""A log's bytes: gunzipped if need be, and read by the line or whole, within the limits."""

import codecs
import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from samebytes.reference.parse import MAX_TEXT_BYTES, TOO_LARGE
from samebytes.system.problem import Problem
from samebytes.system.reading import Named, label, opened, refuse_if_not_text

GZIP_START = b"\x1f\x8b"
MAX_SWELLING = 256
_ANY_SWELLING_BYTES = 32 * 2**20  # up to this size, a file may have packed however well
_HEAD_BYTES = 2**20

Log = io.BufferedReader


@contextmanager
def open_log(path: Named, on_read: Callable[[int], None] = lambda _: None) -> Iterator[Log]:
    """A damaged gzip file ends early, and is a Problem once what it has was read."""
    with opened(path) as file:
        log: Log = Log(_Counted(file, on_read), _HEAD_BYTES)
        gunzipped = _Gunzipped(log)
        if head(log).startswith(GZIP_START):
            # So large a buffer that a file which swells is refused before any of it is parsed.
            log = Log(gunzipped, _ANY_SWELLING_BYTES + 1)
        refuse_if_not_text(head(log), label(path))
        if head(log).startswith(codecs.BOM_UTF8):
            log.read(len(codecs.BOM_UTF8))
        try:
            yield log
        except Problem:
            if not gunzipped.damage:
                raise
        if gunzipped.damage:
            raise Problem(f"{label(path)} {gunzipped.damage}")


def head(log: Log) -> bytes:
    """Enough of an unread log to tell its form."""
    return log.peek()[:_HEAD_BYTES]


def whole(log: Log, name: str) -> bytes:
    data = log.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise Problem(f"{name}: too-large: {TOO_LARGE}; write a longer log as JSON Lines")
    return data


def lines(log: Log) -> Iterator[tuple[int, bytes | None]]:
    """Each line with its number. None stands for one that is too long."""
    for number, line in enumerate(iter(partial(log.readline, MAX_TEXT_BYTES + 1), b""), 1):
        is_too_long = len(line) > MAX_TEXT_BYTES
        while is_too_long and line and not line.endswith(b"\n"):
            line = log.readline(_HEAD_BYTES)
        yield number, None if is_too_long else line


class _Counted(io.RawIOBase):
    """A pipe cannot say how much of it was read."""

    def __init__(self, file: Any, on_read: Callable[[int], None]) -> None:
        self._file, self._on_read, self._position = file, on_read, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(buffer)
        self._position += size
        self._on_read(size)
        return size


class _Gunzipped(io.RawIOBase):
    def __init__(self, packed: Log) -> None:
        self.damage: str | None = None
        self._packed, self._file = packed, gzip.open(packed)  # noqa: SIM115

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = 0
        try:
            while not self.damage and (more := self._file.readinto1(buffer[size : size + 2**16])):
                size += more
        except EOFError:
            self.damage = "is a gzip file that was cut short"
        except (gzip.BadGzipFile, zlib.error):
            self.damage = "is a damaged gzip file; try gzip -t on it"
        if self._file.tell() > max(_ANY_SWELLING_BYTES, MAX_SWELLING * self._packed.tell()):
            self.damage = f"swells over {MAX_SWELLING} times; if you trust it, unpack it first"
            return 0
        return size
