"""Of a call that was sent several times, only the last attempt counts."""

from collections.abc import Iterable
from dataclasses import replace

from samebytes.traffic.logs.call import Call

_REDIRECTS = (307, 308)


def last_attempts(calls: Iterable[Call]) -> list[Call]:
    """In the order of first attempts, which other calls may have come between."""
    kept: list[Call] = []
    alike: dict[object, list[int]] = {}
    for call in calls:
        sent = call.request_fp or (call.body if isinstance(call.body, str) else None)
        same_request = alike.setdefault((call.case, sent), [])
        # A program's own retry may render the request again, with a new timestamp in it.
        same_case = alike.setdefault(call.case, [])
        index = _retried(call, kept, same_request, sent is not None) or _retried(
            call, kept, same_case, False
        )
        if index:
            kept[index - 1] = replace(call, bad_lines_before=kept[index - 1].bad_lines_before)
        else:
            kept.append(call)
            same_request.append(len(kept))
            same_case.append(len(kept))
    return kept


def _retried(call: Call, kept: list[Call], candidates: list[int], same_bytes: bool) -> int:
    """The attempt that `call` repeats, counted from 1, or 0. One that failed is the likeliest."""
    recent = [(number, kept[number - 1]) for number in reversed(candidates[-100:])]
    for number, earlier in recent:
        redirected = same_bytes and earlier.status in _REDIRECTS
        if redirected or (earlier.attempt < call.attempt and _failed(earlier)):
            return number
    if not same_bytes and call.case is None:
        return 0
    return next((n for n, earlier in recent if earlier.attempt == call.attempt - 1), 0)


def _failed(call: Call) -> bool:
    return call.response_model is None if call.status is None else call.status >= 300
