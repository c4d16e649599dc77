"""The bodies, or outlines, of the calls that differ, fetched once the pairs are known.

A file is read a second time. A pipe cannot be, so its bodies are held in memory, up to a limit.
Nothing of a body is written to disk.
"""

import zlib
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from samebytes.drift.options import Options
from samebytes.drift.request import digest, text_of
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.system.problem import Problem
from samebytes.system.reading import label

_PIPE_BYTES = 128 * 2**20  # compressed
_READ_AHEAD_BYTES = 32 * 2**20


class Wanted(NamedTuple):
    number: int
    size: int
    text_digest: str | None


class Bodies:
    """Those of one log."""

    def __init__(self, path: str, options: Options) -> None:
        self._options = options
        self._path = path
        is_stream = path == "-" or path.startswith("/dev/")
        self._is_pipe = is_stream or Path(path).is_fifo()
        self._from_pipe: dict[int, bytes] = {}
        self._room = _PIPE_BYTES

    def note(self, call: Call) -> None:
        """To be told each call that has a body, as the log is first read."""
        if self._is_pipe and self._room > 0:
            self._from_pipe[call.number] = packed = zlib.compress(text_of(call), 1)
            self._room -= len(packed)

    def fetch(self, wanted: list[Wanted]) -> Iterator[bytes | None]:
        """In the order asked. None for one that came through a pipe after the limit."""
        if not self._is_pipe:
            return self._read_again(wanted)
        held = (self._from_pipe.get(each.number) for each in wanted)
        return (packed and zlib.decompress(packed) for packed in held)

    def _read_again(self, wanted: list[Wanted]) -> Iterator[bytes]:
        """Goes round the file until all are found, and holds what it passes if needed soon."""
        offsets = accumulate((each.size for each in wanted), initial=0)
        offset_of = dict(zip((each.number for each in wanted), offsets, strict=False))
        held: dict[int, bytes] = {}
        calls: Iterator[Call] = iter(())
        for number, _, text_digest in wanted:
            soon = range(offset_of[number], offset_of[number] + _READ_AHEAD_BYTES)
            restarted = False
            while number not in held:
                if call := next(calls, None):
                    if offset_of.get(call.number, -1) in soon:
                        held[call.number] = text_of(self._options.prepared(call))
                elif restarted:
                    break
                else:
                    calls, restarted = Reader(lambda _: None).calls([self._path]), True
            text = held.pop(number, b"")
            if digest(text) != text_digest:
                raise Problem(f"{label(self._path)} changed while it was read; try a copy of it")
            yield text
