"""The file to which `record` adds the records of one run."""

import hashlib
import json
import os
import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from samebytes.recording.logfile import LogFile
from samebytes.system.printable import count
from samebytes.system.problem import Problem
from samebytes.system.reading import label
from samebytes.system.writing import same_file

_STANDARD_STREAMS = range(3)
_MAX_LINE_BYTES = 128 * 2**20


class RunLog:
    """Refuses a file that records would spoil, or that cannot be written."""

    def __init__(self, path: Path, command: Sequence[str], private: bool) -> None:
        if any(same_file(path, stream) for stream in _STANDARD_STREAMS):
            raise Problem(
                f"{label(path)} is also the program's input or output; "
                "name another file with --output"
            )
        if path.is_file() and not _is_json_lines(path):
            raise Problem(
                f"{label(path)} is not plain JSON Lines, so records cannot be added to it; "
                "name another file with --output"
            )
        self._path, self._file = path, LogFile(path, private)
        # By its first half, `drift` knows a later run of the same command.
        digest = hashlib.sha256(b"\0".join(map(os.fsencode, command))).hexdigest()
        self._run = f"{digest[:8]}-{secrets.token_hex(4)}"
        self.was_empty = self._file.prepare() == 0
        self.written = 0
        self.refusals: Counter[str] = Counter()

    def add(self, record: dict[str, Any]) -> None:
        self._file(record | {"run": self._run})
        self.written += 1
        if code := record.get("refused"):
            self.refusals[code] += 1

    def expect_all_kept(self) -> None:
        """The program itself may have deleted the file, as when it clears its build folder."""
        if self._path.exists() and not self._path.is_file():  # a pipe or a device
            return
        kept, mark = 0, self._run.encode()
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            kept = sum(mark in line for line in file)
        if kept < self.written:
            raise Problem(
                f"{self.written - kept:,} of {count(self.written, 'record')} were lost, since "
                f"{label(self._path)} was deleted or overwritten during the run"
            )


def _is_json_lines(path: Path) -> bool:
    """A single line that is no record is taken for a JSON file, such as a HAR."""
    with path.open("rb") as file:
        all_lines = iter(lambda: file.readline(_MAX_LINE_BYTES), b"")
        lines = list(islice((line for line in all_lines if line.strip(b"\xef\xbb\xbf \t\r\n")), 2))
    if not lines or lines[0].startswith(b'{"request_fp"'):  # perhaps cut short by a full disk
        return True
    try:
        first = json.loads(lines[0].decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return False
    return isinstance(first, dict) and ("request_fp" in first or len(lines) > 1)
