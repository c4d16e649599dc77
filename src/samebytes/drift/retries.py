"""Of a call that was sent several times, only the last attempt counts."""

from collections.abc import Sequence
from typing import NamedTuple

from samebytes.logs.call import Call

_REDIRECTS = (307, 308)


class Attempt(NamedTuple):
    number: int
    failed: bool
    redirected: bool


def attempt_of(call: Call) -> Attempt:
    failed = call.response_model is None if call.status is None else call.status >= 300
    return Attempt(min(max(call.attempt, 0), 2**32), failed, call.status in _REDIRECTS)


def repeated(attempt: Attempt, recent: Sequence[tuple[int, Attempt]]) -> int | None:
    """Which of these sendings of the same request, latest first, it repeats."""
    for row, earlier in recent:
        if earlier.redirected or (earlier.number < attempt.number and earlier.failed):
            return row
    return next((row for row, earlier in recent if earlier.number == attempt.number - 1), None)
