"""The calls in one file, and the damaged ones."""

import re
from collections.abc import Iterator

from samebytes.logs.advice import EXPECTED, advice_on
from samebytes.logs.call import BadCall, Call
from samebytes.logs.embedded_json import NotJson
from samebytes.logs.finder import Found, find
from samebytes.logs.forms import FORMS, cassettes
from samebytes.logs.opening import Log, head, lines, whole
from samebytes.reference.parse import MAX_TEXT_BYTES

_TOO_LONG = f"more than the {MAX_TEXT_BYTES // 2**20} MiB that a line may hold"
_STARTS_AS_JSON = re.compile(rb'(\[\s*)?\{\s*"')
# An object on a line of its own, and below it what could not follow it in one JSON text.
_JSON_LINES = re.compile(rb"^\{[^\n]*\}[ \t\r]*\n\s*[^\s,\]}]", re.MULTILINE)
# By these, text that is not JSON is known for a damaged record rather than some other line.
_RECORDS_NAMES = re.compile(
    r'"[\w.]{0,40}?(request_fp|template_version|requested_model|response_model|key_id)\\*"\s*:'
)


class FileCalls:
    """To be iterated once. If that gives no call, `why_none` says what the file holds instead."""

    def __init__(self, log: Log, name: str) -> None:
        self._log, self._name = log, name
        self._head = head(log).strip()
        self._advice: str | None = None
        self._last_taken: tuple[Found | None, str] = None, ""

    def __iter__(self) -> Iterator[Call | BadCall]:
        if cassettes.YAML_START.match(self._head + b"\n"):
            yield from self._in_yaml()
            return
        for number, data in self._texts():
            if data is None:
                yield BadCall(_TOO_LONG, line=number)
                continue
            try:
                text = data.decode("utf-8-sig")
            except UnicodeDecodeError as error:
                if any(find(Found(data.decode("utf-8-sig", "replace"), number), self._take)):
                    number += data.count(b"\n", 0, error.start)
                    yield BadCall("bytes that are not UTF-8", line=number)
            else:
                yield from find(Found(text, number), self._take)

    def why_none(self) -> str:
        if self._advice:
            return f"{self._name}: {self._advice}"
        return f"{self._name} {'holds no call' if self._head else 'is empty'}; {EXPECTED}"

    def _texts(self) -> Iterator[tuple[int, bytes | None]]:
        """Each line with its number, or all of a file that is indented JSON."""
        is_json = _STARTS_AS_JSON.match(self._head) and b"\n" in self._head
        if is_json and not _JSON_LINES.search(self._head):
            return iter([(1, whole(self._log, self._name))])
        return _with_indented_json_joined(lines(self._log))

    def _take(self, found: Found) -> list[Call | BadCall] | None:
        calls = _calls_in(found)
        if calls and self._is_a_copy(found):
            return []
        if not calls and not self._advice and (advice := advice_on(found)):
            self._advice = f"line {found.line} holds {advice}"
        for call in calls or []:
            call.line, call.entry = found.line, call.entry or found.entry
        return calls

    def _is_a_copy(self, found: Found) -> bool:
        """A logger may write one message under two names, as text and as a member."""
        holders = [outer for outer in found.outwards() if outer.outer]
        holder, source = self._last_taken
        self._last_taken = holders[-1], found.source
        return holders[-1] is holder and found.source == source != ""

    def _in_yaml(self) -> Iterator[Call | BadCall]:
        from samebytes.logs.yaml_entries import BadYaml, entries_of  # PyYAML is slow to import

        try:
            for number, (line, entry) in enumerate(entries_of(self._log, cassettes.LISTS), 1):
                if (call := cassettes.read_entry(entry)) is not None:
                    call.line, call.entry = line, number
                    yield call
        except BadYaml as bad:
            yield BadCall(f"{bad.what}, past which nothing could be read", line=bad.line)


def _calls_in(found: Found) -> list[Call | BadCall] | None:
    value = found.value
    if isinstance(value, NotJson):
        is_damage = (value.error and found.is_line) or _RECORDS_NAMES.search(value.text)
        return [BadCall(value.error or "a part of a record")] if is_damage else []
    if isinstance(value, dict):
        for form in FORMS:
            if (calls := form(found)) is not None:
                return calls
    return None


def _with_indented_json_joined(
    numbered: Iterator[tuple[int, bytes | None]],
) -> Iterator[tuple[int, bytes | None]]:
    """Among other lines, JSON may run from a line `{` or `[` to the next that is not indented."""
    start, held = 0, bytearray()
    for number, line in numbered:
        if held and line and line[0] in b" \t\r\n}]" and len(held) < MAX_TEXT_BYTES:
            held += line
            continue
        if held:
            yield start, bytes(held)
            held.clear()
        if line and line.rstrip() in (b"{", b"["):
            start, held = number, bytearray(line)
        elif line is None or not line.isspace():
            yield number, line
    if held:
        yield start, bytes(held)
