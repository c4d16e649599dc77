"""`drift` in words, a line for each cause however many calls it changed: for a gate or a report."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from samebytes.cli.drift_rows import name_of, notes_on
from samebytes.cli.rows import Row, difference_lines
from samebytes.drift.verdicts import fails
from samebytes.reports.page import Block, Case, Listing, Page, Table
from samebytes.system.printable import count

_LEVELS = {
    "tools": "a tool's definition",
    "system": "the system prompt",
    "messages": "a message, or a tool's call or result",
    "output": "the output type",
}
_EXAMPLES = 3


@dataclass
class Cause:
    lines: list[str]  # what changed; and with --show-text, its text in the first call
    fails: bool = True
    calls: int = 0
    examples: list[str] = field(default_factory=list)

    @property
    def extent(self) -> str:
        more = ", ..." if self.calls > len(self.examples) else ""
        calls = count(self.calls, "call")
        return f"{calls} ({', '.join(self.examples)}{more})" if self.examples else calls

    def text(self) -> list[str]:
        return [f"{self.lines[0]}: {self.extent}", *self.lines[1:]]


class Causes:
    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self._by_words: dict[tuple[str, bool], Cause] = {}

    def add(self, row: Row) -> None:
        is_failure = fails(row, self._strict)
        causes = {}
        for words, lines in _causes_of(row):
            causes[words] = self._by_words.setdefault((words, is_failure), Cause(lines, is_failure))
            if causes[words].lines[0] != lines[0]:
                causes[words].lines[0] = words
        for cause in causes.values():
            cause.calls += 1
            cause.examples = [*cause.examples, name_of(row)][:_EXAMPLES]

    def ranked(self) -> list[Cause]:
        return sorted(self._by_words.values(), key=lambda cause: (not cause.fails, -cause.calls))


def _causes_of(row: Row) -> Iterator[tuple[str, list[str]]]:
    """Each in words that other calls may share, and then as it stands in this call."""
    old, new = row["template_versions"]
    template = f", with template {old or 'none'} to {new or 'none'}" if old != new else ""
    for found in row.get("differences", ()):
        shared = {name: found[name] for name in found.keys() - {"offset", "from"}}
        if found.get("level") == "messages":  # one change stands at another turn in each call
            shared["pointer"] = re.sub(r"/\d+(?=/|$)", "/*", found["pointer"])
        first, *text = change_lines(found)
        yield change_lines(shared)[0] + template, [first + template, *text]
    notes = list(notes_on(row | {"more_differences": 0}))
    if row.get("more_differences"):
        notes.append("more places changed, which diff shows")
    if row["verdict"] == "unpaired":
        notes.append("a call is no longer made" if row["calls"][0] else "a call is new")
    yield from ((note, [note]) for note in notes)


def live_cause(row: Row) -> Cause:
    lines = change_lines(row)
    if not row["pointer"]:
        side = "second" if row["kind"] == "added" else "first"
        lines = [f"only the {side} log calls the {row['api']} API"]
    for side, varies in zip(("first", "second"), row.get("varies", ()), strict=False):
        if varies:
            lines[0] += f", and varies within the {side} log"
    return Cause(lines, calls=row["calls"][1] or row["calls"][0])


def change_lines(found: Row) -> list[str]:
    first, *text = difference_lines(found)
    return [f"{first} ({_LEVELS[found['level']]})" if "level" in found else first, *text]


def page_of(subject: str, causes: list[Cause], summary: list[str], errors: int) -> Page:
    cases = [
        Case(
            "requests",
            cause.lines[0],
            "failure" if cause.fails else "pass",
            cause.extent,
            cause.text(),
        )
        for cause in causes
    ]
    if errors:
        problem = "The comparison is not complete; the command's standard error says why."
        summary = [problem, *summary]
        cases.append(Case("requests", "the logs can be compared", "error", problem))
    blocks: list[Block] = [*summary]
    if causes:
        rows = [(each.lines[0], each.extent, "yes" if each.fails else "no") for each in causes]
        blocks.append(Table(("Change", "Calls", "Fails"), rows))
    blocks += [Listing(cause.lines) for cause in causes if cause.lines[1:]]
    return Page("drift", subject, blocks, cases or [Case("requests", "no request changed")])
