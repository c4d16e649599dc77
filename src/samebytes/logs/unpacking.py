"""From a log's bytes to the pieces of text that hold its JSON: each line, or the whole file."""

import codecs
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain

from samebytes.reference.parse import MAX_TEXT_BYTES
from samebytes.system.problem import Problem
from samebytes.system.reading import refuse_if_not_text

CHUNK_BYTES = 128 * 2**10
MAX_SWELLING = 256
GZIP_START = b"\x1f\x8b"
_HEAD_BYTES = 2**20
_BLANK_LINES = re.compile(rb"\s*\n")
# An object on a line of its own, and below it what could not follow it in one JSON text.
_JSON_LINES = re.compile(rb"^\{[^\n]*\}[ \t\r]*\n\s*[^\s,\]}]", re.MULTILINE)


class Unpacked:
    """A file's bytes, gunzipped if need be. They end early if it is damaged; `damage` says how."""

    def __init__(self, chunks: Iterator[bytes], name: str) -> None:
        self.damage: str | None = None
        self._name = name
        first = next(chunks, b"")
        chunks = chain([first], chunks)
        self._rest = self._gunzipped(chunks) if first.startswith(GZIP_START) else chunks
        head = bytearray()
        while len(head) < _HEAD_BYTES and (chunk := next(self._rest, None)) is not None:
            head += chunk
        self._head = bytes(head).removeprefix(codecs.BOM_UTF8)
        refuse_if_not_text(self._head, name)

    def starts_like(self, pattern: re.Pattern[bytes]) -> bool:
        return pattern.match(self._head) is not None

    def chunks(self) -> Iterator[bytes]:
        return chain([self._head], self._rest)

    def whole(self) -> bytearray:
        text = bytearray(self._head)
        for chunk in self._rest:
            text += chunk
            if len(text) > MAX_TEXT_BYTES:
                raise Problem(
                    f"{self._name}: too-large: one JSON text may hold at most "
                    f"{MAX_TEXT_BYTES // 2**20} MiB; write a longer log as JSON Lines"
                )
        return text

    def pieces(self) -> Iterator[tuple[int, bytearray | None]]:
        """Each with the number of its first line. None stands for a line that is too long."""
        start = self._head[:_HEAD_BYTES].strip()
        if start.startswith((b"{", b"[")) and b"\n" in start and not _JSON_LINES.search(start):
            yield 1, self.whole()
        else:
            yield from self.lines()

    def lines(self) -> Iterator[tuple[int, bytearray | None]]:
        """Those that are not blank, whatever the file holds."""
        return _lines(self.chunks())

    def _gunzipped(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Not the gzip module: unpacking ahead of the reader refuses a swelling file at once."""
        member = zlib.decompressobj(wbits=31)
        for packed in chunks:
            room = CHUNK_BYTES * MAX_SWELLING
            while packed := packed.lstrip(b"\0") if member.eof else packed:
                if member.eof:
                    member = zlib.decompressobj(wbits=31)
                try:
                    data = member.decompress(packed, room + 1)
                except zlib.error:
                    self.damage = f"{self._name} is a damaged gzip file; try gzip -t on it"
                    return
                if (room := room - len(data)) < 0:
                    self.damage = (
                        f"{self._name} swells to over {MAX_SWELLING} times its gzipped size; "
                        "if you trust it, unpack it first"
                    )
                    return
                yield data
                packed = member.unused_data
        if not member.eof:
            self.damage = f"{self._name} is a gzip file that was cut short"


def _lines(chunks: Iterable[bytes]) -> Iterator[tuple[int, bytearray | None]]:
    number = 1
    line: bytearray | None = bytearray()
    for chunk in chain(chunks, [b"\n"]):
        start = 0
        while start < len(chunk):
            end = chunk.find(b"\n", start)
            if line is not None:
                line += memoryview(chunk)[start : end if end >= 0 else None]
                if len(line) > MAX_TEXT_BYTES:
                    line = None
            if end < 0:
                break
            if line is None or (line and not line.isspace()):
                yield number, line
            line = bytearray()
            blank = _BLANK_LINES.match(chunk, end)
            start = blank.end() if blank else end + 1
            number += chunk.count(b"\n", end, start)
