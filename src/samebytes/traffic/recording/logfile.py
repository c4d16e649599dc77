"""Appending records to a file that other threads and processes append to as well."""

import json
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)


class LogFile:
    """It is opened for each record, so it survives a fork, and the log may be rotated."""

    def __init__(self, path: str | os.PathLike[str], private: bool) -> None:
        self._path = Path(path).absolute()
        self._private = private
        self._may_be_torn = True

    def __call__(self, record: dict[str, Any]) -> None:
        line = json.dumps(record, separators=(",", ":"), allow_nan=False).encode() + b"\n"
        descriptor = os.open(self._path, _APPEND, 0o600 if self._private else 0o666)
        try:
            if self._private:
                _keep_to_owner(descriptor)
            with _turn_to_append(descriptor):
                self._write(descriptor, line)
        except OSError:
            self._may_be_torn = True
            raise
        finally:
            os.close(descriptor)

    def _write(self, descriptor: int, line: bytes) -> None:
        may_be_torn, self._may_be_torn = self._may_be_torn, False
        if may_be_torn and self._ends_within_a_line(descriptor):
            line = b"\n" + line
        # One write, never finished by a second: another process's line could come between.
        if os.write(descriptor, line) < len(line):
            raise OSError(f"only part of a record fitted in {self._path}; the disk may be full")

    def _ends_within_a_line(self, descriptor: int) -> bool:
        """A crash or a full disk leaves half a line, which must not spoil the next record."""
        size = os.fstat(descriptor).st_size
        if not size or not os.access(self._path, os.R_OK):
            return False
        with self._path.open("rb") as file:
            file.seek(size - 1)
            if file.read(1) == b"\n":
                return False
        time.sleep(0.01)  # if it grows meanwhile, that was only another writer at work
        return os.fstat(descriptor).st_size == size


if sys.platform == "win32":
    import msvcrt

    _LOCKED_BYTE = 2**40  # far past the end, since a lock on Windows keeps readers out too

    def _keep_to_owner(descriptor: int) -> None:
        """Windows has no mode bits: a file takes the access list of its folder."""

    @contextmanager
    def _turn_to_append(descriptor: int) -> Iterator[None]:
        """Windows appends by seeking and then writing, so writers must take turns."""

        def lock(mode: int) -> None:
            os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
            msvcrt.locking(descriptor, mode, 1)

        deadline = time.monotonic() + 1
        while True:
            try:
                lock(msvcrt.LK_NBLCK)
                break
            except PermissionError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.001)
        try:
            yield
        finally:
            lock(msvcrt.LK_UNLCK)

else:

    def _keep_to_owner(descriptor: int) -> None:
        mode = os.fstat(descriptor).st_mode
        if stat.S_ISREG(mode) and mode & 0o077:
            os.fchmod(descriptor, 0o600)

    def _turn_to_append(descriptor: int) -> AbstractContextManager[None]:
        """POSIX makes one write in append mode a single step."""
        return nullcontext()
