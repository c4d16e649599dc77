"""What a run comes to: the document that `--json` prints."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, get_args

from samebytes.keys.judging import Kind, Result, Run
from samebytes.keys.roots import Group, grouped
from samebytes.keys.wording import described
from samebytes.reports.known_failures import Entry, stale_entries
from samebytes.suite.pairs import Pair
from samebytes.system.printable import count

Document = dict[str, Any]
# The pairs that tell how far each kind of finding reaches.
_COMPARED_WITH = {
    "collision": ("different",),
    "split": ("same",),
    "left-out": ("different", "free"),
    "refused": ("different", "same", "free"),
}


def document_of(
    run: Run,
    built_in: Sequence[Pair],
    known_failures: Sequence[Entry],
    *,
    strict: bool,
    show_text: bool,
    about: dict[str, Any],
) -> Document:
    known = {entry.id for entry in known_failures}
    failing = ("collision", "split") if strict else ("collision",)
    findings = [
        _finding(kind, group, show_text)
        | {"fails": kind in failing and not all(pair.id in known for pair in group.pairs)}
        for kind in get_args(Kind)
        for group in _groups(kind, run.results)
    ]
    passed: dict[tuple[str, str | None], bool] = {
        (result.pair.id, None): result.kind in (None, "left-out") for result in run.results
    }
    existing = {*passed, *((pair.id, None) for pair in built_in)}
    stale = list(stale_entries(known_failures, existing, passed, "pair"))
    unproven = _why_unproven(run.results, known, show_text)
    kinds = Counter(result.kind or "as-expected" for result in run.results)
    summary = {
        **about,
        "ok": not (unproven or stale or any(finding["fails"] for finding in findings)),
        "pairs": {kind: kinds[kind] for kind in ("as-expected", *get_args(Kind))},
        "short_keys": run.has_short_keys,
        "stale": stale,
        "unproven": unproven,
    }
    return {"format": 1, "findings": findings, "summary": summary}


def exit_status(document: Document) -> int:
    summary = document["summary"]
    if summary["stale"] or any(finding["fails"] for finding in document["findings"]):
        return 1
    return 2 if summary["unproven"] else 0


def _groups(kind: Kind, results: Sequence[Result]) -> list[Group]:
    compared = [result for result in results if result.pair.expect in _COMPARED_WITH[kind]]
    if kind == "refused":
        passed = [result.pair for result in compared if result.kind != kind]
    else:
        passed = [result.pair for result in compared if result.kind is None]
    return grouped([result.pair for result in results if result.kind == kind], passed)


def _finding(kind: Kind, group: Group, show_text: bool) -> dict[str, Any]:
    example = min(group.pairs, key=lambda p: (p.is_private, p.change != "value", len(p.a.body)))
    is_shown = show_text or not example.is_private
    message, effect = described(kind, group)
    return {
        "kind": kind,
        "pointer": group.pointer,
        "message": message,
        "effect": effect,
        "a": example.a.body if is_shown else None,
        "b": example.b.body if is_shown else None,
        **({"urls": [example.a.url, example.b.url]} if example.a.url and is_shown else {}),
        "pairs": [example.id, *(pair.id for pair in group.pairs if pair is not example)],
    }


def _why_unproven(results: Sequence[Result], known: set[str], show_text: bool) -> str | None:
    if any(result.kind == "split" and result.pair.change == "again" for result in results):
        return "the key is new every time, so no collision could show"
    if broken := [result for result in results if result.failure and result.pair.id not in known]:
        cause = broken[0].failure
        if not show_text and any(result.pair.is_private for result in results):
            cause = cause.partition(":")[0] + " (its words may quote the log; see --show-text)"
        how_often = f"{count(len(broken), 'pair')}, such as {broken[0].pair.id}"
        return f"the target broke down on {how_often}: {cause}"
    different = [result for result in results if result.pair.expect == "different"]
    if not different:
        return "no pair that must differ is left to ask"
    for source, is_private in (("built-in", False), ("log's", True)):
        kinds = [result.kind for result in different if result.pair.is_private == is_private]
        if 2 * (refused := kinds.count("refused")) > len(kinds):
            return (
                f"the target refused {refused:,} of the {len(kinds):,} {source} pairs that differ"
            )
    return None
