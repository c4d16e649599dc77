"""A report in no particular format. Its strings are plain text, which each writer escapes."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Heading(NamedTuple):
    text: str


class Table(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[object]]


class Listing(NamedTuple):
    """Lines in a fixed-width font."""

    lines: Sequence[str]


Block = str | Heading | Table | Listing  # a string is a paragraph


class Case(NamedTuple):
    """One thing that was judged. What fails the run is a `failure` or an `error`."""

    group: str
    name: str
    status: Literal["pass", "failure", "error", "skipped"] = "pass"
    message: str = ""
    lines: Sequence[str] = ()


class Page(NamedTuple):
    command: str  # such as "check"
    subject: str  # what was judged
    blocks: Sequence[Block]  # for people: Markdown and HTML
    cases: Sequence[Case]  # for CI: JUnit

    @property
    def title(self) -> str:
        return f"samebytes {self.command}: {self.subject}"
