"""The file that a service logs to, which may hold the lines of earlier runs."""

import hashlib
import re
from pathlib import Path

from samebytes.files.problem import Problem
from samebytes.files.reading import label, opened
from samebytes.traffic.auditing.logged_values import Logged, ValueFinder
from samebytes.traffic.logs.reader import Reader

# A line of text has none of these. Not NUL, which a log that was rotated in place may start with.
_BINARY = re.compile(rb"[\x01-\x06\x0e-\x1a]")


def values_in_file(path: str, finder: ValueFinder, reader: Reader) -> list[Logged]:
    with opened(path) as file:
        unpacked = reader.unpacked(file, path)
        values: list[Logged] = []
        is_binary = False
        for number, line in unpacked.lines():
            if line is None:
                raise Problem(f"{label(path)}:{number}: the line is too long to read")
            values += finder.values_in(bytes(line))
            is_binary = not values and (is_binary or bool(_BINARY.search(line)))
    if unpacked.damage:
        raise Problem(unpacked.damage)
    if is_binary:
        raise Problem(f"{label(path)} is not text; --log takes a service's log, plain or gzipped")
    return values


class ServiceLog:
    """Made before the command runs. A line of an earlier run must not pass for one of this."""

    def __init__(self, path: str, finder: ValueFinder, reader: Reader) -> None:
        self._path, self._finder, self._reader = path, finder, reader
        self._before = Path(path).stat() if Path(path).is_file() else None
        self._start = self._digest_of_start()
        self._old = len(values_in_file(path, finder, reader)) if self._before else 0

    def new_values(self, calls: int) -> list[Logged]:
        if not Path(self._path).exists():
            raise Problem(f"the command did not write {label(self._path)}")
        values = values_in_file(self._path, self._finder, self._reader)
        before, after = self._before, Path(self._path).stat()
        if before is None or self._digest_of_start() != self._start:
            return values
        # It starts as it did: it was added to, or a run that repeats itself wrote it afresh.
        if after.st_size == before.st_size:
            return values if after.st_mtime_ns != before.st_mtime_ns else []
        return values if self._old < len(values) <= calls else values[self._old :]

    def _digest_of_start(self) -> bytes:
        digest, left = hashlib.sha256(), self._before.st_size if self._before else 0
        if left:
            with opened(self._path) as file:
                while chunk := file.read(min(left, 2**20)):
                    digest.update(chunk)
                    left -= len(chunk)
        return digest.digest()
