"""The one reader of logs, in all their forms (docs/reference/logs.md)."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from samebytes.logs.advice import EXPECTED
from samebytes.logs.call import BadCall, Call
from samebytes.logs.file_calls import FileCalls
from samebytes.logs.opening import open_log
from samebytes.system.printable import count
from samebytes.system.problem import Problem
from samebytes.system.reading import Named, label

MAX_BAD_LINES_AT_START = 1000
# In a folder: a name with one of these suffixes, or with none, as vcrpy gives by default.
_LOGS_NAME = re.compile(r".*\.(ya?ml|json|jsonl|ndjson|har|log)([._-].*)?|[^.]*(\.gz)?", re.I)


def where(place: dict[str, Any]) -> str:
    entry = f", entry {place['entry']}" if place.get("entry") else ""
    return f"{place['file']}:{place['line']}{entry}"


def files_of(path: Named) -> list[Named]:
    """The file itself, or the logs in a folder and below it, in order of name."""
    if path == "-" or not Path(path).is_dir():
        return [path]
    return [
        file
        for file in sorted(Path(path).rglob("*"))
        if file.is_file()
        and _LOGS_NAME.fullmatch(file.name)
        and not any(step.startswith(".") for step in file.relative_to(path).parts)
    ]


class Reader:
    """Reads on past what is bad. Each complaint goes to `tell`, and `complaints` counts them."""

    def __init__(
        self, tell: Callable[[str], None], advance: Callable[[float], None] = lambda _: None
    ) -> None:
        self.complaints = 0
        self._tell = tell
        self._advance = advance
        self._bytes_read = 0
        self._warnings: set[str] = set()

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
        calls = (call for path in paths for call in self._calls_at(path))
        for number, call in enumerate(calls, 1):
            call.number = number
            if call.warning and call.warning not in self._warnings:
                self._warnings.add(call.warning)
                self._tell(f"{where(call.place())}, and perhaps later calls: {call.warning}")
            yield call

    def _calls_at(self, path: Named) -> Iterator[Call]:
        """In a folder, it is enough that some of the files hold calls."""
        files, has_calls, complaints = files_of(path), False, self.complaints
        why_none = f"{label(path)} holds no call, in {count(len(files), 'file')}; {EXPECTED}"
        for file in files:
            try:
                with open_log(file, self.note_progress) as log:
                    found = FileCalls(log, label(file))
                    for call in self._good_ones(found, label(file)):
                        has_calls = True
                        yield call
                if file == path:
                    why_none = found.why_none()
            except Problem as problem:
                self.complain(str(problem))
        if not has_calls and self.complaints == complaints:
            self.complain(why_none)

    def _good_ones(self, found: FileCalls, name: str) -> Iterator[Call]:
        # Until a call turns up this may be no log at all, which deserves one message, not many.
        held: list[BadCall] = []
        is_log, bad_lines = False, 0
        for call in found:
            if isinstance(call, BadCall):
                bad_lines += 1
                held.append(call)
            is_log = is_log or isinstance(call, Call)
            if is_log:
                for bad in held:
                    place = where({"file": name, "line": bad.line, "entry": bad.entry})
                    self.complain(f"{place}: skipped {bad.what}")
                held.clear()
            elif len(held) == MAX_BAD_LINES_AT_START:
                break
            if isinstance(call, Call):
                call.file, call.bad_lines_before = name, bad_lines
                yield call
        if held:
            raise Problem(f"{name} gave no call: line {held[0].line} holds {held[0].what}")

    def note_progress(self, size: int) -> None:
        self._bytes_read += size
        self._advance(self._bytes_read)
