"""The spec's clauses, read from its headings."""

import re
from functools import cache
from typing import NamedTuple

from samebytes.suite.resources import SPEC

_CLAUSE = re.compile(
    r"^### (?P<id>[A-Z]+-\d+) (?P<title>.+)\n\n"
    r"\*Level: (?P<level>must|should)\. Source: (?P<source>.+)\.\*$",
    re.MULTILINE,
)


class Clause(NamedTuple):
    id: str
    title: str
    level: str
    source: str
    page: str


@cache
def clauses() -> dict[str, Clause]:
    return {
        found["id"]: Clause(**found.groupdict(), page=f"spec/{page.name}")
        for page in sorted(SPEC.glob("*.md"))
        for found in _CLAUSE.finditer(page.read_text(encoding="utf-8"))
    }
