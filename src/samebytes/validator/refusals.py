"""Whole classes of input that a target refuses. That hides every other cause, so it comes first."""

from collections.abc import Sequence
from typing import NamedTuple

from samebytes.reference.outcome import REFUSED
from samebytes.validator.follow_ups import FollowUps
from samebytes.validator.trials import Trial

_PLAINEST = {
    "array": [b"[]", b"[1]"],
    "scalar": [b'"a"', b"1", b"true"],
    "object": [b"{}", b'{"a":1}'],
}
_LEAST_STORED = 3  # with no further questions, fewer refusals of a class show nothing
_EVERYTHING = (
    "It refuses everything. If it wants the input inside a wrapper, use --envelope FILE; if it"
    " takes only whole requests, --within chat, responses or anthropic."
)
_ONLY_REQUESTS = (
    "It refuses whatever is not a request. --within chat, responses, anthropic or FILE puts each"
    " vector inside one."
)
_SOME = "It refuses every {}. If it takes only objects, --within puts each vector inside one."
_WITH_AN_ADAPTER = " These options go with --raw."


class Blanket(NamedTuple):
    notice: str | None
    classes: frozenset[str]

    def covers(self, trial: Trial) -> bool:
        return trial.reply.outcome is REFUSED and _class_of(trial) in self.classes


def blanket_refusal(trials: Sequence[Trial], follow_ups: FollowUps, is_raw: bool) -> Blanket:
    valid = [t for t in trials if isinstance(t.input, bytes) and t.expected is not REFUSED]
    refused = [trial for trial in valid if trial.reply.outcome is REFUSED]
    if not refused:
        return Blanket(None, frozenset())
    op = refused[0].op
    classes = []
    for name, texts in _PLAINEST.items():
        seen = [trial for trial in valid if trial.op == op and _class_of(trial) == name]
        plainest = [trial for text in texts if (trial := follow_ups.ask(op, text))]
        # A service that takes only requests does take some objects.
        sample = plainest if follow_ups.is_live and name == "object" else seen + plainest
        if len(sample) >= (1 if follow_ups.is_live else _LEAST_STORED) and all(
            trial.reply.outcome is REFUSED for trial in sample
        ):
            classes.append(name)
    if not classes:
        return Blanket(None, frozenset())
    notice = _SOME.format(" and every ".join(classes))
    if "object" in classes:
        notice = _EVERYTHING if len(refused) == len(valid) else _ONLY_REQUESTS
    # Scalars alone are a known fault, which the diagnosis will name.
    covered = frozenset(classes if classes != ["scalar"] else ())
    return Blanket(notice if is_raw else notice + _WITH_AN_ADAPTER, covered)


def _class_of(trial: Trial) -> str | None:
    if not isinstance(trial.input, bytes):
        return None
    return {b"[": "array", b"{": "object"}.get(trial.input.lstrip()[:1], "scalar")
