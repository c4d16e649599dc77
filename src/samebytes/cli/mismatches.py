"""How `verify` and `audit` word a mismatch and its causes."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from samebytes.cli.rows import Row
from samebytes.system.printable import clip, count

_MOST_DIFFERENCES = 12

diagnose_all_option = click.option(
    "--diagnose-all", is_flag=True, help="Search longer, and for every mismatch (slow)."
)


def cause_of(row: Row) -> str:
    if "belongs_to" in row:
        return f"this is the fingerprint of call {row['belongs_to']}"
    if "no_body" in row:
        return "not diagnosed, as the capture lacks its body"
    otherwise = "no known fault gives this hash" if row["diagnosed"] else "not diagnosed"
    return ", ".join([*row["slips"], *row["faults"]]) or otherwise


def value_lines(row: Row, unshown: str) -> Iterator[str]:
    yield f"  logged    {unshown if row['logged'] is None else clip(row['logged'], 200)}"
    yield f"  expected  {row['expected'] or 'a refusal of the body: ' + row['refused']}"
    if "part" in row:
        yield f"  hashed    {row['part']} alone"
    elif "nothing-hashed" not in row["slips"]:
        changes = _grouped([each for each in row["differences"] if each["pointer"]])
        for number, change in enumerate(changes[:_MOST_DIFFERENCES]):
            yield f"  {'hashed    the body with' if number == 0 else '':23} {change}"
        if len(changes) > _MOST_DIFFERENCES:
            yield f"  {'':23} and {len(changes) - _MOST_DIFFERENCES:,} more, which --json lists"


def outline_lines(call: str, row: Row) -> Iterator[str]:
    yield f"{call}: mismatch: the fingerprint is right, but the outline is not that of the body"
    for pointer in row["outline_differs"][:_MOST_DIFFERENCES]:
        yield f"  differs at {pointer or 'the top'}"


def _grouped(differences: list[Row]) -> list[str]:
    """One line for the same difference in many elements."""
    exact = [f"{each['pointer']} {each['kind']}" for each in differences]
    general = [re.sub(r"/\d+(?=/)", "/*", line) for line in exact]
    counts, one_of = Counter(general), dict(zip(general, exact, strict=True))
    return [one_of[line] if n == 1 else f"{line} ({n:,} times)" for line, n in counts.items()]


def cause_lines(summary: dict[str, Any], diagnose_all: bool) -> Iterator[str]:
    for name, kind in summary["slips"].items():
        yield f"{name} ({count(kind['calls'], 'call')}): {kind['cause']}"
    if summary["slips"]:
        yield "  Fix: Hash the bytes that are sent, in the HTTP client, as the starters' hooks do."
    language = summary["language"]
    for name, fault in summary["faults"].items():
        yield f"{name} ({count(fault['calls'], 'call')}): {fault['cause']}"
        if language in fault["fixes"]:
            yield f"  Fix in {language}: {fault['fixes'][language]}"
        elif "Any" in fault["fixes"]:
            yield f"  Fix: {fault['fixes']['Any']}"
    if summary["recipe"]:
        yield f"Together these look like {summary['recipe']}."
    if summary["unexplained"]:
        longer = "" if diagnose_all else "; --diagnose-all searches longer"
        yield f"A hash that nothing explains may cover text that the body does not show{longer}."
    if summary["excused"]:
        yield f"--accept or --ignore excused {count(summary['excused'], 'call')}."
    if matching := summary["outlines"]["match"]:
        yield f"The outline was right for {count(matching, 'call')}."
    if unchecked := summary["outlines"]["unchecked"]:
        yield (
            f"The outline was not checked for {count(unchecked, 'call')}. That needs the body, "
            "and the service's key in SAMEBYTES_KEY."
        )
