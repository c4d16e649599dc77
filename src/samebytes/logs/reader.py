"""The one reader of logs, in all their forms (docs/reference/logs.md)."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from samebytes.logs import cassettes
from samebytes.logs.call import Call, NotACall
from samebytes.logs.forms import EXPECTED, calls_in
from samebytes.logs.json_texts import Unreadable, texts_in
from samebytes.logs.unpacking import CHUNK_BYTES, Unpacked
from samebytes.system.problem import Problem
from samebytes.system.reading import Named, label, opened

MAX_BAD_LINES_AT_START = 1000


def where(place: dict[str, Any]) -> str:
    entry = f", entry {place['entry']}" if place.get("entry") else ""
    return f"{place['file']}:{place['line']}{entry}"


class Reader:
    """Reads on past what is bad. Each complaint goes to `tell`, and `complaints` counts them."""

    def __init__(
        self, tell: Callable[[str], None], advance: Callable[[float], None] = lambda _: None
    ) -> None:
        self.complaints = 0
        self._tell = tell
        self._advance = advance
        self._bytes_read = 0

    def complain(self, message: str) -> None:
        self.complaints += 1
        self._tell(message)

    def reject(self, call: Call, reason: str) -> None:
        self.complain(f"{where(call.place())}: {reason}")

    def reject_body(self, call: Call, code: str) -> None:
        advice = "; if it was cut for the log, set body_altered" if code == "invalid-json" else ""
        self.reject(call, f"the body cannot be read ({code}){advice}")

    def calls(self, paths: Iterable[Named]) -> Iterator[Call]:
        """Numbered from 1, through all the files."""
        number = 0
        for path in paths:
            try:
                with opened(path) as file:
                    for call in self.calls_of(self.unpacked(file, path), label(path)):
                        call.number = number = number + 1
                        yield call
            except Problem as problem:
                self.complain(str(problem))

    def unpacked(self, file: BinaryIO, path: Named) -> Unpacked:
        return Unpacked(self._chunks(file), label(path))

    def _chunks(self, file: BinaryIO) -> Iterator[bytes]:
        while chunk := file.read(CHUNK_BYTES):
            self._bytes_read += len(chunk)
            self._advance(self._bytes_read)
            yield chunk

    def calls_of(self, unpacked: Unpacked, name: str) -> Iterator[Call]:
        # Until a call turns up this may be no log at all, which deserves one message, not many.
        held: list[tuple[dict[str, Any], NotACall]] = []
        is_log, bad_lines = False, 0
        for line, entry in _entries(unpacked):
            if isinstance(entry, NotACall):
                bad_lines += 1
                held.append(({"file": name, "line": line, "entry": entry.entry}, entry))
            is_log = is_log or isinstance(entry, Call)
            if is_log:
                for place, what in held:
                    advice = f"; {what.advice}" if what.advice else ""
                    self.complain(f"{where(place)}: skipped {what}{advice}")
                held.clear()
            elif len(held) >= MAX_BAD_LINES_AT_START:
                break
            if isinstance(entry, Call):
                entry.file, entry.line, entry.bad_lines_before = name, line, bad_lines
                yield entry
        if unpacked.damage:
            raise Problem(unpacked.damage)
        if held:
            place, what = next((each for each in held if each[1].advice), held[0])
            found = f"line {place['line']} holds {what}"
            if what.advice:
                raise Problem(f"{name}: {found}; {what.advice}")
            raise Problem(f"{name} is not a log: {found}; expected {EXPECTED}")
        if not is_log:
            raise Problem(f"{name} is empty, or lists no calls; expected {EXPECTED}")


def _entries(unpacked: Unpacked) -> Iterator[tuple[int, Call | NotACall]]:
    is_yaml = unpacked.starts_like(cassettes.YAML_START)
    return _yaml_entries(unpacked) if is_yaml else _json_entries(unpacked)


def _yaml_entries(unpacked: Unpacked) -> Iterator[tuple[int, Call | NotACall]]:
    from samebytes.logs.yaml_entries import entries_of  # PyYAML is slow to import

    for number, found in enumerate(entries_of(unpacked.chunks(), cassettes.LISTS), 1):
        if isinstance(found, Unreadable):
            yield found.line, NotACall(found.what)
        elif (entry := cassettes.read_entry(found.value)) is not None:
            entry.entry = number
            yield found.line, entry


def _json_entries(unpacked: Unpacked) -> Iterator[tuple[int, Call | NotACall]]:
    for first_line, piece in unpacked.pieces():
        for found in texts_in(piece, first_line):
            if isinstance(found, Unreadable):
                yield found.line, NotACall(found.what)
            else:
                for entry in calls_in(found.value, found.source):
                    yield found.line, entry
