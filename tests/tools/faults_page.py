"""Writes docs/reference/faults.md from the catalogue. `nox -s vectors` runs it."""

import re
from pathlib import Path

from samebytes.faults.entries.catalogue import TOPICS, in_order
from samebytes.faults.entries.recipes import RECIPES
from samebytes.suite.clauses import clauses

PAGE = Path(__file__).resolve().parents[2] / "docs/reference/faults.md"

INTRODUCTION = """\
# Known faults

<!-- Written by tests/tools/faults_page.py from src/samebytes/faults/entries. Do not edit. -->

`check`, `fuzz`, `audit` and `verify` name the faults on this page when they reproduce a wrong
answer exactly, from its bytes or its hash. They name the fewest that do, and count right answers as
evidence against a fault. Any other wrong answer gets no cause.

A fault's origin is a library in which we saw it, a public report, or "hypothetical": a mistake that
is easy to make but that we have not met. For `check` and `fuzz`, reproducing an answer is not
always enough:

- A fault is not named if over a fifth of the answers that it affects stay unexplained (over half,
  when those are three or fewer). For a hypothetical fault the limit is a tenth.
- Where several faults fit equally, the commonest is named. None is named if that one is
  hypothetical, if the answers are all refusals, or if over two faults give one order of members.
- A refusal gets a cause only in an implementation that is seen to accept something.

A fault's name never changes. Its scope says what it breaks:

| Scope | The fault is in |
|---|---|
| rfc8785 | The canonical form, as RFC 8785 defines it |
| ruling | A case that RFC 8785 leaves open and [this spec settles](../../spec/rulings.md) |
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
        as_text(fault.cause) + ("" if fault.searched else " Only `--accept` names this fault."),
        f"[{fault.clause}](../../{clauses()[fault.clause].page}), {fault.scope}{should}",
        "<br>".join(map(as_text, fixes)),
        f"[report]({fault.origin})" if "://" in fault.origin else as_text(fault.origin),
    ]
    return f"| {' | '.join(cells)} |\n"


def page():
    combinations = "## Familiar combinations\n\n| Recipe | Its faults |\n|---|---|\n"
    for recipe in RECIPES:
        links = ", ".join(f"[{name}](#{name})" for name in in_order(recipe.faults))
        combinations += f"| {as_text(recipe.name)} | {links} |\n"
    combinations += (
        '\n"Compact" is `separators=(",", ":")`, and "unescaped" is `JSON_UNESCAPED_SLASHES` with'
        "\n`JSON_UNESCAPED_UNICODE`. The rows are as seen with Node 20, serde_json 1.0.157,"
        " Ruby 3.1 and\nthe versions on the [scoreboard](../scoreboard.md).\n"
    )
    topics = [
        f"## {topic}\n\n| Fault | Cause | Clause, scope | Fix | Origin |\n|---|---|---|---|---|\n"
        + "".join(map(row, faults))
        for topic, faults in TOPICS.items()
    ]
    return "\n".join([INTRODUCTION, combinations, *topics])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
