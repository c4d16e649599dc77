"""The file of failures that a team has accepted: one `ID [OP]` a line, and `#` comments."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from samebytes.system.printable import visible
from samebytes.system.problem import Problem
from samebytes.system.reading import label, read_text

_LONGEST_WORD = 500  # far more than any id needs: this is some other file

Name = tuple[str, str | None]  # an id, and its operation where there are several


class Entry(NamedTuple):
    place: str
    id: str
    op: str | None = None

    def covers(self, case_id: str, op: str | None = None) -> bool:
        return self.id == case_id and self.op in (None, op)


def read_known_failures(path: str) -> list[Entry]:
    entries = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        words = line.partition("#")[0].split()
        place = f"{label(path)}:{number}"
        if len(words) > 2 or any(len(word) > _LONGEST_WORD for word in words):
            raise Problem(f"{place}: expected ID or ID OP; a comment starts with #")
        if words:
            entries.append(Entry(place, *words))
    return entries


def stale_entries(
    entries: Iterable[Entry],
    existing: Collection[Name],
    passed: Mapping[Name, bool],
    noun: str = "vector",
) -> Iterator[str]:
    """A line for each entry that covers no failure. `passed` has those that were run."""
    for entry in entries:
        covered = [name for name in existing if entry.covers(*name)]
        ran = [passed[name] for name in covered if name in passed]
        shown = visible(f"{entry.id} {entry.op}" if entry.op else entry.id)
        if not covered:
            yield f"{entry.place}: {shown} names no {noun}"
        elif ran and all(ran):
            yield f"{entry.place}: {shown} passes; remove the line"


def as_known_failures(causes: Mapping[Name, str]) -> str:
    lines = [f"{' '.join(filter(None, name))}  # {visible(why)}" for name, why in causes.items()]
    return "\n".join(["# Failures that we accept for now: one `ID [OP]` a line.", *lines]) + "\n"
