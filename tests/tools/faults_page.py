"""Writes docs/faults.md from the catalogue. `nox -s vectors` runs it."""

import re
from pathlib import Path

from samebytes.faults.entries.catalogue import TOPICS, in_order
from samebytes.faults.entries.recipes import RECIPES
from samebytes.suite.clauses import clauses

PAGE = Path(__file__).resolve().parents[2] / "docs" / "faults.md"

INTRODUCTION = """\
# Known faults

<!-- Written by tests/tools/faults_page.py from src/samebytes/faults/entries. Do not edit. -->

`check`, `fuzz` and `verify` name the faults on this page when they reproduce a wrong answer
exactly, from its bytes or its hash. They name the fewest that do, and count right answers as
evidence against a fault. Any other wrong answer is reported as unexplained. One answer alone can
fit more than one fault; the commoner is then named, and `check` can tell them apart.

A fault's name never changes. Its scope says what it breaks:

| Scope | The fault is in |
|---|---|
| rfc8785 | The canonical form, as RFC 8785 defines it |
| ruling | A case that RFC 8785 leaves open and [this spec settles](../spec/rulings.md) |
| parser | The host's JSON parser, before a canonicalizer sees the value |
| hash | The step from canonical bytes to a fingerprint |
| chain | `chain`, `invalidation` or `divergence` |
"""


def as_text(sentence):
    """Escape what Markdown would act on, outside the code spans."""
    pieces = sentence.split("`")
    pieces[::2] = [re.sub(r"([\\<>&_*[\]])", r"\\\1", piece) for piece in pieces[::2]]
    return "`".join(pieces).replace("|", "\\|")


def row(fault):
    fixes = (fix if host == "Any" else f"{host}: {fix}" for host, fix in fault.fixes.items())
    should = ", should" if fault.level == "should" else ""
    cells = [
        f'<a id="{fault.name}"></a>`{fault.name}`',
        as_text(fault.cause),
        f"[{fault.clause}](../{clauses()[fault.clause].page}), {fault.scope}{should}",
        "<br>".join(map(as_text, fixes)),
    ]
    return f"| {' | '.join(cells)} |\n"


def page():
    combinations = "## Familiar combinations\n\n| Recipe | Its faults |\n|---|---|\n"
    for recipe in RECIPES:
        links = ", ".join(f"[{name}](#{name})" for name in in_order(recipe.faults))
        combinations += f"| {as_text(recipe.name)} | {links} |\n"
    combinations += (
        '\n"Compact" is `separators=(",", ":")`. The rows are as seen with Python 3.11, Go 1.26,'
        " Node 20,\njq 1.6, serde_json 1.0.157 and Ruby 3.1.\n"
    )
    topics = [
        f"## {topic}\n\n| Fault | Cause | Clause, scope | Fix |\n|---|---|---|---|\n"
        + "".join(map(row, faults))
        for topic, faults in TOPICS.items()
    ]
    return "\n".join([INTRODUCTION, combinations, *topics])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
