"""A row for each pair of calls, and their tally."""

from collections import Counter
from typing import Any

from samebytes.drift.block_changes import level_at
from samebytes.drift.changes import Change
from samebytes.drift.store import Pair

# Each verdict, in the order tried, with where to look.
LOOK_AT = {
    "unpaired": "run",
    "unchecked": "pipeline",
    "key-order": "pipeline",
    "same-request": "provider",
    "request-changed": "pipeline",
    "template-changed": "template",
}
MAX_DIFFERENCES = 20
Row = dict[str, Any]


def row_of(pair: Pair, change: Change, show_text: bool) -> Row:
    requests = pair.old, pair.new
    models = [request and request.response_model for request in requests]
    versions = [request and request.template_version for request in requests]
    verdict, look_at = change.verdict, LOOK_AT[change.verdict]
    if versions[0] != versions[1] and verdict == "request-changed":
        verdict, look_at = "template-changed", "template"
    if versions[0] != versions[1] and verdict == "key-order":
        look_at = "template"  # which may reorder a schema on purpose
    row: Row = {
        "case": pair.case,
        "verdict": verdict,
        "look_at": look_at,
        "calls": [request and request.number for request in requests],
        "template_versions": versions,
        "response_models": models,
        "response_model_changed": None not in models and models[0] != models[1],
    }
    if (found := change.differences) is not None:
        prompts = [request.prompt if request else None for request in requests]
        row["differences"] = [
            each.row(show_text) | level_at(each, *prompts) for each in found[:MAX_DIFFERENCES]
        ]
        row["more_differences"] = len(found[MAX_DIFFERENCES:])
    return row | change.notes


def fails(row: Row, strict: bool) -> bool:
    if row["verdict"] == "template-changed":
        # A version that only one run names does not show that the change was meant.
        return strict or not all(row["template_versions"])
    if row["verdict"] == "unchecked":
        return strict
    return bool(row["verdict"] != "same-request")


class Tally:
    def __init__(self, strict: bool) -> None:
        self.verdicts = Counter(dict.fromkeys(LOOK_AT, 0))
        self.look_at: Counter[str] = Counter()
        self.models_changed = 0
        self.failed = 0
        self.strict = strict

    def summary(self) -> dict[str, Any]:
        return {
            "look_at": self.look_at,
            "response_model_changed": self.models_changed,
            "changed": self.verdicts.total() - self.verdicts["same-request"],
        }

    def add(self, row: Row) -> None:
        self.verdicts[row["verdict"]] += 1
        self.look_at[row["look_at"]] += 1
        self.models_changed += row["response_model_changed"]
        self.failed += fails(row, self.strict)
