"""Places in a request."""

from collections.abc import Iterable, Iterator
from typing import Any

from samebytes.reference.errors import Place

Shape = tuple[str, ...]  # a place with "*" for each index


def shape_of(steps: Iterable[str | int]) -> Shape:
    return tuple("*" if str(step).isdigit() else str(step) for step in steps)


def leaves(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Each value that holds no other, with its place."""
    if value and isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*place, step))
    else:
        yield place, value
