"""Times as loggers write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from samebytes.logs.finder import Found

# Seconds since 1970, from 1973 to 5138. Each finer unit has a range of its own above this one.
_SECONDS = 10**8, 10**11
_NAMES = (
    *("time", "timestamp", "@timestamp", "ts"),
    *("startTimeUnixNano", "timeUnixNano", "start_time", "StartTime"),  # OpenTelemetry's
)
_IN_A_PREFIX = re.compile(r'[^{"]{0,100}?(\d{4}-\d\d-\d\d[T ][\d:.,]{8,18}(Z|[+-][\d:]{4,5})?)')


def moment(value: Any) -> datetime | None:
    """From a count since 1970, ISO 8601 or an HTTP date. No offset means UTC."""
    if isinstance(value, str):
        try:
            value = float(value)
        except ValueError:
            return _from_text(value)
    if isinstance(value, int | float):
        for per_second in (1, 10**3, 10**6, 10**9):
            if _SECONDS[0] * per_second <= value < _SECONDS[1] * per_second:
                return datetime.fromtimestamp(value / per_second, UTC)
    return None


def time_of(found: Found) -> datetime | None:
    """The time that a logger gave an object, or the nearest thing around it."""
    return next(filter(None, (time_in(outer.value) for outer in found.outwards())), None)


def time_in(value: Any) -> datetime | None:
    """Among an object's members, or in the prefix of a text."""
    if isinstance(value, dict):
        return next(filter(None, (moment(value[name]) for name in _NAMES if name in value)), None)
    prefix = _IN_A_PREFIX.match(value)
    return prefix and moment(prefix[1])


def _from_text(text: str) -> datetime | None:
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            time = parse(text.upper())
            return time.replace(tzinfo=time.tzinfo or UTC)
    return None
