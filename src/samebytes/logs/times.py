"""Times as loggers write them."""

from datetime import UTC, datetime
from typing import Any

# Seconds since 1970, from 1973 to 5138. Each finer unit has a range of its own above this one.
_SECONDS = 10**8, 10**11


def moment(value: Any) -> datetime | None:
    """From ISO 8601, where no offset means UTC, or from a count since 1970."""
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


def _from_text(text: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return time.replace(tzinfo=time.tzinfo or UTC)
