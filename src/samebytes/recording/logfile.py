"""Appending records to a file that other threads and processes append to as well.

The locks are the system's own. filelock would add audit and fork hooks to the service that we run
in, and on Windows its locks keep readers out.
"""

import json
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
_LOCK_TIMEOUT_SECONDS = 1


class LogFile:
    """It is opened for each record, so it survives a fork, and the log may be rotated."""

    def __init__(self, path: str | os.PathLike[str], private: bool) -> None:
        self._path = Path(path).absolute()
        self._private = private

    def __call__(self, record: dict[str, Any]) -> None:
        line = json.dumps(record, separators=(",", ":"), allow_nan=False).encode() + b"\n"
        with self._opened() as descriptor, _locked(descriptor):
            if self._ends_within_a_line(descriptor):
                line = b"\n" + line
            # One write, never finished by a second: another program's line could come between.
            if os.write(descriptor, line) < len(line):
                raise OSError(f"only part of a record fitted in {self._path}; the disk may be full")

    def prepare(self) -> int:
        """Fail now if the file cannot be written. Gives its size."""
        with self._opened() as descriptor:
            return os.fstat(descriptor).st_size

    @contextmanager
    def _opened(self) -> Iterator[int]:
        descriptor = os.open(self._path, _APPEND, 0o600 if self._private else 0o666)
        try:
            mode = os.fstat(descriptor).st_mode
            # On Windows a file takes the access list of its folder.
            if self._private and stat.S_ISREG(mode) and mode & 0o077 and sys.platform != "win32":
                os.fchmod(descriptor, 0o600)
            yield descriptor
        finally:
            os.close(descriptor)

    def _ends_within_a_line(self, descriptor: int) -> bool:
        """Any writer's crash or full disk leaves half a line, which must not spoil this record."""
        status = os.fstat(descriptor)
        if stat.S_ISREG(status.st_mode) and status.st_size:
            with suppress(OSError), self._path.open("rb", buffering=0) as file:
                file.seek(status.st_size - 1)
                return file.read(1) not in (b"\n", b"")
        return False


@contextmanager
def _locked(descriptor: int) -> Iterator[None]:
    """Nobody may write between our look at the last byte and our write.

    A lock that cannot be had, as when its holder is stopped, is no reason to lose a record.
    """
    deadline, is_locked = time.monotonic() + _LOCK_TIMEOUT_SECONDS, False
    with suppress(OSError):
        while not is_locked and time.monotonic() < deadline:
            try:
                _lock(descriptor, True)
                is_locked = True
            except (BlockingIOError, PermissionError):
                time.sleep(0.001)
    try:
        yield
    finally:
        if is_locked:  # closing would not free it, if another thread has forked meanwhile
            _lock(descriptor, False)


if sys.platform == "win32":
    import msvcrt

    _LOCKED_BYTE = 2**40  # far past the end, since a lock on Windows keeps readers out too

    def _lock(descriptor: int, on: bool) -> None:
        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if on else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int, on: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if on else fcntl.LOCK_UN)
