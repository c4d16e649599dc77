"""The document of a run, as text and as a page."""

from collections.abc import Iterator
from typing import Any

from samebytes.keys.document import Document
from samebytes.reports.page import Case, Listing, Page
from samebytes.system.printable import clip, count, first_difference, visible

_BEFORE, _AFTER = 36, 30  # characters of a request, around its first difference
_MOST_REFUSED = 6
_MANY_COLLISIONS = 3


def as_text(document: Document) -> str:
    return "".join(visible(line) + "\n" for line in _lines(document))


def page_of(document: Document) -> Page:
    summary = document["summary"]
    cases = [
        Case(
            finding["kind"],
            finding["message"],
            "failure" if finding["fails"] else "skipped",
            finding["effect"],
            list(_finding_lines(finding)),
        )
        for finding in document["findings"]
    ]
    cases += [Case("known failures", line, "failure", line) for line in summary["stale"]]
    why = summary["unproven"]
    cases.append(Case("run", "the target was tested", "error" if why else "pass", why or ""))
    return Page("keys", summary["target"], [Listing(list(_lines(document)))], cases)


def _lines(document: Document) -> Iterator[str]:
    def of_kind(*kinds: str) -> list[dict[str, Any]]:
        return [finding for finding in document["findings"] if finding["kind"] in kinds]

    for finding in of_kind("collision", "split"):
        yield from _finding_lines(finding)
        yield ""
    if left_out := of_kind("left-out"):
        messages = dict.fromkeys(each["message"] for each in left_out)
        yield f"Left out, as a key may: {', '.join(messages)}."
        yield from dict.fromkeys(f"  {each['effect']}" for each in left_out if each["effect"])
    if refused := [finding["message"] for finding in of_kind("refused")]:
        if len(refused) > _MOST_REFUSED:
            refused[_MOST_REFUSED:] = [f"{len(refused) - _MOST_REFUSED} more (see --json)"]
        yield f"Refused, so not tested: {', '.join(refused)}."
    yield from _summary_lines(document["summary"], len(of_kind("collision")), len(of_kind("split")))


def _finding_lines(finding: dict[str, Any]) -> Iterator[str]:
    is_known = finding["kind"] == "collision" and not finding["fails"]
    yield f"{finding['kind'].upper():<11}{finding['message']}{' (known)' * is_known}"
    lines = [finding["effect"]]
    if finding["a"] is None:
        lines.append(f"From {finding['pairs'][0].rpartition('#')[0]}; --show-text shows the pair.")
    else:
        urls = finding.get("urls", ["", ""])
        a, b = urls if urls[0] != urls[1] else (finding["a"], finding["b"])
        at = first_difference(a, b)
        lines += [f"a: {_excerpt(a, at)}", f"b: {_excerpt(b, at)}"] if a != b else []
    yield from (" " * 11 + line for line in lines if line)


def _excerpt(text: str, at: int) -> str:
    start = at - _BEFORE if at > _BEFORE + 8 else 0
    return ("..." if start else "") + clip(text[start:], at - start + _AFTER)


def _summary_lines(summary: dict[str, Any], collisions: int, splits: int) -> Iterator[str]:
    if log := summary.get("log"):
        made = f"{count(log['pairs'], 'pair')} from {count(log['requests'], 'distinct request')}"
        yield f"The log gave {'a sample of ' * log['sampled']}{made}."
    if summary["short_keys"]:
        yield "The keys are short, so a large store will have collisions by chance."
    if collisions > _MANY_COLLISIONS:
        yield "To mend them all, list the members to leave out, and hash the rest whole."
    yield from summary["stale"]
    tested = sum(summary["pairs"].values()) - summary["pairs"]["refused"]
    found = f"{count(collisions, 'collision')}, {count(splits, 'split')}"
    yield f"{summary['target']}: {found} in {count(tested, 'pair')} of {summary['api']} requests."
