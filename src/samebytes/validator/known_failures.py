"""The file of failures that a team has accepted: one `ID [OP]` a line, and `#` comments."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from samebytes.reference.operations import OPERATIONS
from samebytes.suite.load import Suite
from samebytes.suite.probes import PROBE_IDS
from samebytes.suite.select import cases_of
from samebytes.system.problem import Problem
from samebytes.system.reading import label, read_text

_LONGEST_WORD = 500  # far more than any id needs: this is some other file


class Entry(NamedTuple):
    place: str
    id: str
    op: str | None = None

    def covers(self, vector_id: str, op: str) -> bool:
        return self.id == vector_id and self.op in (None, op)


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
    entries: Sequence[Entry], suite: Suite, passed: Mapping[tuple[str, str], bool]
) -> Iterator[str]:
    """A line for each entry that excuses nothing. `passed` is by id and operation."""
    existing = [(case.vector["id"], case.op) for case in cases_of(suite, OPERATIONS)]
    existing += product(PROBE_IDS, OPERATIONS)
    for entry in entries:
        covered = [case for case in existing if entry.covers(*case)]
        ran = [passed[case] for case in covered if case in passed]
        name = f"{entry.id} {entry.op}" if entry.op else entry.id
        # A file that was right when a vector was withdrawn must go on working.
        if not covered and entry.id not in suite.withdrawn:
            yield f"{entry.place}: {name} names no vector"
        elif ran and all(ran):
            yield f"{entry.place}: {name} passes; remove the line"
