"""An Anthropic batch: one object that lists lines."""

from typing import Any

from samebytes.files.pointers import resolve


def lines_in(document: Any) -> list[Any] | None:
    lines = resolve(document, "/requests")
    is_batch = isinstance(lines, list) and "request_fp" not in document and "body" not in document
    return lines if is_batch else None
