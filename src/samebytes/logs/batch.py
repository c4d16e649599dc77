"""An Anthropic batch: one object that lists lines."""

from typing import Any

from samebytes.values.pointers import resolve


def lines_in(document: Any) -> list[Any] | None:
    lines = resolve(document, "/requests")
    return lines if isinstance(lines, list) and "body" not in document else None
