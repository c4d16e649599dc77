"""What a command writes to its log during one run. The file may hold the lines of earlier runs.

A file that was added to starts as it did. So does one that a repeatable run wrote afresh, and
neither its size nor its times tell the two apart. So while the command runs, the last earlier line
ends in an extra space: adding to the file keeps that space, and writing it afresh does not.
"""

import gzip
import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from samebytes.logs.named_values import Logged, values_in_file
from samebytes.logs.opening import GZIP_START, open_log
from samebytes.system.problem import Problem
from samebytes.system.reading import label

_ROTATION_SUFFIX = r"(?:[._-](?:\d[\dTZ._-]*|old|bak))?"


class _Earlier(NamedTuple):
    """A file as it was before the run."""

    identity: tuple[int, int, int]
    size: int  # once unpacked
    digest: bytes
    values: int


class ServiceLog:
    def __init__(self, path: str, name: str) -> None:
        self._path, self._name = Path(path), name
        self.values: list[Logged] = []

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Run the command inside this. Afterwards `values` holds what it logged."""
        backups = [self._note(path) for path in self._backups()]
        if not (self._path.is_file() and values_in_file(self._path, self._name)):
            yield
            self._collect([], backups)
            return
        mark = _add_mark(self._path)
        current = self._note(self._path)
        try:
            yield
            self._collect([current], backups)
        finally:
            for path in filter(Path.is_file, [self._path, *self._backups()]):
                if mark and _starts_as(path, current):
                    _remove_mark(path, mark)

    def _collect(self, current: list[_Earlier], backups: list[_Earlier]) -> None:
        """Rotation may have moved the first lines of this run to other files."""
        now = {_identity(path): path for path in self._backups()}
        untouched = {old.identity for old in backups} & now.keys()
        moved = [old for old in backups if old.identity not in untouched]
        written = [path for identity, path in now.items() if identity not in untouched]
        if not written and not self._path.exists():
            raise Problem(f"the command did not write {label(self._path)}")
        for path in written:
            self.values += self._values_after(path, current + moved)
        if self._path.exists():
            self.values += self._values_after(self._path, current)

    def _values_after(self, path: Path, earlier: list[_Earlier]) -> list[Logged]:
        skipped = max((old.values for old in earlier if _starts_as(path, old)), default=0)
        return values_in_file(path, self._name)[skipped:]

    def _backups(self) -> list[Path]:
        """Files such as app.log.1, app.log.2.gz and app-2026-01-02.log, the oldest first."""
        stem, suffix = re.escape(self._path.stem), re.escape(self._path.suffix)
        name = re.compile(rf"{stem}{_ROTATION_SUFFIX}{suffix}{_ROTATION_SUFFIX}(?:\.gz)?")
        found = (path for path in self._path.parent.glob("*") if name.fullmatch(path.name))
        others = [p for p in found if p.is_file() and p.resolve() != self._path.resolve()]
        return sorted(others, key=lambda path: path.stat().st_mtime_ns)

    def _note(self, path: Path) -> _Earlier:
        values = len(values_in_file(path, self._name))
        return _Earlier(_identity(path), *_size_and_digest(path), values)


def _identity(path: Path) -> tuple[int, int, int]:
    """The same after a rename, and not after a write."""
    found = path.stat()
    return found.st_ino, found.st_size, found.st_mtime_ns


def _starts_as(path: Path, old: _Earlier) -> bool:
    return _size_and_digest(path, old.size) == (old.size, old.digest)


def _size_and_digest(path: Path, limit: int = 2**63) -> tuple[int, bytes]:
    digest, size = hashlib.sha256(), 0
    with open_log(path) as file:
        while chunk := file.read(min(limit - size, 2**20)):
            digest.update(chunk)
            size += len(chunk)
    return size, digest.digest()


def _is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == GZIP_START


class _Mark(NamedTuple):
    offset: int
    data: bytes


def _add_mark(path: Path) -> _Mark | None:
    """None for a file that we may not write. If that starts as it did, it counts as added to."""
    with suppress(OSError), path.open("r+b") as file:
        file.seek(max(path.stat().st_size - 2, 0))
        end = file.read()
        if _is_gzipped(path):
            data, line_end = gzip.compress(b"\n"), b""
        else:
            data, line_end = b" ", end[len(end.rstrip(b"\r\n")) :]
        offset = file.seek(-len(line_end), 1)
        file.write(data + line_end)
        return _Mark(offset, data)
    return None


def _remove_mark(path: Path, mark: _Mark) -> None:
    with suppress(OSError), path.open("r+b") as file:
        file.seek(mark.offset)
        if file.read(len(mark.data)) == mark.data:
            rest = file.read()
            file.seek(mark.offset)
            file.write(rest)
            file.truncate()
