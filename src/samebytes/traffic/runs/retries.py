"""Of a call that was sent several times, only the last attempt counts."""

from collections.abc import Sequence
from typing import NamedTuple

from samebytes.traffic.logs.call import Call

_REDIRECTS = (307, 308)


class Attempt(NamedTuple):
    number: int
    failed: bool
    redirected: bool


def attempt_of(call: Call) -> Attempt:
    failed = call.response_model is None if call.status is None else call.status >= 300
    return Attempt(min(max(call.attempt, 0), 2**32), failed, call.status in _REDIRECTS)


def repeated(
    attempt: Attempt, recent: Sequence[tuple[int, Attempt]], same_request: bool, has_case: bool
) -> int | None:
    """Which of the recent ones, latest first, it repeats. One that failed is the likeliest."""
    for row, earlier in recent:
        redirected = same_request and earlier.redirected
        if redirected or (earlier.number < attempt.number and earlier.failed):
            return row
    if not (same_request or has_case):
        return None
    return next((row for row, earlier in recent if earlier.number == attempt.number - 1), None)
