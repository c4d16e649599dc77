"""Whole types of input that a target refuses. That hides every other cause, so it comes first."""

from collections.abc import Sequence

from samebytes.reference.outcome import REFUSED
from samebytes.validator.follow_ups import FollowUps
from samebytes.validator.trials import Trial

_PLAINEST = {
    "array": [b"[]", b"[1]"],
    "scalar": [b'"a"', b"1", b"true"],
    "object": [b"{}", b'{"a":1}'],
}
_LEAST_STORED = 3  # with no further questions, fewer refusals of a type show nothing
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


def refused_types(trials: Sequence[Trial], follow_ups: FollowUps) -> tuple[list[str], list[str]]:
    """What to tell the user, and the types whose refusals need no other cause."""
    valid = [t for t in trials if isinstance(t.input, bytes) and t.expected is not REFUSED]
    refused = [trial for trial in valid if trial.reply.outcome is REFUSED]
    types = [name for name in _PLAINEST if refused and _refuses(name, refused[0].op, follow_ups)]
    if not types:
        return [], []
    notice = _SOME.format(" and every ".join(types))
    if "object" in types:
        notice = _EVERYTHING if len(refused) == len(valid) else _ONLY_REQUESTS
    if not follow_ups.target.is_raw:
        notice += _WITH_AN_ADAPTER
    # Scalars alone are a known fault, which the diagnosis will name.
    return [notice], types if types != ["scalar"] else []


def type_of(trial: Trial) -> str | None:
    if not isinstance(trial.input, bytes):
        return None
    return {b"[": "array", b"{": "object"}.get(trial.input.lstrip()[:1], "scalar")


def _refuses(name: str, op: str, follow_ups: FollowUps) -> bool:
    sample = [trial for text in _PLAINEST[name] if (trial := follow_ups.ask(op, text))]
    # A service that takes only requests does take some objects.
    if not (follow_ups.is_live and name == "object"):
        asked = follow_ups.trials.values()
        sample = [
            t for t in asked if (t.op, type_of(t)) == (op, name) and t.expected is not REFUSED
        ]
    is_enough = len(sample) >= (1 if follow_ups.is_live else _LEAST_STORED)
    return is_enough and all(trial.reply.outcome is REFUSED for trial in sample)
