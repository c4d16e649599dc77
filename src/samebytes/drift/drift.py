"""Why two runs differ, case by case."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from samebytes.drift.baseline import Baseline
from samebytes.drift.changes import Comparison, change_between
from samebytes.drift.request import Opened
from samebytes.drift.shelf import Pair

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

_VERDICTS = {
    "unknown": "unchecked",
    "key-order": "key-order",
    "none": "same-request",
    "request": "request-changed",
}
Row = dict[str, Any]


class Drift:
    def __init__(
        self, show_text: bool, ignore: tuple[str, ...], ignore_url: bool, baseline: Baseline | None
    ) -> None:
        self.verdicts = Counter(dict.fromkeys(LOOK_AT, 0))
        self.look_at: Counter[str] = Counter()
        self.models_changed = 0
        self.strictly_changed = 0
        self.failed = 0
        self._show_text = show_text
        self._ignore = ignore
        self._ignore_url = ignore_url
        self._baseline = baseline

    def rows(self, pairs: Iterable[Pair], advance: Callable[[float], None]) -> Iterator[Row]:
        for done, (case, *calls) in enumerate(pairs, 1):
            old, new = (call if call and call.request.is_readable else None for call in calls)
            change = (
                change_between(old, new, self._ignore, self._ignore_url) if old and new else None
            )
            row: Row = {"case": case} | _row(old, new, change, self._show_text)
            is_same = row["verdict"] == "same-request"
            self.verdicts[row["verdict"]] += 1
            self.look_at[row["look_at"]] += 1
            self.models_changed += row["response_model_changed"]
            self.strictly_changed += not is_same
            self.failed += _fails(row)
            if self._baseline and new:
                # What is ignored differs in every run, and the baseline is not to follow it.
                self._baseline.add(old if old and is_same and "ignored" in row else new)
            advance(done)
            yield row


def _fails(row: Row) -> bool:
    if row["verdict"] == "template-changed":
        # A version that only one run names does not show that the change was meant.
        return None in row["template_versions"]
    return row["verdict"] not in ("same-request", "unchecked")


def _row(old: Opened | None, new: Opened | None, change: Comparison | None, show_text: bool) -> Row:
    requests = [call and call.request for call in (old, new)]
    models = [request and request.response_model for request in requests]
    versions = [request and request.template_version for request in requests]
    verdict = _VERDICTS[change.kind] if change else "unpaired"
    if verdict == "request-changed" and versions[0] != versions[1]:
        verdict = "template-changed"
    # A new template may reorder a schema on purpose.
    from_template = verdict == "key-order" and versions[0] != versions[1]
    row: Row = {
        "verdict": verdict,
        "look_at": "template" if from_template else LOOK_AT[verdict],
        "calls": [request and request.number for request in requests],
        "template_versions": versions,
        "response_models": models,
        "response_model_changed": None not in models and models[0] != models[1],
    }
    if change and change.differences is not None:
        found = iter(change.differences)
        row["differences"] = [each.row(show_text) for each in islice(found, MAX_DIFFERENCES)]
        row["more_differences"] = sum(1 for _ in found)
    return row | change.notes if change else row
